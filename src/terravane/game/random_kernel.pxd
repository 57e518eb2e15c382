cimport cython

@cython.final
cdef class GameRandom:
    cdef int[56] slots
    cdef int cursor

    cdef void refill(self) noexcept nogil
    cdef void fill_between(self, int start, int stop, int *draws, Py_ssize_t count) noexcept nogil
    cpdef void reseed(self, int seed) noexcept nogil
    cpdef int raw(self) noexcept nogil
    cpdef double fraction(self) noexcept nogil
    cpdef int below(self, int stop) noexcept nogil
    cpdef int between(self, int start, int stop) noexcept nogil
    cpdef void skip(self, int draws) noexcept nogil


# The bodies of the methods above. They are here so that a kernel that does little but draw can have
# them inlined: a call into another module takes longer than the draw.

cdef inline int draw(GameRandom random) noexcept nogil:
    if random.cursor == 55:
        random.refill()
    random.cursor += 1
    return random.slots[random.cursor]

cdef inline double as_fraction(int raw) noexcept nogil:
    return raw * (1.0 / 2147483647.0)

cdef inline double draw_fraction(GameRandom random) noexcept nogil:
    return as_fraction(draw(random))

cdef inline int draw_below(GameRandom random, int stop) noexcept nogil:
    return <int>(draw_fraction(random) * stop)

cdef inline int draw_between(GameRandom random, int start, int stop) noexcept nogil:
    return start + draw_below(random, stop - start)

# Exactly `draw_below(odds) == 0`, as the modulus is prime, but without waiting for a double.
cdef inline bint one_in(GameRandom random, long long odds) noexcept nogil:
    return draw(random) * odds < 2147483647

cdef inline void skip_draws(GameRandom random, int draws) noexcept nogil:
    random.cursor += max(draws, 0)
    while random.cursor > 55:
        draws = random.cursor - 55
        random.refill()
        random.cursor = draws
