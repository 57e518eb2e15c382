# The loops over squares use pointers, and take each from here. They must keep `bits` alive.
cdef inline unsigned short *first_square(const unsigned short[:, ::1] bits, shape) except? NULL:
    if (bits.shape[0], bits.shape[1]) != shape:
        raise ValueError("These sets of squares cover different windows.")
    return <unsigned short *>&bits[0, 0] if bits.shape[0] and bits.shape[1] else NULL
