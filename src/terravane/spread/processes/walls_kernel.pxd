from terravane.spread.processes.ground_kernel cimport Done, Process
from terravane.spread.processes.tile_set_kernel cimport TileSet

cdef class Walls(Process):
    cdef unsigned char[:, :, ::1] walls
    cdef unsigned char[:, ::1] any_wall  # In each column of a strip. It spares a look at `walls`.
    cdef unsigned char[:, :, ::1] triggers
    cdef unsigned char[:, :, ::1] results
    cdef unsigned char[:, :, ::1] supports
    cdef unsigned char[:, ::1] is_trigger  # By either rule.
    cdef unsigned char[::1] is_target
    cdef int reach
    cdef int first
    cdef int last
    cdef TileSet seen  # The tiles within reach of a supported trigger.
    cdef TileSet unsupported  # The triggers that wait for a block.
    cdef readonly TileSet changed

    cdef Done survey(self) except -1 nogil
    cdef Done meet(self, int x, int y) except -1 nogil
    cdef Done notice(self, int x, int y, int old, int kind) except -1 nogil
    cdef bint act(self, int x, int y, int band) except -1 nogil
    cdef Done _queue_victims(self, int x, int y) except -1 nogil
    cdef int _wall(self, int x, int y) except -1 nogil
    cdef int _biome(self, int rule, int x, int y) except -2 nogil
    cdef bint _is_supported(self, int rule, int biome, int x, int y) except -1 nogil
