cimport cython

from terravane.world.bits cimport lowest_bit

cdef struct Spot:
    int x, y

cdef inline unsigned long long bit_of(int x, int y) noexcept nogil:
    return 1ULL << ((x & 7) * 8 + (y & 7))

@cython.final
cdef class TileSet:
    cdef unsigned long long[:, ::1] squares
    cdef unsigned long long *origin
    cdef Py_ssize_t stride
    cdef int first, span
    cdef Spot[64] listed

    # These are here so that every kernel can inline them. They take tiles inside the world.

    cdef inline unsigned long long *square_of(self, int x, int y) noexcept nogil:
        return self.origin + (x >> 3) * self.stride + (y >> 3)

    # Whether the tile is new to the set.
    cdef inline bint add(self, int x, int y) noexcept nogil:
        cdef unsigned long long *square = self.square_of(x, y)
        cdef bint is_new = square[0] & bit_of(x, y) == 0
        square[0] |= bit_of(x, y)
        return is_new

    cdef inline void discard(self, int x, int y) noexcept nogil:
        self.square_of(x, y)[0] &= ~bit_of(x, y)

    # Puts the window around a tile in the set, or takes it out. Returns for how many tiles that is
    # a change, and lists them in `listed`.
    cdef inline int set_around(self, int x, int y, bint inside) noexcept nogil:
        cdef int left = x + self.first, top = y + self.first
        # A column is a byte, so one bit in each, times the rows, makes a rectangle.
        cdef unsigned long long columns = 0x0101010101010101ULL >> (64 - 8 * self.span)
        cdef unsigned int rows = ((1 << self.span) - 1) << (top & 7)
        cdef unsigned long long west = columns << (8 * (left & 7))
        cdef unsigned long long east = columns >> 8 >> (56 - 8 * (left & 7))
        cdef int count = self._set(left, top, west * (rows & 255), inside, 0)
        count = self._set(left, top + 8, west * (rows >> 8), inside, count)
        count = self._set(left + 8, top, east * (rows & 255), inside, count)
        return self._set(left + 8, top + 8, east * (rows >> 8), inside, count)

    cdef inline int _set(
        self, int x, int y, unsigned long long bits, bint inside, int count
    ) noexcept nogil:
        cdef unsigned long long *square = self.square_of(x, y)
        bits &= ~square[0] if inside else square[0]
        if bits:
            square[0] ^= bits
        return self._list(x, y, bits, count)

    # Lists some tiles of the square that holds a tile, after the first `count`.
    cdef inline int _list(self, int x, int y, unsigned long long bits, int count) noexcept nogil:
        cdef int bit
        while bits:
            bit = lowest_bit(bits)
            self.listed[count].x = (x & ~7) + (bit >> 3)
            self.listed[count].y = (y & ~7) + (bit & 7)
            count += 1
            bits &= bits - 1
        return count

    # Lists all the tiles in one of `squares`.
    cdef inline int _list_square(self, int column, int row) except -1 nogil:
        return self._list(8 * column - 8, 8 * row - 8, self.squares[column, row], 0)
