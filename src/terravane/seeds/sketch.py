"""As much of a world as its seed alone tells."""

from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, NoReturn

import numpy as np
from numpy.typing import NDArray

from terravane.errors import InputError, RefusedError
from terravane.game.biomes import Biome
from terravane.game.ids import Block
from terravane.game.secrets import header_flags, secret_names
from terravane.game.units import Layout
from terravane.game.versions import LAST_1_4_4, NEWEST_GAME, Era, GameVersion
from terravane.notices import ASK, Remedy
from terravane.seeds.guesses import Guesses, edges_as_seen, jungle_guesses
from terravane.seeds.land import Land
from terravane.seeds.reading import parse_seed
from terravane.seeds.seed import Generation, Seed
from terravane.wld.blank import new_header, new_world
from terravane.world.tile import RECORD, Tile
from terravane.world.tiles import Tiles
from terravane.world.world import Summary, World

_GROUND_ABOVE_SURFACE = 70  # Rows, in a sketch that has only typical levels.
_TYPICAL_DUNGEON_SHARE = 0.15
_JUNGLE_SHARES = 0.03, 0.4  # Of the world's width. Far outside what the game makes is a slip.


@dataclass(frozen=True, eq=False)
class Sketch(Summary):
    """A world's header, as far as its seed tells it. It has no tiles, and is not a `World`."""

    generation: Generation
    version_given: bool  # Else the version that created it is a guess.
    seen_jungle: tuple[int, int] | None = None  # The columns `[west, east)`, as a player read them.

    @cached_property
    def backdrop(self) -> World:
        """Bare ground to measure from and to draw on: no caves, oceans, biomes or buildings."""
        tiles = _bare_ground(_outline(self.generation), self.height)
        return new_world(tiles, format=self.format, **self.header)

    @cached_property
    def land(self) -> Land | None:
        """None before 1.4.4 and with any secret seed, for which its rules are not known."""
        number, replay = self.generation.number, self.generation.replay
        if number is None or replay is None or self.generation.secrets:
            return None
        return Land(number, replay, self.pasted.evil, self.seen_jungle)

    @cached_property
    def biomes(self) -> list[Guesses]:
        """Those of the jungle, the snow and the desert that can be placed."""
        if self.land or not self.seen_jungle:
            return self.land.biomes if self.land else []
        ground = _outline(self.generation)[:, 0].astype(np.int32)
        return [jungle_guesses(edges_as_seen(self.seen_jungle), self.layout.underworld, ground)]

    def with_jungle(self, west: int, east: int) -> "Sketch":
        """With the first and last columns of the jungle's grass, as seen on the surface."""
        edges = f"{self.layout.compass(west)} to {self.layout.compass(east)}"
        if not self.width * _JUNGLE_SHARES[0] <= east - west <= self.width * _JUNGLE_SHARES[1]:
            raise InputError(
                f"The jungle of a {self.pasted.size} world cannot run from {edges}. "
                "Read the Compass where its grass begins, and again where it ends."
            )
        if self.land and (west + east < self.width) == self.dungeon_on_left:
            raise InputError(
                f"In Terraria {self.generation.made_in_or_alike} this seed has its jungle on the "
                f"other side, not from {edges}. Check the seed and the world's size.",
                Remedy("name the version that created the world", made_in=ASK),
            )
        return replace(self, seen_jungle=(west, east + 1))

    @property
    def pasted(self) -> Seed:
        return self.generation.seed

    @property
    def dungeon_known(self) -> bool:
        """If not, the ground is flat, the layers are typical and the dungeon's side is made up."""
        return self.generation.replay is not None

    @property
    def evil_known(self) -> bool:
        """False for a bare seed, whose sketch says Corruption."""
        return self.pasted.evil is not None

    @cached_property
    def secrets(self) -> list[str]:
        return secret_names(self.generation.secrets)

    def played_in(self, game: str | GameVersion | None = None) -> GameVersion:
        """`game`, or else the newest of those that created it and that copy seeds in its form."""
        if game is not None:
            return GameVersion.parse(game)
        made_in = self.generation.made_in
        return max(made_in, {4: LAST_1_4_4, 5: NEWEST_GAME}.get(self.pasted.parts, made_in))

    def for_game(self, game: str | GameVersion | None) -> "Sketch":
        """No game opens a world from a newer one, so naming an old game corrects the guess."""
        played, made_in = self.played_in(game), self.generation.made_in
        if played >= made_in or (self.version_given and played.era is made_in.era):
            return self
        if self.version_given or (self.pasted.needs_1_4_5 and played.era < Era.V1_4_5):
            raise InputError(
                f"Terraria {played.short_name} cannot open this world, which a newer game created.",
                Remedy("go by the newer game", game=None),
            )
        return sketch_world(self.pasted, made_in=played)

    if not TYPE_CHECKING:  # To mypy, a sketch simply lacks what a world has.

        def __getattr__(self, name: str) -> NoReturn:
            """Whatever needs a world's contents stops here, whichever way it came."""
            if name in World.__dataclass_fields__ or name in vars(World):
                raise RefusedError(
                    "A seed does not tell a world's blocks, and this needs them. "
                    "Give the world's file."
                )
            raise AttributeError(name)


