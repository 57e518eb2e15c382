"""What two saves tell of each other: whether they are of one world, and which came first."""

from terravane.errors import RefusedError
from terravane.game.biomes import biome_tables
from terravane.game.versions import Era
from terravane.world.world import Summary, World

MOON_PHASES = 8
_TICKS_OF_DAYLIGHT = 54_000


def are_different_worlds(one: Summary, other: Summary) -> bool:
    """No mark changes with a new name or a newer game. Old formats lack the `guid`."""
    marks = {"world_id", "guid", "width", "height"} & one.header.keys() & other.header.keys()
    return any(one.header[mark] != other.header[mark] for mark in marks)


def require_one_world(one: Summary, other: Summary) -> None:
    if are_different_worlds(one, other):
        names = f'"{one.name}" and "{other.name}"'
        if one.name == other.name:
            names = f'though both are called "{one.name}"'
        raise RefusedError(
            f"These are two different worlds, {names}. Give two saves of the same world."
        )


def is_later(one: World, other: World) -> bool:
    """Hardmode never ends, and the game counts its saves. An edit does not add to that count."""
    if one.hardmode != other.hardmode:
        return one.hardmode
    counts = [world.stored.prelude.revision if world.stored else 0 for world in (one, other)]
    return bool(all(counts) and counts[0] > counts[1])


def days_between(earlier: Summary, later: Summary) -> float:
    """A file has no date, only the moon's phase and the time, so this is modulo MOON_PHASES."""
    ticks_per_day = biome_tables(Era.V1_4_4).spread.ticks_per_day

    def days(save: Summary) -> float:
        since_dawn = save.header["time"] + (0 if save.flag("day_time") else _TICKS_OF_DAYLIGHT)
        return float(save.header["moon_phase"] + since_dawn / ticks_per_day)

    return (days(later) - days(earlier)) % MOON_PHASES
