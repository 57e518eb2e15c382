"""A layer's marks for a page."""

from collections.abc import Callable, Container
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Biome
from terravane.layers.layer import (
    Chances,
    Days,
    Infection,
    Mark,
    Outline,
    Pin,
    Ring,
    Shade,
    legend_of,
)
from terravane.layers.spoilers import Spoils
from terravane.web.parcel import Json, Parcel, Plane, colour_number
from terravane.words import percent
from terravane.world.area import Box, Coordinates

# Chances change over tens of tiles, so the page reads between samples.
_FINEST_STEP, _MOST_SAMPLED_COLUMNS = 5, 1000
_CERTAIN = 255
# The chance that each byte stands for. Only the first and the last are certainties.
_LEVELS = np.array([0, *np.linspace(0.001, 0.999, _CERTAIN - 1), 1], np.float32)


@dataclass(frozen=True)
class MarkPacker:
    parcel: Parcel
    whole: Box
    included: Box  # What a mark may tell of, if it gives the underground away.
    biomes: Callable[[], Container[Biome]]  # Those that the layer's world shows.
    ground: Callable[[], Coordinates]

    def pack(self, mark: Mark) -> Json | None:
        """None if nothing of it is left to show."""
        within = self.included if mark.spoils is Spoils.UNDERGROUND else self.whole
        own = self._own(mark, within)
        if own is None:
            return None
        entries = legend_of(mark, self.biomes() if isinstance(mark, Infection) else ())
        legend = [{"text": text, "colours": [*map(colour_number, hues)]} for text, hues in entries]
        colour = (
            {} if isinstance(mark, Infection | Days) else {"colour": colour_number(mark.colour)}
        )
        kind = type(mark).__name__.lower()
        return {"type": kind, "spoils": mark.spoils, "legend": legend, **colour, **own}

    def _own(self, mark: Mark, within: Box) -> Json | None:
        match mark:
            case Shade():
                return self._shade(mark, within)
            case Chances():
                return self._chances(mark, within)
            case Infection():
                return {"strength": mark.strength}
            case Days():
                return self._days(mark, within)
            case Outline():
                bottom = within.bottom
                corners = [(int(x), min(int(y), bottom)) for x, y in mark.corners]
                return {"corners": corners} if any(y < bottom for _, y in corners) else None
            case Ring():
                return _spot(*mark.box.center, mark.box, within)
            case Pin():
                spot = _spot(mark.x, mark.y, mark.box, within)
                words = {"kind": mark.kind, "name": mark.name, "label": mark.label}
                return spot and spot | words | {"day": int(mark.day)}

    def _shade(self, shade: Shade, within: Box) -> Json | None:
        area = shade.area.within(within)
        if not area.mask.any():
            return None
        box = plain_box(area.box)
        plane = None if area.mask.all() else self.parcel.add(Plane.of(area.mask, box))
        return {"box": box, "plane": plane, "strength": shade.strength}

    def _chances(self, mark: Chances, within: Box) -> Json | None:
        step = max(_FINEST_STEP, self.whole.width // _MOST_SAMPLED_COLUMNS)
        # One sample more each way, so that the last tiles lie between two as well.
        columns, rows = (
            np.minimum(np.arange(size // step + 2, dtype=np.int32) * step, size - 1)
            for size in self.whole.shape
        )
        levels = _as_level(mark.over(columns, rows))
        levels[:, rows >= within.bottom] = 0
        if not levels.any():
            return None
        ground = self.ground().astype(np.uint16)[:, None]
        return {
            "name": mark.legend,
            "plane": self.parcel.add(Plane.of(levels, Box(0, 0, *levels.shape))),
            "step": step,
            "strengths": [round(each, 3) for each in mark.strength(_LEVELS).tolist()],
            "words": [*map(percent, _LEVELS.tolist())],
            "ground": self.parcel.add(Plane.of(ground, Box(0, 0, *ground.shape))),
            "inTheSky": mark.IN_THE_SKY,
        }

    def _days(self, mark: Days, within: Box) -> Json:
        size = np.min_scalar_type(mark.last).itemsize
        days = Plane(within, size, lambda strip: np.maximum(mark.arrival[strip.slices], 0))
        return {
            "plane": self.parcel.add(days),
            "last": mark.last,
            "bands": [(first, last, colour_number(hue)) for first, last, hue in mark.bands],
            "strength": mark.STRENGTH,
            "captions": list(mark.captions),
        }


def plain_box(box: Box) -> Box:
    """Without NumPy's integers, which JSON does not take."""
    return Box(*map(int, box))


def _spot(x: int, y: int, box: Box | None, within: Box) -> Json | None:
    if not within.holds(x, y):
        return None
    return {"x": int(x), "y": int(y), "box": plain_box((box or Box.around(x, y)).within(within))}


def _as_level(chances: NDArray[np.float32]) -> NDArray[np.uint8]:
    """Rounded, but never to a certainty that it is not."""
    levels: NDArray[np.uint8] = (np.minimum(chances, 1) * (_CERTAIN - 2) + 1.5).astype(np.uint8)
    levels -= chances == 0
    levels += chances > 1 - 1e-6
    return levels
