from terravane.spread.processes.ground_kernel cimport Done, Process
from terravane.spread.processes.tile_set_kernel cimport TileSet

cdef class Conversion(Process):
    cdef unsigned char[:, ::1] conversions
    cdef unsigned char[::1] cleansing
    cdef double[::1] stopped
    cdef double repeat_chance
    cdef bint stops_cleanse
    # The tiles that need no second look when another source of that side appears near them.
    cdef TileSet seen_by_hallow
    cdef TileSet seen_by_evil

    cdef Done meet_column(self, int strip, int x) except -1 nogil
    cdef unsigned int _outline(self, int strip, int x, int side) noexcept nogil
    cdef Done meet(self, int x, int y) except -1 nogil
    cdef Done notice(self, int x, int y, int old, int kind) except -1 nogil
    cdef bint act(self, int x, int y, int band) except -1 nogil
    cdef bint _attack(self, int x, int y, int side) except -1 nogil
    cdef double _chance_of_a_stop(self, int x, int y) except -1 nogil
    cdef bint _is_out_of_danger(self, int x, int y) except -1 nogil
    cdef bint _is_in_reach(self, int x, int y, int sides) except -1 nogil
    cdef bint _is_at_stake(self, int x, int y) except -1 nogil
    cdef bint _is_cleansable(self, int x, int y) except -1 nogil
    cdef Done _queue_cleansable(self, int x, int y, int reach) except -1 nogil
    cdef Done _queue_victims(self, int x, int y, int side, TileSet seen) except -1 nogil
