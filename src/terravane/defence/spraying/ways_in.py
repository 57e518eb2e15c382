"""How each shaft is reached: from the open air, or by a tunnel from one that is already dug."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.defence.spraying import ways_in_kernel
from terravane.defence.spraying.ground import BAND, BARRED, BLOCK, FORBIDDEN, Underground
from terravane.defence.spraying.passes import HEAD, SHAFT_WIDTH
from terravane.world.area import Box

FARTHEST = 260  # Columns that a tunnel may run.
TUNNEL_HEIGHT = HEAD + 1

_FARTHEST_ENTRANCE = 120
_AT_A_PINCH = 1000
_TURN = 25 * BLOCK  # A plain way down is worth a little more digging.
_WALKING = BLOCK / 16  # For each column of a tunnel, even through open air.

Prices = NDArray[np.float64]


class WayIn(NamedTuple):
    """Up or down at `start`, along `tunnel`, and then up or down `shaft`."""

    shaft: Box  # Lengthened to where it is entered.
    tunnel: Box | None = None
    start: Box | None = None
    parent: int | None = None  # The shaft that `start` lengthens. Without one it is an entrance.

    @property
    def boxes(self) -> list[Box]:
        return [box for box in (self.start, self.tunnel, self.shaft) if box]


class _Offer(NamedTuple):
    price: float
    x: int = 0  # Of the start.
    band: int = 0  # Of the tunnel.
    parent: int | None = None


def ways_in(ground: Underground, shafts: Sequence[Box], further: bool = False) -> dict[int, WayIn]:
    """The cheapest tree, by the numbers of the shafts, which go from west to east.

    One that nothing leads to is left out. With `further`, tunnels may be much longer.
    """
    farthest, entrance = (_AT_A_PINCH,) * 2 if further else (FARTHEST, _FARTHEST_ENTRANCE)
    columns, own = [shaft.left for shaft in shafts], list(map(ground.lengthening, shafts))
    offers = {n: _from_outside(ground, shaft, own[n], entrance) for n, shaft in enumerate(shafts)}
    queue = sorted((offer.price, number) for number, offer in offers.items())
    ways: dict[int, WayIn] = {}
    while queue and queue[0][0] < BARRED:
        if (number := heapq.heappop(queue)[1]) in ways:
            continue
        offer = offers.pop(number)
        parent = None if offer.parent is None else ways[offer.parent].shaft
        ways[number] = _way(ground, shafts[number], offer, parent)
        x, onwards = columns[number], ground.lengthening(ways[number].shaft)
        for other in range(bisect_left(columns, x - farthest), bisect_right(columns, x + farthest)):
            if other in offers and offers[other].price > _TURN:
                prices = onwards + own[other]
                # Only the bands that could do better, even were the tunnel free.
                if not len(hopeful := np.flatnonzero(prices < offers[other].price)):
                    continue
                bands = slice(hopeful[0], hopeful[-1] + 1)
                prices = prices[bands] + _tunnel(ground, x, columns[other], bands)
                if (price := float(prices.min())) < offers[other].price:
                    offers[other] = _Offer(price, x, int(bands.start + prices.argmin()), number)
                    heapq.heappush(queue, (price, other))
    return ways


def _tunnel(ground: Underground, x: int, other: int, bands: slice) -> Prices:
    """Between two shafts, in each band."""
    crossed = ground.tunnel_price[min(x, other) + SHAFT_WIDTH : max(x, other), bands]
    digging = crossed.sum(axis=0, dtype=np.uint32) * (TUNNEL_HEIGHT / BAND)
    digging[crossed.max(axis=0, initial=0) >= FORBIDDEN] = BARRED
    prices: Prices = digging + _TURN + abs(x - other) * _WALKING
    return prices


def _from_outside(ground: Underground, shaft: Box, own: Prices, farthest: int) -> _Offer:
    x = shaft.left
    above = np.flatnonzero(ground.outside[x, : shaft.top // BAND + 1])
    straight = _Offer(min(own[above[-1]], BARRED), x, above[-1]) if len(above) else _Offer(BARRED)
    bent = straight.price > _TURN and ways_in_kernel.cheapest_bend(
        ground.price,
        ground.tunnel_price,
        ground.outside.view(np.uint8),
        own[: shaft.bottom // BAND + BAND] + _TURN,
        x,
        SHAFT_WIDTH,  # None starts in the shaft's own columns.
        farthest,
        TUNNEL_HEIGHT / BAND,
        _WALKING,
        FORBIDDEN,
        straight.price,
    )
    return _Offer(*bent) if bent else straight


def _way(ground: Underground, shaft: Box, offer: _Offer, parent: Box | None) -> WayIn:
    x, top = offer.x, BAND * int(offer.band)
    if parent is None and x == shaft.left:
        return WayIn(shaft._replace(top=min(shaft.top, ground.mouth(x, int(offer.band)))))

    west, east = sorted((x, shaft.left))
    band = Box(west, top, east + SHAFT_WIDTH, top + BAND)
    by_row = ground.tiles.look_up(ground.solid, band).sum(axis=0)
    top += int(np.convolve(by_row, np.ones(TUNNEL_HEIGHT, int), "valid").argmin())
    tunnel = band._replace(top=top, bottom=top + TUNNEL_HEIGHT)
    if parent is None:
        open_air = int(np.flatnonzero(ground.outside[x, : offer.band + 1])[-1])
        start = min(ground.mouth(x, open_air), tunnel.top), tunnel.bottom
    else:
        start = min(tunnel.top, parent.bottom), max(tunnel.bottom, parent.top)
    return WayIn(
        shaft._replace(top=min(shaft.top, tunnel.top), bottom=max(shaft.bottom, tunnel.bottom)),
        tunnel,
        Box(x, start[0], x + SHAFT_WIDTH, start[1]),
        offer.parent,
    )
