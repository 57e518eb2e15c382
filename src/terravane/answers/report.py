"""Which answers a report holds, and what is said of it once it is written.

Those that few reports have are imported when they are wanted.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

from terravane.answers.aether.find import answer_aether_find
from terravane.answers.aether.zones import answer_aether_zones
from terravane.answers.answer import Answer, Section
from terravane.answers.forecast import scenario_names, tell_forecast
from terravane.answers.hardmode import tell_hardmode
from terravane.answers.info import answer_info
from terravane.answers.prepare import tell_prepare
from terravane.answers.spread import tell_spread
from terravane.areas.parsing import Areas, Edges, PositionLike, parse_areas
from terravane.cores import beside
from terravane.defence.preparing.plan import prepare_for
from terravane.edits.comparing import look_ahead
from terravane.errors import InputError, RefusedError
from terravane.game.seeds import pick_random_seed
from terravane.game.versions import GameVersion
from terravane.hardmode.forecast import Forecast, forecast
from terravane.hardmode.plan import HardmodePlan, plan_hardmode
from terravane.hardmode.stripe import Side
from terravane.notices import Level, note
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.spread.simulation import simulate_spread
from terravane.words import percent
from terravane.world.world import World

_BEFORE_THE_V = "forecast", "prepare", "sample", "infection", "spread"
_AFTER_THE_V = "spread", "infection", "forecast"
_MODS_MAY_DIFFER = "Mods can add blocks and rules of their own, which this cannot know."


class Tab(NamedTuple):
    id: str
    title: str
    answers: Sequence[tuple[str, Answer]]  # Where there are several, each has a name to pick it by.
    ruled_out_by: Sequence[int] = ()  # The forecast's answers in which its V cannot come.

    @classmethod
    def of(cls, id_: str, title: str, answer: Answer) -> "Tab":
        return cls(id_, title, [("", answer)])


# Tabs that are worked out together. All that they need is let go again once they are on the page.
Chapter = Callable[[], Iterable[Tab]]


@dataclass(frozen=True, eq=False)
class ReportContents:
    world: World | Sketch
    game: GameVersion
    random_seed: int | None  # None for a seed's sketch, of which nothing is simulated.
    spoilers: bool
    about: Sequence[str]  # A few words each: what the world is, and what the report was told.
    # This one calls its argument once the simulation is under way, and so leaves a core free.
    future: Callable[[Callable[[], Any]], Iterable[Tab]]
    light: Sequence[Chapter]
    heavy: Sequence[Chapter]  # These take so much memory that they go one at a time.

    def rank(self, tab_id: str) -> int:
        """Before Hardmode the V is what to fear, and afterwards the spread."""
        has_had_its_v = isinstance(self.world, World) and self.world.hardmode
        future = _AFTER_THE_V if has_had_its_v else _BEFORE_THE_V
        return ("changes", *future, "leaks", "quarantine", "spray", "aether").index(tab_id)


def report_contents(
    world: World | Sketch,
    game: str | GameVersion | None,
    layout: str | None,
    restarted: bool,
    days: int,
    protect: Areas,
    spoilers: bool,
    random_seed: int | None,
    base: PositionLike | None = None,
    jungle: Edges | None = None,
    since: World | None = None,
) -> ReportContents:
    is_protected = bool(parse_areas(terrain_of(world), protect))
    the_forecast = forecast(
        world, game=game, layout=layout, restarted=restarted, base=base, jungle=jungle
    )
    world = the_forecast.world
    light: list[Chapter] = []
    heavy: list[Chapter] = []
    if isinstance(world, Sketch):
        if is_protected:
            raise InputError(
                "A seed does not tell the blocks, so it cannot show leaks. Give a world."
            )
        if since:
            raise InputError("A seed has no earlier save to compare with. Give a world.")
        random_seed = None
    else:
        random_seed = pick_random_seed(random_seed)
        light.append(partial(_infection_tab, world, the_forecast.game))
        heavy += [partial(_changes_tab, since, world, protect, game)] if since else []
        heavy += [partial(_defence_tabs, world, protect, game)] if is_protected else []
        if spoilers and world.hardmode:
            heavy.append(partial(_spray_tab, world, the_forecast.game))
    light += [partial(_aether_tab, world)] if spoilers else []
    return ReportContents(
        world,
        the_forecast.game,
        random_seed,
        spoilers,
        about=[*_about(the_forecast, layout, restarted), *["no spoilers"] * (not spoilers)],
        future=partial(_future_tabs, the_forecast, days, random_seed),
        light=light,
        heavy=[*heavy, partial(_forecast_tabs, the_forecast)],  # Last, as it keeps its workings.
    )


def tell_report(contents: ReportContents, first: Answer, path: PurePath, size: int) -> Answer:
    """`first` is the answer that the page opens with."""
    seed = contents.random_seed
    random = "" if seed is None else f", with random seed {seed}"
    return Answer(
        headline=first.headline,
        sections=[Section(text=[f"Report: {path} ({size / 1e6:.1f} MB)"])],
        own_notices=[
            *(notice for notice in first.notices if notice.level is Level.WARNING),
            note(f"The page goes by the rules of Terraria {contents.game}{random}."),
        ],
        facts={
            "name": contents.world.name,
            "verdict": first.headline,
            "output": str(path),
            "bytes": size,
            "game": str(contents.game),
            "random_seed": seed,
        },
        about=contents.world,
        rules=contents.game,
    )


def _about(forecast: Forecast, layout: str | None, restarted: bool) -> Iterator[str]:
    world = forecast.world
    yield f"{world.size_name.capitalize()} world"
    if forecast.evil_name == world.evil.label:
        yield world.evil.label
    if isinstance(world, World):
        yield "in Hardmode" if world.hardmode else "before Hardmode"
    yield f"Terraria {forecast.game}"
    if restarted:
        yield "if you restart the game before the fight"
    if layout:
        yield f"if the game takes the dungeon to be in the {Side.parse(layout).compass}"


def _forecast_tabs(forecast: Forecast) -> Iterator[Tab]:
    prepared = None
    if isinstance(forecast.world, World) and not forecast.world.hardmode:
        _ = forecast.places  # Both need the sampled stripes, so those come first.
        prepared = beside(partial(prepare_for, forecast))
    answers = [("Any V", tell_forecast(forecast))]
    if forecast.foretells and forecast.scenarios[1:]:
        answers += [
            (f"{name} ({percent(each.probability)})", tell_forecast(forecast.given(each)))
            for name, each in zip(scenario_names(forecast), forecast.scenarios, strict=True)
        ]
    yield Tab("forecast", "The V" if forecast.world.hardmode else "Forecast", answers)
    if prepared:
        yield Tab.of("prepare", "Prepare", tell_prepare(prepared()))


def _infection_tab(world: World, game: GameVersion) -> Iterator[Tab]:
    yield Tab.of("infection", "Infection", answer_info(world, game=game))


def _spray_tab(world: World, game: GameVersion) -> Iterator[Tab]:
    from terravane.answers.spray import answer_spray

    yield Tab.of("spray", "Spraying", answer_spray(world, game=game))


def _aether_tab(world: World | Sketch) -> Iterator[Tab]:
    found = answer_aether_find(world)
    answers = [("Where it is", found), ("Where the game can put it", answer_aether_zones(world))]
    yield Tab("aether", "Aether", answers)


def _future_tabs(
    forecast: Forecast, days: int, random_seed: int | None, meanwhile: Callable[[], Any]
) -> Iterator[Tab]:
    """One V, if that is still to come, and the spread from it."""
    world, the_v, others = forecast.world, None, []
    if isinstance(world, Sketch):
        return
    if not world.hardmode:
        layout = forecast.scenarios[0].layout if forecast.scenarios else None
        looked = look_ahead(world)
        the_v = plan_hardmode(
            world, game=forecast.game, layout=layout, random_seed=random_seed, allow_modded=True
        )
        looked()
        others = [n for n, s in enumerate(forecast.scenarios, 1) if not s.allows(the_v.stripes)]
        yield Tab("sample", "Before/after", [("", _as_sample(the_v, forecast))], others)
        the_v = replace(the_v, areas={})  # The simulation needs the room, and only the tiles.
    if days:
        run = simulate_spread(
            world,
            days,
            hardmode=the_v or False,
            game=forecast.game,
            random_seed=random_seed,
            progress=meanwhile,
        )
        yield Tab("spread", "Spread", [("", tell_spread(run))], others)


def _as_sample(plan: HardmodePlan, forecast: Forecast) -> Answer:
    """Nothing is edited here, so what an edit would be warned of is left out."""
    told, lead = tell_hardmode(plan), "One way that it can go."
    if forecast.scenarios[1:] and plan.choice.follows_seed:
        lead = "One way that the seed's V can go."
    mods = [note(_MODS_MAY_DIFFER)] if plan.before.is_modded else []
    return replace(
        told,
        headline=f"{lead} {told.headline}",
        own_notices=[*plan.consequences.after_summary(plan.consequences.notices), *mods],
        plan=None,
    )


def _changes_tab(
    old: World, new: World, protect: Areas, game: str | GameVersion | None
) -> Iterator[Tab]:
    from terravane.answers.changes import answer_changes

    yield Tab.of("changes", "Changes", answer_changes(old, new, protect=protect, game=game))


def _defence_tabs(world: World, protect: Areas, game: str | GameVersion | None) -> Iterator[Tab]:
    from terravane.answers.leaks import answer_leaks
    from terravane.answers.quarantine import answer_quarantine

    yield Tab.of("leaks", "Leaks", answer_leaks(world, protect, game=game))
    try:
        barrier = answer_quarantine(world, protect, game=game)
    except RefusedError as refusal:  # The leaks are still worth seeing.
        barrier = Answer(headline=refusal.notice.text, about=world)
    yield Tab.of("quarantine", "Quarantine", barrier)
