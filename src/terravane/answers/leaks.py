"""Whether infection can ever get into an area, and where."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from terravane.answers.answer import Answer, Row, Section
from terravane.answers.cells import Position
from terravane.areas.parsing import Areas
from terravane.defence.leaks.crossings import LeakReason
from terravane.defence.leaks.find import find_leaks
from terravane.defence.leaks.report import Leak, LeakReport
from terravane.game.units import Layout
from terravane.game.versions import GameVersion
from terravane.layers.spoilers import Spoils
from terravane.notices import ASK, Notice, Remedy, note, warning
from terravane.words import capitalised, counted, listed, percent
from terravane.world.places import Place, towns
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_MOST_SHOWN = 12
_LONG_FROM = 12  # Tiles.
_NEAR_A_TOWN = 200
_MOST_OF_THE_JUNGLE = 0.9
_LEAST_CHANCE = 1e-6  # The V can stray beyond the sample that gives its chances.


def answer_leaks(world: World, protect: Areas, *, game: str | GameVersion | None = None) -> Answer:
    return tell_leaks(find_leaks(world, protect, game=game), protect=protect)


def tell_leaks(report: LeakReport, *, protect: Areas = ()) -> Answer:
    """`protect` is the area as it was asked for, so that a barrier can be offered for it."""

    def layer() -> "Layer":
        from terravane.layers.leaks import leaks_layer

        return leaks_layer(report)

    notices = list(what_it_rests_on(report))
    lacks_a_barrier = any(leak.reason is LeakReason.OPEN for leak in report.leaks)
    too_near = report.holds_but_for_the_v and report.at_risk and not report.at_risk.only_by_the_v
    if lacks_a_barrier or too_near:
        purpose = "plan a barrier" if lacks_a_barrier else "plan a barrier farther out"
        notices.insert(0, note("", Remedy(purpose, task="quarantine", protect=as_typed(protect))))
    elif report.holds_but_for_the_v and (report.jungle_kept or 1) < _MOST_OF_THE_JUNGLE:
        remedy = Remedy("see if more can be saved", task="quarantine", protect=as_typed(protect))
        notices.insert(0, note("The rest of the jungle lies outside the barrier.", remedy))
    rows = list(_rows(report))
    return Answer(
        headline=_headline(report),
        sections=[
            Section(rows=rows, numbered=True, most_shown=_MOST_SHOWN, spoils=Spoils.UNDERGROUND)
        ]
        if rows
        else [],
        own_notices=notices,
        facts=report.to_json(),
        about=report.world,
        rules=report.game,
        layer=layer,
        problem_found=not report.sealed,
    )


def reservations(report: LeakReport) -> str:
    """To follow the words that a barrier holds: the V that may spoil it, and whom it fails."""
    words = f" unless the V lands inside ({_chance(report)})" if report.v_may_land_inside else ""
    return words + (f", but {report.at_risk.in_words}" if report.at_risk else "")


def what_it_rests_on(report: LeakReport) -> Iterator[Notice]:
    if report.v_may_land_inside:
        yield note("No barrier stops the V. If it lands inside, purify what it leaves there.")
    if not report.world.hardmode:
        yield note("This looks ahead to Hardmode, with infection wherever the V may land.")
    if report.world.frozen:
        yield note("The spread is switched off. This is what happens if it is switched on again.")
    if report.relies_on:
        yield warning(
            f"It relies on the {listed(report.relies_on)} in the infection's way. Take none away."
        )
    yield from map(note, report.other_ways_in)


def _headline(report: LeakReport) -> str:
    if not report.threats:
        return "Sealed: this world has no infection to keep out."
    if report.holds_but_for_the_v:
        kept = report.jungle_kept
        part = "" if kept is None else f"to {percent(kept)} of the jungle"
        if but := reservations(report):
            return f"Nothing can spread in{part}{but}."
        if part:
            return f"Sealed: evil can never get in{part}, as long as nobody digs or builds."
        return "Sealed: infection can never get in, as long as nobody digs or builds."
    faults = []
    if report.infected_inside:
        faults.append(f"it already holds {counted(report.infected_inside, 'infected block')}")
    if any(leak.reason is LeakReason.OPEN for leak in report.leaks):
        faults.append("no barrier closes it off")
    elif flaws := sum(leak.is_flaw for leak in report.leaks):
        faults.append(f"infection can get in at {counted(flaws, 'place')}")
    if report.v_may_land_inside:
        faults.append(f"the V may land inside ({_chance(report)})")
    headline = f"Not sealed: {listed(faults)}."
    if any(leak.is_crossing for leak in report.leaks):
        return headline
    if report.needs_a_barrier() and report.jungle_kept is None:
        return f"{headline} There is more right beside it, but none can come from far off."
    return f"{headline} Nothing else gets in."


def _chance(report: LeakReport) -> str:
    return f"{percent(max(report.chance_of_the_v, _LEAST_CHANCE))} chance"


def _rows(report: LeakReport) -> Iterator[Row]:
    layout, told = report.world.layout, set()
    protected = [town for town in towns(report.world) if report.area.within(town.box).size]
    for leak in report.worst_first:
        details = [f"It runs {_extent(layout, leak)}."] if max(leak.box.shape) >= _LONG_FROM else []
        if leak.is_flaw or (leak.reason not in told and leak.reason is not LeakReason.V):
            details.append(f"Fix: {leak.fix}")
        told.add(leak.reason)
        biomes = listed(biome.label for biome in leak.biomes)
        what = f"{capitalised(_near(protected, leak) + leak.cause)} ({biomes})."
        yield Row([Position(layout, leak.x, leak.y), what], details, box=leak.box, kind="leak")


def _near(protected: list[Place], leak: Leak) -> str:
    """Which town it is about, where there are several."""
    near = [town for town in protected if town.box.grown(_NEAR_A_TOWN).holds(leak.x, leak.y)]
    if not (near and protected[1:]):
        return ""
    return f"near {min(near, key=lambda t: abs(t.x - leak.x) + abs(t.y - leak.y)).name}, "


def _extent(layout: Layout, leak: Leak) -> str:
    left, top, right, bottom = leak.box
    spans = [
        (leak.box.width, f"from {layout.compass(left)} to {layout.compass(right - 1)}"),
        (leak.box.height, f"from {layout.depth(top)} to {layout.depth(bottom - 1)}"),
    ]
    return " and ".join(words for length, words in spans if length >= _LONG_FROM)


def as_typed(protect: Areas) -> object:
    """The same words again; a box or a mask has to be asked for anew."""
    names = tuple(protect) if isinstance(protect, list | tuple) else (protect,)
    return names if names and all(isinstance(name, str) for name in names) else ASK
