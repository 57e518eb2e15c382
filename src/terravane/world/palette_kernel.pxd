cimport cython

ctypedef fused Index:
    unsigned short
    unsigned int

# The same 16 bytes as `tile.RECORD`.
cdef struct Record:
    short block
    short wall
    short frame_x
    short frame_y
    unsigned char block_paint
    unsigned char wall_paint
    unsigned char liquid
    unsigned char liquid_amount
    unsigned char shape
    unsigned char wires
    unsigned char flags
    unsigned char modded_wall_byte

@cython.final
cdef class Palette:
    cdef unsigned long long[:, ::1] words
    cdef int[::1] slots
    cdef readonly int size

    cdef int index_of(self, const void* record) except -1 nogil
    cdef int place(self, unsigned long long low, unsigned long long high) except -1 nogil
    cdef void reserve(self, int capacity)
