"""Shortening a shaft: a swing of the aim at its end reaches the rest, for less than the digging."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from terravane.defence.spraying.cover import Cover
from terravane.defence.spraying.ground import BLOCK, Underground
from terravane.defence.spraying.passes import HEAD, SIDES, SprayPass
from terravane.defence.spraying.shafts import SOLUTION, Chooser, Shaft
from terravane.defence.spraying.ways_in import WayIn
from terravane.world.area import Box

_WORTH_THE_BOTHER = 10 * BLOCK


def shorten(
    chooser: Chooser, cover: Cover, shafts: Sequence[Shaft], ways: Mapping[int, WayIn]
) -> tuple[list[Shaft], dict[int, WayIn]]:
    """At each end that no way in needs, unless it is near a kept area."""
    needed: dict[int, list[Box]] = {number: [] for number in ways}
    for number, way in ways.items():
        needed[number].append(way.tunnel or way.shaft._replace(bottom=way.shaft.top))
        if way.tunnel and way.parent is not None:
            needed[way.parent].append(way.tunnel)
    new_shafts, new_ways = [], {}
    for number, (box, shots) in enumerate(shafts):
        passes = [one for one in shots if isinstance(one, SprayPass)]
        sweeps = [one for one in shots if not isinstance(one, SprayPass)]
        staying = Box.enclosing([*needed[number], *(one.box for one in sweeps)])
        if passes and not chooser.is_near_kept(box):
            if box.bottom > staying.bottom:
                passes = _shortened(chooser, cover, passes, staying.bottom - 2, downwards=True)
            if box.top < staying.top:
                passes = _shortened(chooser, cover, passes, staying.top + HEAD, downwards=False)
        new_shafts.append(Shaft.of([*passes, *sweeps]))
        _, top, _, bottom = Box.enclosing([new_shafts[-1].box, staying])
        old = ways[number].shaft
        new_ways[number] = ways[number]._replace(
            shaft=old.within(old._replace(top=top, bottom=bottom))
        )
    return new_shafts, new_ways


def _shortened(
    chooser: Chooser, cover: Cover, passes: list[SprayPass], needed: int, *, downwards: bool
) -> list[SprayPass]:
    """At one end, but to no less than the row that is `needed`."""
    sign, sprayer = (1 if downwards else -1), chooser.aim.sprayer

    def end(one: SprayPass) -> int:
        return one.bottom if downwards else -one.top

    by_side = ([one for one in passes if one.side == side] for side in SIDES)
    old = [max(each, key=end) for each in by_side if each]
    last = max(map(end, old))
    saved = _digging_back_from(chooser.ground, old[0].x, sign * last, sign, last - sign * needed)
    if saved[-1] <= _WORTH_THE_BOTHER:
        return passes

    def price(new: Sequence[SprayPass]) -> int:
        solution = sum(one.solution(sprayer) for one in new)
        shorter = min(last - max(map(end, new)), len(saved) - 1)
        return SOLUTION * solution - int(saved[shorter]) + _WORTH_THE_BOTHER * ([*new] != old)

    best = min(product(*([one, *_swung(cover, one, downwards)] for one in old)), key=price)
    swings = [swing for one in best if one not in old for swing in one.swings]
    if price(best) + sum(map(chooser.harm_of, swings)) >= price(old):
        return passes
    cover.remove(set(old) - set(best))
    cover.add(best)
    return [*(one for one in passes if one not in old), *best]


def _digging_back_from(ground: Underground, x: int, y: int, sign: int, rows: int) -> list[int]:
    """The price of a shaft's last 0, 1, 2... rows, where its passes end at row `y`."""
    last, rows = y + 1 if sign > 0 else y - HEAD, min(max(rows, 0), 100)
    box = Box(x, last + 1 - rows, x + 2, last + 1) if sign > 0 else Box(x, last, x + 2, last + rows)
    blocks = ground.tiles.look_up(ground.solid, box).sum(axis=0)[::-sign]
    return [0, *(BLOCK * blocks.cumsum()).tolist()]


def _swung(cover: Cover, one: SprayPass, downwards: bool) -> Iterator[SprayPass]:
    """For each width of swing, as short as it can be."""
    own, top = cover.only_by(one)
    strips = np.flatnonzero(own.any(axis=1))
    if not len(strips):
        return
    if downwards:
        lowest = top + own.shape[1] - 1 - own[strips, ::-1].argmax(axis=1)
        for hours, row in enumerate((lowest - cover.aim.below[1:, strips]).max(axis=1).tolist(), 1):
            if row < one.bottom:
                yield one._replace(bottom=max(row, one.top), swing_down=hours)
    else:
        highest = top + own[strips].argmax(axis=1)
        for hours, row in enumerate(
            (highest + cover.aim.above[1:, strips]).min(axis=1).tolist(), 1
        ):
            if row > one.top:
                yield one._replace(top=min(row, one.bottom), swing_up=hours)
