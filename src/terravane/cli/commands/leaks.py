"""`terravane leaks`."""

from typing import Any

import click

from terravane.cli.answer import PROBLEM_FOUND, Answer
from terravane.cli.command import world_command
from terravane.cli.options import AREA_HELP, GAME
from terravane.defence.leaks.crossings import LeakReason
from terravane.defence.leaks.find import Leak, LeakReport, find_leaks
from terravane.game.units import Layout, percent
from terravane.words import counted, listed
from terravane.world.world import World

_MOST_LISTED = 12
_MOST_OF_A_KIND = 4  # Of those that are no flaw in a barrier, where a list helps little.
_LONG_FROM = 12
_GENERAL = (LeakReason.INSIDE, LeakReason.V, LeakReason.OPEN)


def leaks(world: World, protect: tuple[str, ...], game: str | None) -> Answer:
    inspection = find_leaks(world, protect, game=game)
    headline = _headline(inspection)

    def picture() -> Any:
        from terravane.layers.leaks import leaks_layer

        return leaks_layer(inspection)

    lines = [headline, *_leak_lines(inspection), "", *judged_by(inspection)]
    status = 0 if inspection.sealed else PROBLEM_FOUND
    return Answer(lines, {"name": world.name, **leak_data(inspection)}, picture, status=status)


def _headline(inspection: LeakReport) -> str:
    if inspection.sealed:
        if not inspection.threats:
            return "Sealed: this world has no infection to keep out."
        return "Sealed: infection can never get in, as long as nobody digs or builds."
    reasons = [leak.reason for leak in inspection.leaks]
    parts = []
    if inside := [leak for leak in inspection.leaks if leak.reason is LeakReason.INSIDE]:
        tiles = sum(leak.tiles.size for leak in inside)
        parts.append(f"it already holds {counted(tiles, 'infected block')}")
    if LeakReason.V in reasons:
        chance = percent(max(inspection.chance_of_the_v, 1e-6))
        parts.append(f"the V may land inside ({chance})")
    if LeakReason.OPEN in reasons:
        parts.append("no barrier closes it off")
    elif flaws := sum(reason not in _GENERAL for reason in reasons):
        parts.append(f"infection can get in at {counted(flaws, 'place')}")
    if {*reasons} == {LeakReason.V}:
        return f"Nothing can spread in from far off, but it is not sealed: {listed(parts)}."
    headline = f"Not sealed: {listed(parts)}."
    if any(leak.is_crossing for leak in inspection.leaks):
        return headline
    if inspection.needs_a_barrier():
        return f"{headline} There is more right beside it, but none can come from far off."
    return f"{headline} Nothing else gets in."


def _leak_lines(inspection: LeakReport) -> list[str]:
    """Every flaw in a barrier as far as there is room, and the largest of each other kind."""
    numbered = list(enumerate(inspection.leaks, 1))
    shown = [pair for pair in numbered if pair[1].reason not in _GENERAL][:_MOST_LISTED]
    for reason in _GENERAL:
        alike = [pair for pair in numbered if pair[1].reason is reason]
        shown += sorted(alike, key=lambda pair: -pair[1].tiles.size)[:_MOST_OF_A_KIND]
    shown.sort(key=lambda pair: pair[0])

    layout = inspection.world.layout
    lines = [""] if shown else []
    for place, (number, leak) in enumerate(shown):
        biomes = listed(biome.label for biome in leak.biomes)
        lines.append(f"{number:>4}. {layout.position(leak.x, leak.y)}: {leak.cause} ({biomes}).")
        if max(leak.box.shape) >= _LONG_FROM:
            lines.append(f"      It runs {_extent(layout, leak)}.")
        following = [other.reason for _, other in shown[place + 1 : place + 2]]
        if leak.reason not in _GENERAL or following != [leak.reason]:
            lines.append(f"      Fix: {leak.fix}")
    if more := len(numbered) - len(shown):
        lines.append(f"      and {more:,} more, which --json lists and --map circles.")
    if any(leak.reason is LeakReason.OPEN for leak in inspection.leaks):
        lines += ["", "`terravane quarantine`, with the same --protect, plans a barrier."]
    return lines


def _extent(layout: Layout, leak: Leak) -> str:
    left, top, right, bottom = leak.box
    spans = [
        (leak.box.width, f"from {layout.compass(left)} to {layout.compass(right - 1)}"),
        (leak.box.height, f"from {layout.depth(top)} to {layout.depth(bottom - 1)}"),
    ]
    return " and ".join(words for length, words in spans if length >= _LONG_FROM)


def judged_by(inspection: LeakReport) -> list[str]:
    """The rules and assumptions behind an answer."""
    world = inspection.world
    lines = [
        f"By the Hardmode rules of Terraria {inspection.game}, with no dice: a way in counts "
        "however unlikely or slow it is."
    ]
    if not world.hardmode:
        lines.append(
            "This world is not yet in Hardmode: infection is assumed wherever the V may land."
        )
    if world.frozen:
        lines.append("Its spread is switched off. This is what holds if it is switched on again.")
    return [*lines, *inspection.limits]


def leak_data(inspection: LeakReport) -> dict[str, Any]:
    return {
        "game": str(inspection.game),
        "sealed": inspection.sealed,
        "leaks": [
            {
                "x": leak.x,
                "y": leak.y,
                "biome": leak.biome,
                "biomes": leak.biomes,
                "reason": leak.reason,
                "cause": leak.cause,
                "fix": leak.fix,
                "box": leak.box._asdict(),
                "tiles": leak.tiles.size,
            }
            for leak in inspection.leaks
        ],
        "v_may_land_inside": any(leak.reason is LeakReason.V for leak in inspection.leaks),
        "limits": inspection.limits,
    }


command = world_command(
    "leaks",
    leaks,
    """Say whether infection can ever get into an area, and where.

    \b
    terravane leaks My_World --protect towns --map leaks.png
    """,
    [
        click.Option(
            ["--protect"],
            metavar="AREA",
            multiple=True,
            required=True,
            help=f"The area. {AREA_HELP}",
        ),
        GAME,
    ],
    draws=True,
)
