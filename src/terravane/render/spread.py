"""Pictures of the spread, of leaks, and of a quarantine."""

import numpy as np
from PIL import Image

from terravane.game.ids import AIR, Block
from terravane.render.colours import AMBER, GREEN, GREY, PINK, WHITE, Colour
from terravane.render.infection import tint_infection
from terravane.render.picture import Picture
from terravane.spread.chronicle import Fate
from terravane.spread.leaks import Inspection
from terravane.spread.quarantine import Quarantine
from terravane.spread.simulation import Spread
from terravane.world.area import Area, Box

# From soon to late. They fall in lightness, so their order shows without colour too.
_ARRIVALS: tuple[Colour, ...] = (
    (255, 250, 190),
    (253, 214, 60),
    (168, 208, 70),
    (72, 176, 104),
    (28, 128, 122),
)
_EXPOSED: Colour = (255, 140, 0)
_NAMED = 16
_CONTEXT = 30


def draw_spread(spread: Spread, subtitle: str) -> Image.Image:
    picture = Picture(spread.start, f"{spread.days:,} days of spread", subtitle)
    tint_infection(picture, spread.start, 0.6)
    days = spread.arrival[np.ix_(picture.columns, picture.rows)]
    steps = min(len(_ARRIVALS), spread.days)
    for step, colour in enumerate(_ARRIVALS[:steps]):
        first, last = spread.days * step // steps + 1, spread.days * (step + 1) // steps
        picture.tint(colour, ((first <= days) & (days <= last)) * np.float32(0.95))
        picture.legend(f"Days {first:,}-{last:,}" if first < last else f"Day {last}", colour)
    for fate in sorted(spread.fates, key=lambda fate: _first_reached(fate) is None):
        day, name = _first_reached(fate), fate.place.name
        when = "" if day is None else f": day {day:,}" if day else ": from the start"
        picture.label(fate.place.x, fate.place.y, name + when, WHITE if day is None else AMBER)
    return picture.image()


def _first_reached(fate: Fate) -> int | None:
    """In the first run, which is the one that is drawn."""
    days = (side.by_run[0] for side in (fate.hallow, fate.evil))
    return min((day for day in days if day is not None), default=None)


def draw_leaks(inspection: Inspection, subtitle: str) -> Image.Image:
    box = _framed([inspection.area.box, *(leak.box for leak in inspection.leaks)])
    picture = Picture(inspection.world, "leaks", subtitle, box)
    picture.shade(inspection.area, GREEN, 0.2)
    picture.legend("Protected area", GREEN)
    picture.shade(inspection.exposed(picture.box), _EXPOSED, 0.55)
    picture.legend("Infection can get here", _EXPOSED)
    tint_infection(picture, inspection.world)
    for number, leak in enumerate(inspection.leaks, 1):
        if leak.is_crossing:
            picture.shade(leak.tiles, WHITE, 1)
        picture.ring(Box.around(leak.x, leak.y, 2), AMBER)
        picture.label(leak.x, leak.y, f"{number}. {leak.reason}" * (number <= _NAMED), AMBER)
    if any(leak.is_crossing for leak in inspection.leaks):
        picture.legend("First infected past the barrier", WHITE)
    return picture.image()


def draw_quarantine(plan: Quarantine, subtitle: str) -> Image.Image:
    box = _framed([plan.enclosed.box, *(leg.box for leg in plan.legs)])
    picture = Picture(plan.before, "quarantine", subtitle, box)
    picture.shade(plan.enclosed, GREY if plan.contains else GREEN, 0.16)
    picture.legend("Shut in" if plan.contains else "Protected", GREY if plan.contains else GREEN)
    tint_infection(picture, plan.before, 0.6)
    xs, ys = plan.changes.cells
    old, new = (world.tiles.at_each(xs, ys)["block"] for world in (plan.before, plan.world))
    solid = Block.having("solid")
    worked = (old != new) & (solid[old] | solid[new]) & plan.band.holds_each(xs, ys)
    for name, block, colour in (("Dig out", AIR, AMBER), ("Place lining", plan.lining, PINK)):
        where = (new == block) & worked
        if where.any():
            picture.shade(Area.of_cells(xs[where], ys[where]), colour, 1)
            picture.legend(name, colour)
    for number, leg in enumerate(plan.legs, 1):
        name = f"{number}. {leg.kind}" if len(plan.legs) <= _NAMED else str(number)
        picture.label(*leg.box.center, name)
    return picture.image()


def _framed(boxes: list[Box]) -> Box:
    """With room around them, and wider than high, as a screen is."""
    box = Box.enclosing(boxes)
    box = box.grown(_CONTEXT + max(box.shape) // 20)
    wider = max(box.height * 3 // 2 - box.width, 0) // 2
    return Box(box.left - wider, box.top, box.right + wider, box.bottom)
