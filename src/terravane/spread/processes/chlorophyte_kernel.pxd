from terravane.spread.processes.ground_kernel cimport Done, Process
from terravane.spread.processes.tile_set_kernel cimport Spot

cdef class Ore(Process):
    cdef unsigned char[::1] cleansing
    cdef bint repeats
    cdef int first_row
    cdef double rock
    cdef int ore
    cdef int mud
    # Two limits above the rock layer and two below: a reach in squares of 8 x 8, and the most ore.
    cdef int[:, ::1] limits
    cdef unsigned short[:, :, ::1] crowding  # The ore within each limit's reach of each square.

    cdef Done meet(self, int x, int y) except -1 nogil
    cdef Done _crowd(self, int x, int y) except -1 nogil
    cdef Done notice(self, int x, int y, int old, int kind) except -1 nogil
    cdef Done _wake(self, int x, int y) except -1 nogil
    cdef bint act(self, int x, int y, int band) except -1 nogil
    cdef bint _cleanse(self, Spot tile) except -1 nogil
    cdef bint _has_work(self, int x, int y) except -1 nogil
    cdef bint _can_creep_to(self, int x, int y) except -1 nogil
    cdef bint has_room(self, int x, int y) except -1 nogil

cdef class Seeding(Process):
    cdef Ore veins

    cdef Done meet(self, int x, int y) except -1 nogil
    cdef bint act(self, int x, int y, int band) except -1 nogil