def sketch_world(
    seed: str | int | Seed,
    size: str | None = None,
    made_in: str | GameVersion | None = None,
    *,
    literal: bool = False,
) -> Sketch:
    """What a pasted seed tells of its world.

    `made_in` is the version that created it: by default 1.4.4 for the four-part form, and
    otherwise the newest. `sketch.pasted.versions()` lists those that may have.
    """
    seed = seed if isinstance(seed, Seed) else parse_seed(seed, size, literal=literal)
    generation = seed.generation(seed.versions(made_in)[0])
    replay, layout, format_ = generation.replay, generation.layout, generation.made_in.format
    outline = _outline(generation)
    dungeon_x = replay.dungeon_entrance if replay else int(layout.width * _TYPICAL_DUNGEON_SHARE)

    header = {
        "name": f"Seed {seed}",
        "seed": generation.text,
        "world_id": replay.world_id if replay else 0,
        "game_mode": seed.game_mode,
        "crimson": seed.evil is Biome.CRIMSON,
        "world_surface": float(layout.surface),
        "rock_layer": float(layout.rock),
        "spawn_y": int(outline[layout.width // 2, 0]),
        "dungeon_x": dungeon_x,
        "dungeon_y": int(outline[dungeon_x, 0]),
        **dict.fromkeys(header_flags(generation.secrets), True),
    }
    fresh = new_header(layout.width, layout.height, format_)
    stored = fresh | {name: header[name] for name in header.keys() & fresh}
    return Sketch(format_, MappingProxyType(stored), generation, made_in is not None)


def terrain_of(world: World | Sketch) -> World:
    """What there is to measure from and to draw on."""
    return world.backdrop if isinstance(world, Sketch) else world


def levelled(world: World | Sketch) -> World:
    """The world with level ground in place of its tiles: a backdrop that gives nothing away."""
    return terrain_of(world).with_tiles(_bare_ground(_level_outline(world.layout), world.height))


def _outline(generation: Generation) -> NDArray[np.int16]:
    return generation.replay.outline if generation.replay else _level_outline(generation.layout)


def _level_outline(layout: Layout) -> NDArray[np.int16]:
    rows = np.clip(sorted([layout.surface - _GROUND_ABOVE_SURFACE, layout.rock]), 0, layout.height)
    return np.tile(rows.astype(np.int16), (layout.width, 1))


def _bare_ground(outline: NDArray[np.int16], height: int) -> Tiles:
    palette = np.array([Tile(), Tile(Block.DIRT), Tile(Block.STONE)], RECORD)
    lengths = np.diff(outline, prepend=0, append=height)
    runs = np.tile(np.arange(len(palette), dtype=np.uint16), len(outline))
    return Tiles(runs.repeat(lengths.ravel()).reshape(-1, height), palette)
