from terravane.spread.processes.ground_kernel cimport Done, Process
from terravane.spread.processes.tile_set_kernel cimport TileSet

cdef class Sandfall(Process):
    cdef Process growth
    # The lowest block of each stack that hangs at the start, or will when what is fragile has gone.
    cdef readonly TileSet overhangs
    cdef unsigned char[:, ::1] near  # For each 8 x 8 tiles, whether one is in or beside it.

    cdef Done meet_column(self, int strip, int x) except -1 nogil
    cdef Done meet(self, int x, int y) except -1 nogil
    cdef Done notice(self, int x, int y, int old, int kind) except -1 nogil
    cdef bint act(self, int x, int y, int band) except -1 nogil
    cdef Done _drop(self, int x, int y) except -1 nogil
