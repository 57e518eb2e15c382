"""Where the Hallow and the evil will land, and what is at risk; or where they did."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from terravane.answers.answer import Answer, Row, Section, not_empty
from terravane.answers.cells import Cell, Chance, Position
from terravane.answers.forecast_land import land_section
from terravane.answers.forecast_notices import forecast_notices
from terravane.answers.forecast_verdict import (
    headline,
    loss_in_words,
    scenario_name,
    stripe_over,
    verdict,
)
from terravane.areas.parsing import Edges, PositionLike
from terravane.game.biomes import Biome
from terravane.game.versions import GameVersion
from terravane.hardmode.forecast import LIKELY_FROM, SAFE_BELOW, Forecast, forecast
from terravane.hardmode.ground import ColumnRange, Landing, stretch_in_words
from terravane.hardmode.risks import STRUCK_FROM, PlaceRisk
from terravane.hardmode.stripe import Side
from terravane.seeds.sketch import Sketch
from terravane.words import capitalised, percent
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer


def answer_forecast(
    world: World | Sketch,
    *,
    game: str | GameVersion | None = None,
    layout: str | None = None,
    restarted: bool = False,
    at: PositionLike | Iterable[PositionLike] = (),
    base: PositionLike | None = None,
    jungle: Edges | None = None,
    left_start: str | int | None = None,
    right_start: str | int | None = None,
    hallow: str | None = None,
) -> Answer:
    the_forecast = forecast(
        world, game=game, layout=layout, restarted=restarted, at=at, base=base, jungle=jungle
    )
    return tell_forecast(
        the_forecast.with_starts(left_start=left_start, right_start=right_start, hallow=hallow)
    )


def tell_forecast(forecast: Forecast) -> Answer:
    """Of a whole forecast, or of one from its `given` or `with_starts`."""

    def layer() -> "Layer":
        from terravane.layers.hardmode import forecast_layer

        return forecast_layer(forecast)

    facts: dict[str, Any] = forecast.to_json() | {"verdict": verdict(forecast)}
    for data, name in zip(facts["scenarios"], scenario_names(forecast), strict=False):
        data["name"] = name
    return Answer(
        headline=headline(forecast),
        sections=not_empty(_sections(forecast)),
        own_notices=list(forecast_notices(forecast)),
        facts=facts,
        about=forecast.world,
        rules=forecast.game,
        layer=layer,
    )


def scenario_names(forecast: Forecast) -> list[str]:
    """A player's name for each of `forecast.scenarios`."""
    return [scenario_name(forecast, scenario) for scenario in forecast.scenarios]


def _sections(forecast: Forecast) -> Iterable[Section]:
    if not (forecast.foretells or forecast.landed):
        return ()
    table = _places_struck if forecast.world.hardmode else _places_at_risk
    if forecast.spots:  # The headline has said all about a single one.
        return (
            [table(forecast, forecast.places[: len(forecast.spots)])] if forecast.spots[1:] else ()
        )
    if forecast.world.hardmode:
        struck = [risk for risk in forecast.places_by_risk if risk.either]
        return _stripes_found(forecast), table(forecast, struck), _biomes_struck(forecast)
    risks = table(forecast, forecast.places_by_risk), _biomes_at_risk(forecast)
    if forecast.zone:
        box = forecast.zone.box
        stretch = stretch_in_words(forecast.world.layout, ColumnRange(box.left, box.right - 1))
        text = f"It covers {stretch}. In the third nearest the middle it only replaces evil."
        return Section(text=[text]), *risks
    land = [land_section(forecast.world)] if isinstance(forecast.world, Sketch) else []
    return *_landings(forecast), *risks, *land, _safe_ground(forecast)


def _landings(forecast: Forecast) -> Iterator[Section]:
    if forecast.is_toss_up:
        # Each scenario has a twin, with the same stripes and the biomes swapped.
        told = [each for each in forecast.scenarios if each.hallow.side is Side.LEFT]
        names = [f"{side.compass} stripe" for side in Side]
    else:
        told = [each for each in forecast.scenarios if each.seeded] or [forecast.scenarios[0]]
        names = [Biome.HALLOW.label, capitalised(forecast.evil_name)]
    for scenario in told:
        share = scenario.probability * (2 if forecast.is_toss_up else 1)
        title = "Where the stripes meet the ground"
        if not forecast.is_toss_up and not forecast.whole:
            title = f"{scenario_name(forecast, scenario)} ({percent(share)} chance)"
        elif told[1:] and not forecast.whole:
            title = f"A random V further {scenario.layout.compass} ({percent(share)} chance)"
        elif scenario is not told[0]:
            return
        landings = zip(names, forecast.landings(scenario), strict=True)
        rows = [_stripe_row(forecast, name, at, "may cover") for name, at in landings if at]
        yield Section(title, rows=rows)
    if told[0].seeded and not forecast.whole:
        rest = percent(1 - sum(scenario.probability for scenario in told))
        yield Section(text=[f"Otherwise ({rest} chance) the game places the V at random."])


