cimport cython

from terravane.spread.processes.tile_set_kernel cimport Spot, TileSet

# What a function without the GIL returns in place of nothing. If it were void, its caller would
# have to take the GIL to learn whether it had raised an exception.
ctypedef int Done

cdef struct Change:
    int x, y
    unsigned char old, kind
    signed char parent
    unsigned char step

cdef struct Queue:
    Spot *tiles
    Py_ssize_t size, room
    double wait  # Until the next draw, in updates of all its tiles together.

# What the ground marks on a square of 8 x 8 tiles: these are near enough to look for.
cdef enum:
    NEAR_SUNFLOWER = 1
    NEAR_CHLOROPHYTE = 2

# The bodies in this file are here so that every kernel can inline them.

@cython.final
cdef class Dice:
    cdef unsigned long long state

    cdef inline unsigned long long roll(self) noexcept nogil:
        self.state += 0x9E3779B97F4A7C15ULL
        cdef unsigned long long bits = (self.state ^ self.state >> 30) * 0xBF58476D1CE4E5B9ULL
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
        return bits ^ bits >> 31

    cdef inline double fraction(self) noexcept nogil:
        return <long long>(self.roll() >> 11) * (1.0 / 9007199254740992.0)

    cdef inline int below(self, unsigned int stop) noexcept nogil:
        return (self.roll() >> 32) * stop >> 32

    cdef inline Spot near(self, int x, int y, int reach) noexcept nogil:
        cdef unsigned long long bits = self.roll(), span = 2 * reach + 1
        cdef Spot spot
        spot.x = x - reach + <int>((bits >> 32) * span >> 32)
        spot.y = y - reach + <int>(<unsigned int>bits * span >> 32)
        return spot

@cython.final
cdef class CellGrid:
    cdef unsigned short[:, :, ::1] strips
    cdef unsigned short *cells
    cdef unsigned int[256] traits
    cdef unsigned int[:, ::1] summary
    cdef unsigned char[:, ::1] guarded
    cdef int width, height, edge, outside
    cdef int reach, sunflower_reach, chlorophyte_first, chlorophyte_last

    cdef double[:, :, ::1] rates  # Updates in a day, by [raining, zone, y].
    cdef double[2][2] band_rates  # The most in any row, by [raining, band].
    cdef double days_of_rain
    cdef int raining, band_split, plots

    cdef list processes
    cdef void *listeners[8]  # The same, for use without the GIL.
    cdef int listening
    cdef readonly TileSet changed
    cdef Change *log
    cdef Py_ssize_t logged, log_room
    cdef int step

    cdef inline bint holds(self, int x, int y) noexcept nogil:
        return <size_t>x < <size_t>self.width and <size_t>y < <size_t>self.height

    cdef inline bint is_updated(self, int x, int y) noexcept nogil:
        return self.edge <= x < self.width - self.edge and self.edge <= y < self.height - self.edge

    # Where a tile inside the world is in any strips. The one to its right is 32 further on.
    cdef inline Py_ssize_t place_of(self, int x, int y) noexcept nogil:
        return (<Py_ssize_t>(y >> 5) * self.width + x << 5) + (y & 31)

    cdef inline int cell(self, int x, int y) noexcept nogil:
        return self.cells[self.place_of(x, y)] if self.holds(x, y) else self.outside

    cdef inline int kind(self, int x, int y) noexcept nogil:
        return self.cell(x, y) & 255

    cdef inline bint has(self, int x, int y, int traits) noexcept nogil:
        return self.traits[self.kind(x, y)] & traits != 0

    # Which update a draw in this band is for a tile in row `y`: none, if its row is slower.
    cdef inline int draw_zone(self, Dice dice, int band, int y) except -1 nogil:
        cdef double drawn = dice.fraction() * self.band_rates[self.raining][band]
        cdef int zone
        for zone in range(2):
            drawn -= self.rates[self.raining, zone, y]
            if drawn < 0:
                return zone
        return 2

    cdef unsigned int rows_with(self, int strip, int x, unsigned int traits) noexcept nogil
    cdef int count(self, int x, int y, int first, int last, int traits) noexcept nogil
    cdef bint under_sunflower(self, int x, int y) except -1 nogil
    cdef int chlorophyte_near(self, int x, int y) except -1 nogil
    cdef Done change(self, int x, int y, int kind, int parent) except -1 nogil
    cdef Done _guard(self, int x, int y) except -1 nogil
    cdef Done _pass(self, double days) except -1 nogil

cdef class Process:
    cdef CellGrid ground
    cdef Dice dice
    cdef double pace
    cdef bint at_once
    cdef unsigned int meets, notices
    cdef Queue *queues
    cdef int plots
    cdef TileSet queued

    cdef Done queue(self, int x, int y) except -1 nogil
    cdef Done queue_anywhere(self, int x, int y) except -1 nogil
    cdef Done _append(self, int x, int y) except -1 nogil
    cdef Done run(self, int plot, double updates) except -1 nogil
    cdef Done survey(self) except -1 nogil
    cdef Done meet_rows(self, int strip, int x, unsigned int rows) except -1 nogil
    cdef Done meet_column(self, int strip, int x) except -1 nogil
    cdef Done meet(self, int x, int y) except -1 nogil
    cdef Done notice(self, int x, int y, int old, int kind) except -1 nogil
    cdef bint act(self, int x, int y, int band) except -1 nogil
