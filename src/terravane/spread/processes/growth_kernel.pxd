from terravane.spread.processes.ground_kernel cimport Done, Process

cdef class Growth(Process):
    cdef unsigned char[:, :, ::1] overgrowth
    cdef unsigned char[::1] plant_of
    cdef unsigned char[::1] thorn_of
    cdef unsigned char[::1] vine_of
    cdef unsigned char[::1] minds_walls
    cdef double[:, ::1] sprout_chance
    cdef double[::1] thorn_share
    cdef double[:, ::1] thorn_chance
    cdef double[:, ::1] vine_chance
    cdef double[:, ::1] tip_chance
    cdef int[:, ::1] envelope

    cdef Done meet(self, int x, int y) except -1 nogil
    cdef Done notice(self, int x, int y, int old, int kind) except -1 nogil
    cdef bint act(self, int x, int y, int band) except -1 nogil
    cdef bint _is_alive(self, int x, int y, int zone) except -1 nogil
    cdef Done _wake(self, int x, int y, int across, int down, int traits) except -1 nogil
    cdef bint _update(self, int x, int y, int zone, bint roll) except -1 nogil
    cdef bint _overgrow(self, int x, int y, int zone, bint roll) except -1 nogil
    cdef int _gaps_around(self, int x, int y) except -1 nogil
    cdef bint _is_scorched(self, int x, int y) except -1 nogil
    cdef bint _sprout(self, int x, int y, int zone, bint roll) except -1 nogil
    cdef bint _branch(self, int x, int y, int zone, bint roll) except -1 nogil
    cdef int _thorns_beside(self, int x, int y) except -1 nogil
    cdef bint _has_room_for(self, int thorn, int x, int y) except -1 nogil
    cdef bint _is_root(self, int x, int y) except -1 nogil
    cdef bint _dangle(self, int x, int y, int zone, bint roll) except -1 nogil
    cdef Done _carry_along(self, int x, int y, int grass) except -1 nogil
