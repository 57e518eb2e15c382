"""Numbers and lists in plain English."""

from collections.abc import Iterable


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], joiner: str = "and", most: int | None = None) -> str:
    """Such as "a, b and c"; with `most`, "a, b and 5 more"."""
    names = list(names)
    if most is not None and len(names) > most + 1:
        names[most:] = [f"{len(names) - most:,} more"]
    *others, last = names or [""]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the names further on alone."""
    return text[:1].upper() + text[1:]


def percent(chance: float) -> str:
    """A chance, rounded, but never to a certainty that it is not."""
    if 0 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 - 1e-6 else f"{chance:.0%}"
