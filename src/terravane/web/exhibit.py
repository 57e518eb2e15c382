"""A world on show in a page, and the layers and answers that go with it."""

from functools import cached_property

from terravane.aether.finding.find import find_aether
from terravane.answers.answer import Answer
from terravane.game.biomes import Biome
from terravane.layers.colours import BIOME_COLOURS
from terravane.layers.covers import above_ground, aether_cover
from terravane.layers.layer import Layer, infected_by
from terravane.layers.spoilers import Spoils
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.web.marks import MarkPacker, plain_box
from terravane.web.parcel import Json, Parcel, colour_number
from terravane.web.terrain import Terrain, edit_of, whole_terrain
from terravane.web.words import pack_answer
from terravane.web.world import belongings, instruments
from terravane.world.area import Coordinates
from terravane.world.places import ground_rows
from terravane.world.tiles import Tiles
from terravane.world.world import World

_SEEN_STEP = 4


class Exhibit:
    """Packs what the viewer and the panel take. One lasts as long as its world.

    Without `spoilers`, nothing that it packs holds the underground or the Aether.
    """

    def __init__(self, subject: World | Sketch, *, spoilers: bool = True) -> None:
        self._subject, self._world = subject, terrain_of(subject)
        self._spoilers = spoilers
        self._included = self._world.tiles.box if spoilers else above_ground(subject)
        # The last one only, which the next layer often lies over too.
        self._last_edit: tuple[Tiles, Terrain | None] | None = None

    def world(self) -> Parcel:
        world, parcel = self._world, Parcel()
        parcel.data = {
            "name": world.name,
            "width": world.width,
            "height": world.height,
            "spawn": {"x": world.header["spawn_x"], "y": world.header["spawn_y"]},
            "hasTiles": isinstance(self._subject, World),
            "terrain": whole_terrain(world.tiles, self._included).add_to(parcel),
            "biomes": [
                {"name": biome.label, "colour": colour_number(BIOME_COLOURS[biome])}
                for biome in Biome
            ],
            "spoilers": self._spoilers,
            "underground": above_ground(self._subject).bottom,
            "aether": self._aether_cover(),
            **instruments(world),
            **belongings(world, self._included),
        }
        return parcel

    def layer(self, layer: Layer) -> Parcel:
        """It may lie over an edit of the world, or over any other of its size."""
        parcel, under = Parcel(), terrain_of(layer.world)
        is_own = under.tiles is self._world.tiles
        packer = MarkPacker(
            parcel,
            under.tiles.box,
            self._included,
            biomes=lambda: self._biomes_in(under),
            ground=(lambda: self._ground) if is_own else lambda: ground_rows(under),
        )
        secret = [] if self._spoilers else [m for m in layer.marks if m.spoils is Spoils.AETHER]
        marks = (packer.pack(mark) for mark in layer.marks if mark not in secret)
        side, other = ("before", layer.before) if layer.before else ("after", layer.after)
        focus = layer.focus.within(self._included) if layer.focus and not secret else None
        edit = self._edit(under, parcel)
        other_edit = self._edit(other, parcel) if other else None
        parcel.data = {
            "title": layer.title,
            "focus": plain_box(focus) if focus and not focus.is_empty else None,
            "edit": edit,
            "other": {"side": side, "edit": other_edit} if other and (edit or other_edit) else None,
            "marks": [mark for mark in marks if mark],
        }
        return parcel

    def answer(self, answer: Answer) -> Json:
        return pack_answer(answer, None if self._spoilers else self._included)

    @cached_property
    def _ground(self) -> Coordinates:
        return ground_rows(self._world)

    def _edit(self, other: World, parcel: Parcel) -> Json | None:
        if other.tiles is self._world.tiles:
            return None
        if not (self._last_edit and self._last_edit[0] is other.tiles):
            self._last_edit = other.tiles, edit_of(self._world.tiles, other.tiles, self._included)
        edit = self._last_edit[1]
        return edit.add_to(parcel) if edit else None

    def _biomes_in(self, world: World) -> set[Biome]:
        """Those that show from afar, as on a picture."""
        blocks = world.tiles.palette["block"][world.tiles.count(self._included, _SEEN_STEP) > 0]
        return {biome for biome in Biome if infected_by(biome, blocks).any()}

    def _aether_cover(self) -> Json | None:
        if not self._spoilers or isinstance(self._subject, Sketch):
            return None
        center = find_aether(self._world).center
        return aether_cover(self._world, *center)._asdict() if center else None
