"""The game's random generator: Knuth's subtractive one, as .NET seeds it."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

MODULUS = cython.declare(cython.int, 2147483647)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _subtract(minuend: cython.int, subtrahend: cython.int) -> cython.int:
    """A difference that wraps at 32 bits, as the game's does. Signed overflow is undefined in C."""
    return cython.cast(
        cython.int, cython.cast(cython.uint, minuend) - cython.cast(cython.uint, subtrahend)
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _draw(minuend: cython.int, subtrahend: cython.int) -> cython.int:
    value: cython.int = _subtract(minuend, subtrahend)
    value -= value == 2147483647
    return value + (2147483647 if value < 0 else 0)


@cython.final
@cython.cclass
class GameRandom:
    """The same numbers as the game draws from the same seed. Each number is one draw."""

    def __init__(self, seed: int) -> None:
        self.reseed(seed)

    def reseed(self, seed: cython.int) -> cython.void:
        earlier: cython.int = 161803398 - (MODULUS if seed < -MODULUS else abs(seed))
        latest: cython.int = 1
        visit: cython.int
        slot: cython.int
        self.slots[55] = earlier
        for visit in range(1, 55):
            self.slots[21 * visit % 55] = latest
            earlier, latest = latest, _subtract(earlier, latest)
            if latest < 0:
                latest += MODULUS
        for visit in range(4 * 55):
            slot = 1 + visit % 55
            self.slots[slot] = _subtract(self.slots[slot], self.slots[1 + (slot + 30) % 55])
            if self.slots[slot] < 0:
                self.slots[slot] += MODULUS
        self.cursor = 55

    def raw(self) -> cython.int:
        return draw(self)

    def refill(self) -> cython.void:
        """The next 55 draws at once. Each replaces its slot, less the slot 21 further round."""
        slot: cython.int
        for slot in range(1, 35):
            self.slots[slot] = _draw(self.slots[slot], self.slots[slot + 21])
        for slot in range(35, 56):
            self.slots[slot] = _draw(self.slots[slot], self.slots[slot - 34])
        self.cursor = 0

    def fraction(self) -> cython.double:
        """Uniform in [0, 1)."""
        return draw_fraction(self)

    def below(self, stop: cython.int) -> cython.int:
        """Uniform in [0, stop)."""
        return draw_below(self, stop)

    def between(self, start: cython.int, stop: cython.int) -> cython.int:
        """Uniform in [start, stop)."""
        return draw_between(self, start, stop)

    def fill_between(
        self, start: cython.int, stop: cython.int, draws: cython.p_int, count: cython.Py_ssize_t
    ) -> cython.void:
        """`between`, many times over and several times as fast."""
        at: cython.int
        while count > 0:
            if self.cursor == 55:
                self.refill()
            ready: cython.int = min(55 - self.cursor, count)
            raws: cython.p_int = cython.address(self.slots[self.cursor + 1])
            for at in range(ready):
                draws[at] = start + cython.cast(cython.int, as_fraction(raws[at]) * (stop - start))
            self.cursor += ready
            draws += ready
            count -= ready

    def skip(self, draws: cython.int) -> cython.void:
        """Discards as many draws."""
        skip_draws(self, draws)