def _stripe_row(forecast: Forecast, name: str, at: Landing, covers: str) -> Row:
    layout = forecast.world.layout
    cells = name, f"around {layout.compass(at.x)}", f"{covers} {stretch_in_words(layout, at.range)}"
    return Row(cells, box=at.range.box_on(forecast.ground), kind="stripe")


def _place_row(forecast: Forecast, risk: PlaceRisk, *cells: Cell) -> Row:
    place = risk.place
    where: Cell = Position(forecast.world.layout, place.x, place.y)
    if place.kind == "dungeon" and isinstance(forecast.world, Sketch):
        where = f"roughly {forecast.world.layout.compass(place.x)}"
    return Row((place.name, where, *cells), box=place.box, kind=place.kind)


def _places_at_risk(forecast: Forecast, risks: Iterable[PlaceRisk]) -> Section:
    def row(risk: PlaceRisk) -> Row:
        effect = loss_in_words(risk) if risk.loss >= SAFE_BELOW else ""
        if risk.pylon_works_now is False:
            effect = "does not work now"
        chances = Chance(risk.hallow, Biome.HALLOW), Chance(risk.evil, forecast.world.evil)
        return _place_row(forecast, risk, Chance(risk.either), *chances, effect)

    columns = "Place", "Where", "Either", "Hallow", capitalised(forecast.evil_name), ""
    return Section("Chance of being hit", rows=[row(risk) for risk in risks], columns=columns)


def _biomes_at_risk(forecast: Forecast) -> Section:
    evil, rows, text = forecast.evil_name, [], []
    for risk in forecast.regions:
        shares = (risk.hallow, Biome.HALLOW.label), (risk.evil, evil)
        taken = ", ".join(f"{percent(s)} {name}" for s, name in shares if s >= STRUCK_FROM)
        cells = (
            capitalised(risk.name),
            Chance(risk.chance_of_hallow, Biome.HALLOW),
            Chance(risk.chance_of_evil, forecast.world.evil),
            taken or f"under {percent(STRUCK_FROM)}",
        )
        rows.append(Row(cells, box=forecast.region_boxes[risk.name], kind=risk.name))
        if risk.name == "jungle" and risk.chance_of_evil >= LIKELY_FROM:
            text = [
                "Evil that gets into the jungle goes on to eat it, unless a trench cuts it off."
            ]
    columns = "Biome", "Hallow", capitalised(evil), "How much of it, on average"
    return Section("Chance that a stripe cuts into a biome", text, rows, columns)


def _safe_ground(forecast: Forecast) -> Section:
    rows = [
        Row(
            [stretch_in_words(forecast.world.layout, s)], box=s.box_on(forecast.ground), kind="safe"
        )
        for s in forecast.safe_stretches
    ]
    title = f"Safe ground, with under a {percent(SAFE_BELOW)} chance of being hit"
    return Section(title, [] if rows else ["None."], rows)


def _stripes_found(forecast: Forecast) -> Section:
    landed = forecast.landed
    rows = [_stripe_row(forecast, s.biome.label, at, "covers") for s, at in landed.items() if at]
    lost = "Only one can be made out. The other is purified, overgrown, or in the jungle's mud."
    return Section("Where the stripes meet the ground", [lost] * (len(landed) == 1), rows)


def _places_struck(forecast: Forecast, risks: Iterable[PlaceRisk]) -> Section:
    def row(risk: PlaceRisk) -> Row:
        biome = stripe_over(forecast, risk)
        return _place_row(
            forecast, risk, f"in the {biome} stripe" if biome else "in neither stripe"
        )

    return Section("Your places", rows=[row(risk) for risk in risks])


def _biomes_struck(forecast: Forecast) -> Section:
    found, rows = forecast.aftermath, []
    for risk in forecast.regions if found else ():
        shares = (risk.hallow, found and found.hallow), (risk.evil, found and found.evil)
        rows += [
            Row(
                (
                    capitalised(risk.name),
                    Chance(share, s.biome),
                    f"is in the {s.biome.label} stripe",
                ),
                box=forecast.region_boxes[risk.name],
                kind=risk.name,
            )
            for share, s in shares
            if s and share >= STRUCK_FROM
        ]
    return Section("Biomes", rows=rows)
