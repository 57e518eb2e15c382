# Bits of a 64-bit word, without the built-ins that each compiler names differently.

cdef inline int count_bits(unsigned long long bits) noexcept nogil:
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    return (bits + (bits >> 4) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56

cdef inline unsigned long long below_the_lowest(unsigned long long bits) noexcept nogil:
    return ~bits & (bits - 1)

cdef inline int lowest_bit(unsigned long long bits) noexcept nogil:
    return count_bits(below_the_lowest(bits))
