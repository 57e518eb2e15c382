"""How each shaft is reached: from the open air, or by a tunnel from one that is already dug."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.defence.spraying.ground import BAND, BLOCK, FORBIDDEN, Underground
from terravane.defence.spraying.passes import HEAD, SHAFT_WIDTH
from terravane.world.area import Box

FARTHEST = 260  # Columns that a tunnel may run.
TUNNEL_HEIGHT = HEAD + 1

_FARTHEST_ENTRANCE = 120
_TURN = 25 * BLOCK  # A plain way down is worth a little more digging.
_WALKING = BLOCK / 16  # For each column of a tunnel, even through open air.
_BARRED = 1e7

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
    x: int  # Of the start.
    band: int  # Of the tunnel.
    parent: int | None


def ways_in(ground: Underground, shafts: Sequence[Box]) -> dict[int, WayIn]:
    """The cheapest tree, by the shafts' numbers. One that nothing leads to is left out."""
    offers = {number: _from_outside(ground, shaft) for number, shaft in enumerate(shafts)}
    ways: dict[int, WayIn] = {}
    while offers:
        number = min(offers, key=lambda number: offers[number].price)
        offer = offers.pop(number)
        if offer.price >= _BARRED:
            break
        parent = None if offer.parent is None else ways[offer.parent].shaft
        ways[number] = _way(ground, shafts[number], offer, parent)
        dug = ways[number].shaft
        for other, best in offers.items():
            if abs(shafts[other].left - dug.left) <= FARTHEST:
                new = _from_shaft(ground, shafts[other], dug, number)
                offers[other] = new if new.price < best.price else best
    return ways


def _finite(prices: NDArray[np.uint16]) -> Prices:
    """Whole numbers, whose sums are exact on every machine."""
    return np.where(prices < FORBIDDEN, prices, _BARRED * BAND)


def _lengthening(ground: Underground, shaft: Box) -> Prices:
    """The price of taking a shaft on to each band."""
    prices = _finite(ground.price[shaft.left])
    top, end = shaft.top // BAND, -(-shaft.bottom // BAND)
    above, below = prices[:top][::-1].cumsum()[::-1], prices[end:].cumsum()
    return np.concatenate([above, np.zeros(end - top), below])


def _from_shaft(ground: Underground, shaft: Box, dug: Box, number: int) -> _Offer:
    west, east = sorted((shaft.left, dug.left))
    across = _finite(ground.tunnel_price[west + SHAFT_WIDTH : east]).sum(axis=0)
    prices = _lengthening(ground, shaft) + _lengthening(ground, dug) + across * TUNNEL_HEIGHT / BAND
    return _Offer(
        prices.min() + _TURN + (east - west) * _WALKING, dug.left, int(prices.argmin()), number
    )


def _from_outside(ground: Underground, shaft: Box) -> _Offer:
    x, top = shaft.left, shaft.top // BAND
    own = _lengthening(ground, shaft)
    above = np.flatnonzero(ground.outside[x, : top + 1])
    straight = _Offer(own[above[-1]], x, above[-1], None) if len(above) else None
    if straight and straight.price <= _TURN:
        return straight

    left, bands = max(x - _FARTHEST_ENTRANCE, 0), int(np.count_nonzero(own[top:] < _BARRED)) + top
    window = np.s_[left : x + _FARTHEST_ENTRANCE + 1, : min(bands, shaft.bottom // BAND + BAND)]
    down = _finite(ground.price[window]).cumsum(axis=1)
    down -= np.maximum.accumulate(np.where(ground.outside[window], down, -_BARRED), axis=1)
    crossed = _finite(ground.tunnel_price[window])
    along = crossed.cumsum(axis=0)
    across = np.abs(along - along[x - left])
    across[: x - left] += crossed[: x - left]
    prices = down + across * TUNNEL_HEIGHT / BAND + own[: down.shape[1]] + _TURN
    # None starts in the shaft's own columns.
    distance = np.abs(np.arange(len(prices)) + left - x)[:, None]
    prices += np.where(distance < SHAFT_WIDTH, _BARRED, distance * _WALKING)
    column, band = np.unravel_index(prices.argmin(), prices.shape)
    bent = _Offer(prices[column, band], left + int(column), int(band), None)
    return straight if straight and straight.price <= bent.price else bent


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
