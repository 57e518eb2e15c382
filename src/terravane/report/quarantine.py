"""The leaks into an area, and the barrier that would stop them, for the page."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.defence.barriers.plan import QuarantinePlan, plan_quarantine
from terravane.defence.leaks.find import find_leaks
from terravane.defence.leaks.report import LeakReport
from terravane.errors import RefusedError
from terravane.game.ids import Block
from terravane.layers.colours import AMBER, GREEN, NIGHT, PINK, WHITE
from terravane.report.contents import Contents, colour_number
from terravane.world.area import Area, Box

_MOST_LEAKS = 200

# The values of the plane, from 0: a name, a colour, and how opaque it is drawn.
_WORKS = (
    ("", NIGHT, 0),
    ("Protected area", GREEN, 0.25),
    ("Leak", WHITE, 0.8),
    ("Dig out", AMBER, 1),
    ("Place lining", PINK, 1),
)
_PROTECTED, _LEAK, _DIG, _LINE = range(1, len(_WORKS))


def add_quarantine(contents: Contents, protect: list[Area], name: str) -> None:
    world = contents.world
    inspection = find_leaks(world, protect, game=contents.game)
    words = {
        "name": name,
        "inspection": inspection,
        "plan": None,
        "refusal": "",
        **_leaks(contents, inspection),
    }
    marked = [(_PROTECTED, inspection.area)]
    marked += [(_LEAK, leak.tiles) for leak in inspection.leaks if leak.is_crossing]
    try:
        plan = None if inspection.sealed else plan_quarantine(world, protect, game=contents.game)
    except RefusedError as refusal:  # The leaks are still worth seeing.
        plan, words["refusal"] = None, str(refusal)
    if plan:
        xs, ys = plan.changes.cells
        old, new = (each.tiles.at_each(xs, ys)["block"] for each in (world, plan.world))
        for value, where in ((_DIG, old != new), (_LINE, (old != new) & (new == plan.lining))):
            marked.append((value, Area.of_cells(xs[where], ys[where])))
        words |= {"plan": plan, "lining": Block.name(plan.lining), "legs": _legs(contents, plan)}
        for corners in plan.rings:
            contents.add_outline("quarantine", corners)

    def values(box: Box) -> NDArray[np.uint8]:
        plane = np.zeros(box.shape, np.uint8)
        for value, area in marked:
            if area.box.overlaps(box):
                plane[area.mask_over(box)] = value
        return plane

    contents.add_plane("works", values, len(_WORKS))
    works = [
        {"name": name, "colour": colour_number(colour), "opacity": opacity}
        for name, colour, opacity in _WORKS
    ]
    contents.data["quarantine"] = {"works": works, "box": inspection.area.box}
    contents.words["quarantine"] = words
    contents.notes += inspection.limits


def _leaks(contents: Contents, inspection: LeakReport) -> dict[str, Any]:
    told = [leak for leak in inspection.leaks if contents.included.holds(leak.x, leak.y)]
    listed = []
    for leak in told[:_MOST_LEAKS]:
        name = leak.reason[0].upper() + leak.reason[1:]
        box = leak.box.within(contents.included)
        listed.append((contents.add_place("leak", name, leak.x, leak.y, box), leak))
    return {
        "leaks": listed,
        "unlisted": len(told) - len(listed),
        "left_out": len(told) < len(inspection.leaks),
    }


def _legs(contents: Contents, plan: QuarantinePlan) -> list[Any]:
    return [
        (contents.add_place("work", leg.kind.capitalize(), *leg.box.center, leg.box), leg)
        for leg in plan.legs
    ]
