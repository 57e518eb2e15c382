cimport cython

@cython.final
cdef class GameRandom:
    cdef int[56] slots
    cdef int cursor

    cdef void refill(self) noexcept
    cdef void fill_between(self, int start, int stop, int *draws, Py_ssize_t count) noexcept
    cpdef void reseed(self, int seed) noexcept
    cpdef int raw(self) noexcept
    cpdef double fraction(self) noexcept
    cpdef int below(self, int stop) noexcept
    cpdef int between(self, int start, int stop) noexcept
    cpdef void skip(self, int draws) noexcept
