# What a band and a shaft cost, for the search in `shafts_kernel`. `shafts.py` sets the prices.

cdef struct Prices:
    int shaft, in_the_air, tunnel, band, miss, forbidden

# One side of a shaft, and how far it cleans.
cdef struct Side:
    int line, limit

# A line in a band: the wanted strips west of it, and the price of a pass to each side.
cdef struct Cell:
    unsigned short wanted, west, east

# Of spraying a band between two shafts, and of the strips that they miss.
cdef inline int price_between(
    Cell *band, int bands, Side west, Side east, Prices prices
) noexcept nogil:
    cdef int from_west = band[west.line * bands].east
    cdef int from_east = band[east.line * bands].west
    cdef int until = min(west.limit, east.line) if from_west < prices.forbidden else west.line
    cdef int since = max(east.limit, west.line) if from_east < prices.forbidden else east.line
    cdef int first = band[min(until, since) * bands].wanted
    cdef int last = band[max(until, since) * bands].wanted
    cdef int price = from_west * (first != band[west.line * bands].wanted)
    price += from_east * (last != band[east.line * bands].wanted)
    if until < since:
        return price + (last - first) * prices.miss
    return price if price else min(from_west, from_east) * (first != last)

# A shaft is worth these two, and what it saves in its bands. `above`, `end` and `surface` are the
# prices of digging from the sky down to its top, to its end and to the ground.

# The digging above it, which it is spared, less its own price and a way in.
cdef inline int starting(Prices prices, int above, int surface) noexcept nogil:
    return above - min(max(above - surface, 0), prices.tunnel) - prices.shaft

# Less the digging down to its end. A fall in the open air is cheaper than a shaft.
cdef inline int ending(Prices prices, int above, int end, int surface) noexcept nogil:
    return (prices.shaft - prices.in_the_air) * (above == end <= surface) - end
