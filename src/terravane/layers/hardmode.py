"""The V: forecast, carried out, or found."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Biome
from terravane.hardmode.forecast import LIKELY_FROM, Forecast
from terravane.hardmode.risks import PlaceRisk
from terravane.layers.colours import AMBER, BIOME_COLOURS, EITHER_BIOME, GREEN
from terravane.layers.layer import Chances, Infection, Layer, Mark, Outline, Pin, Shade, Spoils
from terravane.layers.seed import land_marks, land_pins
from terravane.seeds.sketch import Sketch
from terravane.words import percent
from terravane.world.area import Area, Coordinates
from terravane.world.places import Place, places

if TYPE_CHECKING:
    from terravane.hardmode.plan import HardmodePlan

_OUTLINE_STEP = 16  # Rows between the corners of a stripe's outline.


def forecast_layer(forecast: Forecast) -> Layer:
    if forecast.aftermath:
        return _found_layer(forecast)
    # The spots that were asked about keep their labels, however safe they are.
    risks = sorted(forecast.places_by_risk, key=lambda risk: risk.place.kind != "spot")
    pins = [_risk_pin(risk, forecast) for risk in risks] if forecast.foretells else []
    world = forecast.world
    under: list[Mark] = []
    if isinstance(world, Sketch):
        pins += land_pins(world, forecast.regions, forecast.evil_name)
        under = land_marks(world)
    return Layer(
        "Hardmode forecast", world, [*under, *chance_marks(forecast), *pins, *_captions(forecast)]
    )


def hardmode_layer(plan: "HardmodePlan") -> Layer:
    marks: list[Mark] = []
    for biome, area in plan.areas.items():
        marks.append(Shade(area, BIOME_COLOURS[biome], 0.22))
        if corners := _sides(area):
            marks.append(Outline(corners, BIOME_COLOURS[biome], spoils=Spoils.NOTHING))
    marks.append(Infection(0.7))
    for areas, name, colour in ((plan.avoided, "Avoided", GREEN), (plan.spared, "Spared", AMBER)):
        marks += [
            Outline.of_box(area.box, colour, legend=name)
            if area.mask.all()
            else Shade(area, colour, 0.2, legend=name)
            for area in areas
        ]
    for outcome in plan.places_by_harm:
        if outcome.hit_by:
            biome = outcome.hit_by[-1]
            marks.append(Pin.of_place(outcome.place, biome.label, BIOME_COLOURS[biome]))
        elif outcome.has_loss:
            marks.append(Pin.of_place(outcome.place, _loss(outcome.place), AMBER))
        else:
            marks.append(Pin.of_place(outcome.place))
    return Layer("Hardmode", plan.after, marks, before=plan.before)


def _sides(stripe: Area) -> list[tuple[int, int]]:
    """Down its west side and up its east side."""
    rows = np.ascontiguousarray(stripe.mask[:, ::_OUTLINE_STEP].T)
    held = np.flatnonzero(rows.any(axis=1))
    ys = (stripe.box.top + _OUTLINE_STEP * held).tolist()
    if not ys:
        return []
    west = (stripe.box.left + rows[held].argmax(axis=1)).tolist()
    east = (stripe.box.right - rows[held, ::-1].argmax(axis=1)).tolist()
    return [*zip(west, ys, strict=True), *zip(east[::-1], ys[::-1], strict=True)]


def chance_marks(forecast: Forecast) -> list[Chances]:
    @lru_cache(maxsize=1)  # Both marks are asked for the same grid.
    def of_grid(columns: bytes, rows: bytes) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return forecast.chances_over(
            np.frombuffer(columns, np.int32), np.frombuffer(rows, np.int32)
        )

    def hallow(columns: Coordinates, rows: Coordinates) -> NDArray[np.float32]:
        return of_grid(columns.tobytes(), rows.tobytes())[0]

    def evil(columns: Coordinates, rows: Coordinates) -> NDArray[np.float32]:
        return of_grid(columns.tobytes(), rows.tobytes())[1]

    name = forecast.evil_name
    if forecast.is_toss_up:
        # Either stripe may be either biome, so one colour for both is the honest picture.
        legend = f"Chance of Hallow or {name}"
        return [Chances(lambda *grid: hallow(*grid) + evil(*grid), EITHER_BIOME, legend=legend)]
    # In a Don't dig up world, the Hallow takes the shape of the evil underground.
    spoils = Spoils.NOTHING if forecast.zone is None else Spoils.UNDERGROUND
    return [
        Chances(hallow, BIOME_COLOURS[Biome.HALLOW], legend="Chance of Hallow", spoils=spoils),
        Chances(evil, BIOME_COLOURS[forecast.world.evil], legend=f"Chance of {name}"),
    ]


def _captions(forecast: Forecast) -> Iterator[Pin]:
    """A name on each stripe, so that colour is not all that tells them apart."""
    if not forecast.scenarios or forecast.is_toss_up:
        return
    world = forecast.world
    xs, y = np.arange(world.width, dtype=np.int32), world.height // 2
    biomes = (Biome.HALLOW, Biome.HALLOW.label), (world.evil, forecast.evil_name.capitalize())
    likeliest = forecast.chances(xs, y, forecast.scenarios[0])
    for (biome, name), chances in zip(biomes, likeliest, strict=True):
        if chances.any():
            x = round(float(np.average(xs, weights=chances)))
            yield Pin(x, y, "caption", name, "", BIOME_COLOURS[biome], spoils=Spoils.NOTHING)


def _found_layer(forecast: Forecast) -> Layer:
    world = forecast.terrain
    pins = map(Pin.of_place, (*forecast.spots, *places(world)))
    return Layer("where the V landed", world, [Infection(), *_found_stripes(forecast), *pins])


def _found_stripes(forecast: Forecast) -> Iterator[Mark]:
    layout = forecast.world.layout
    middle, bottom = (int(layout.surface) + layout.underworld) // 2, layout.height - 1
    for stripe in forecast.aftermath.stripes if forecast.aftermath else ():
        colour, name = BIOME_COLOURS[stripe.biome], f"{stripe.biome.label} stripe"
        sides = (-1, 0), (1, 0), (1, bottom), (-1, bottom)
        corners = [(stripe.centre(y) + side * stripe.width // 2, y) for side, y in sides]
        yield Outline(corners, colour, spoils=Spoils.NOTHING)
        yield Pin(stripe.centre(middle), middle, "caption", name, "", colour, spoils=Spoils.NOTHING)


def _risk_pin(risk: PlaceRisk, forecast: Forecast) -> Pin:
    place = risk.place
    if risk.worst < LIKELY_FROM:
        return Pin.of_place(place, colour=GREEN, legend=f"Place under {percent(LIKELY_FROM)}")
    if risk.either < LIKELY_FROM:
        return Pin.of_place(place, f"{percent(risk.loss)} {_loss(place)}", AMBER)
    # The chance is always that of being hit at all. One biome is named only if that is the truth.
    hit = percent(risk.either)
    if hit == percent(risk.evil):
        return Pin.of_place(
            place, f"{hit} {forecast.evil_name}", BIOME_COLOURS[forecast.world.evil]
        )
    if hit == percent(risk.hallow):
        return Pin.of_place(place, f"{hit} Hallow", BIOME_COLOURS[Biome.HALLOW])
    if forecast.is_toss_up:
        return Pin.of_place(place, f"{hit} Hallow or {forecast.evil_name}", EITHER_BIOME)
    if risk.hallow > risk.evil:
        return Pin.of_place(place, f"{hit} hit, likely Hallow", BIOME_COLOURS[Biome.HALLOW])
    label = f"{hit} hit, likely {forecast.evil_name}"
    return Pin.of_place(place, label, BIOME_COLOURS[forecast.world.evil])


def _loss(place: Place) -> str:
    return "loses a home" if place.kind == "town" else "stops working"
