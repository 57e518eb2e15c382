cimport cython

from terravane.game.random_kernel cimport GameRandom

cdef class Process

@cython.final
cdef class CellGrid:
    cdef unsigned short[:, :, ::1] strips
    cdef unsigned int[::1] traits
    cdef unsigned short *cells
    cdef unsigned int *by_kind
    cdef unsigned char[:, ::1] guarded
    cdef double[:, ::1] rates
    cdef int[:, ::1] log
    cdef int width, height, edge, outside, logged, band_split, plots
    cdef double[2] band_rates
    cdef int reach, sunflower_reach, chlorophyte_first, chlorophyte_last
    cdef Process first_process

    # These three are here so that every kernel can inline them.
    cdef inline int cell(self, int x, int y) except -1:
        if 0 <= x < self.width and 0 <= y < self.height:
            return self.cells[(<Py_ssize_t>(y >> 5) * self.width + x << 5) + (y & 31)]
        return self.outside

    cdef inline bint has(self, int x, int y, int traits) except -1:
        return self.by_kind[self.cell(x, y) & 255] & traits != 0

    cdef inline bint is_updated(self, int x, int y) noexcept:
        return self.edge <= x < self.width - self.edge and self.edge <= y < self.height - self.edge

    cdef int count(self, int x, int y, int first, int last, int traits) except? -1
    cdef bint under_sunflower(self, int x, int y) except? -1
    cdef int chlorophyte_near(self, int x, int y) except? -1
    cdef void change(self, int x, int y, int kind, int parent) except *
    cdef int plot_of(self, int x, int y) noexcept
    cdef void _advance_plot(self, int plot, double updates) except *
    cdef void _introduce(self, int x, int y, unsigned int traits) except *
    cdef void _guard(self, int x, int y) except *

cdef class Process:
    cdef CellGrid ground
    cdef GameRandom dice
    cdef Process following
    cdef double pace
    cdef bint at_once
    cdef unsigned int meets, notices
    cdef int[:, :, ::1] waiting
    cdef int[::1] sizes
    cdef unsigned int[:, ::1] queued

    cdef bint queue(self, int x, int y) except -1
    cdef int draw_zone(self, int band, int y) except? -1
    cdef void run(self, int plot, double updates) except *
    cdef void meet(self, int x, int y) except *
    cdef void notice(self, int x, int y, int old) except *
    cdef bint act(self, int x, int y, int band) except *
