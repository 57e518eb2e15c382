"""Pictures of the V: forecast, carried out, or found."""

import numpy as np
from PIL import Image

from terravane.game.biomes import Biome
from terravane.game.units import percent
from terravane.hardmode.forecast import LIKELY_FROM, Forecast, PlaceRisk
from terravane.hardmode.plan import HardmodePlan
from terravane.hardmode.verdict import evil_name, verdict
from terravane.render.colours import AMBER, BIOME_COLOURS, GREEN, Colour
from terravane.render.infection import tint_infection
from terravane.render.picture import Picture
from terravane.world.places import ground_rows, places

_GROUND: Colour = (58, 56, 60)  # Typical of the muted map, for the legend.
_LEGEND_CHANCES = np.array([0.05, 0.25, 0.5, 0.75, 1.0], np.float32)
_STRONGEST = 0.68
_GROUND_AND_SKY = np.float32(1), np.float32(0.55)


def draw_forecast(outlook: Forecast) -> Image.Image:
    world = outlook.world
    if outlook.aftermath:
        return _draw_aftermath(outlook)
    picture = Picture(world, "Hardmode forecast", verdict(outlook))
    hallow, evil = outlook.chances_over(picture.columns, picture.rows)
    colours = BIOME_COLOURS[Biome.HALLOW], BIOME_COLOURS[world.evil]
    if outlook.is_toss_up:
        # Either stripe may be either biome, so one colour for both is the honest picture.
        layers = [(f"Chance of Hallow or {evil_name(world)}", AMBER, hallow + evil)]
    else:
        names = "Chance of Hallow", f"Chance of {evil_name(world)}"
        layers = list(zip(names, colours, (hallow, evil), strict=True))
    # Fainter in the open sky, where there is little to convert and the labels need room.
    in_ground = picture.rows >= ground_rows(outlook.terrain)[picture.columns, None]
    for name, colour, chances in layers:
        if chances.any():
            picture.tint(colour, _strength(chances) * np.where(in_ground, *_GROUND_AND_SKY))
            picture.legend(
                f"{name}: 5% to 100%",
                *(_over_ground(colour, s) for s in _strength(_LEGEND_CHANCES)),
            )
    for risk in sorted(outlook.places, key=lambda risk: -risk.worst):
        picture.label(risk.place.x, risk.place.y, *_risk_label(risk, outlook, colours))
    picture.legend("Place under 5%", GREEN)
    return picture.image()


def draw_plan(plan: HardmodePlan, subtitle: str) -> Image.Image:
    picture = Picture(plan.world, "Hardmode", subtitle)
    for biome, area in plan.areas.items():
        picture.shade(area, BIOME_COLOURS[biome], 0.22)
    tint_infection(picture, plan.world, 0.7)
    for areas, name, colour in ((plan.avoided, "Avoided", GREEN), (plan.spared, "Spared", AMBER)):
        for area in areas:
            if area.mask.all():
                picture.outline(area.box, colour)
            else:
                picture.shade(area, colour, 0.2)
        if areas:
            picture.legend(name, colour)
    for outcome in sorted(plan.places, key=lambda outcome: not outcome.hit_by):
        place, name = outcome.place, outcome.place.name
        if outcome.hit_by:
            biome = outcome.hit_by[-1]
            picture.label(place.x, place.y, f"{name}: {biome.label}", BIOME_COLOURS[biome])
        else:
            picture.label(place.x, place.y, name)
    return picture.image()


def _draw_aftermath(outlook: Forecast) -> Image.Image:
    world = outlook.terrain
    picture = Picture(world, "where the V landed", verdict(outlook))
    tint_infection(picture, world)
    for stripe in outlook.aftermath.stripes if outlook.aftermath else ():
        y = (int(world.layout.surface) + world.layout.underworld) // 2
        picture.label(
            stripe.centre(y), y, f"{stripe.biome.label} stripe", BIOME_COLOURS[stripe.biome]
        )
    for place in places(world):
        picture.label(place.x, place.y, place.name)
    return picture.image()


def _risk_label(
    risk: PlaceRisk, outlook: Forecast, colours: tuple[Colour, Colour]
) -> tuple[str, Colour]:
    name = risk.place.name
    if risk.worst < LIKELY_FROM:
        return name, GREEN
    chances = {
        (evil_name(outlook.world), colours[1]): risk.evil,
        ("Hallow", colours[0]): risk.hallow,
    }
    likely = [
        (f"{percent(chance)} {what}", colour)
        for (what, colour), chance in chances.items()
        if chance >= LIKELY_FROM
    ]
    if not likely:
        harm = "loses a home" if risk.homes_lost else "stops"
        return f"{name}: {percent(risk.worst)} {harm}", AMBER
    return f"{name}: {', '.join(text for text, _ in likely)}", likely[0][1]


def _strength(chances: np.ndarray) -> np.ndarray:
    """A little above linear, so that a small chance can still be seen."""
    strength: np.ndarray = _STRONGEST * (0.35 * np.sqrt(chances) + 0.65 * chances)
    return strength


def _over_ground(colour: Colour, strength: float) -> Colour:
    red, green, blue = (
        round(under + strength * (over - under))
        for under, over in zip(_GROUND, colour, strict=True)
    )
    return red, green, blue
