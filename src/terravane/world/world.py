"""A whole world. It never changes: an edit makes a new one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from terravane.errors import RefusedError
from terravane.game.biomes import Biome
from terravane.game.datafiles import data_file
from terravane.game.ids import Block
from terravane.game.secrets import secret_names, secrets_in_header
from terravane.game.units import Layout
from terravane.game.versions import GameVersion
from terravane.notices import Notice
from terravane.world.mods import shows_mods, sidecar_warning
from terravane.world.records import Chest, EntityKind, Mods, Pylon, Room, Sign, TileEntity, TownNpc
from terravane.world.tiles import Tiles

SPREAD_STOPPED = 13  # The key in `World.powers` of the switch that stops biome spread.


@dataclass(frozen=True, eq=False)
class Summary:
    """All that the start of a file tells about its world."""

    format: int
    # Every field that this format stores, under the names in `wld/header.py`.
    header: Mapping[str, Any] = field(repr=False)

    @property
    def name(self) -> str:
        return str(self.header["name"])

    @property
    def seed(self) -> str | None:
        """None in formats from before seeds."""
        return str(self.header["seed"]) if "seed" in self.header else None

    @property
    def width(self) -> int:
        return int(self.header["width"])

    @property
    def height(self) -> int:
        return int(self.header["height"])

    @property
    def size_name(self) -> str:
        """One of "small", "medium", "large" or "custom"."""
        sizes = data_file("misc")["world_sizes"].items()
        return next((name for name, size in sizes if size == [self.width, self.height]), "custom")

    @property
    def layout(self) -> Layout:
        return Layout(
            self.width, self.height, self.header["world_surface"], self.header["rock_layer"]
        )

    @property
    def evil(self) -> Biome:
        return Biome.CRIMSON if self.header["crimson"] else Biome.CORRUPTION

    @property
    def hardmode(self) -> bool:
        return self.flag("hardmode")

    @property
    def difficulty(self) -> str:
        """Such as "Classic"."""
        mode = self.header.get("game_mode", int(self.flag("expert")))
        return str(data_file("misc")["game_modes"].get(str(mode), "unknown"))

    @property
    def secrets(self) -> list[str]:
        """The names of the secret seeds and phrases that it was made with."""
        return secret_names(secrets_in_header(self.header, self.made_in))

    @property
    def dungeon_on_left(self) -> bool:
        return bool(self.header["dungeon_x"] < self.width // 2)

    @property
    def made_in(self) -> GameVersion | None:
        """The version that generated the world; None if that was before 1.3.4."""
        number = self.header.get("generator_version", 0) >> 32
        return GameVersion(number) if number else None

    def flag(self, name: str) -> bool:
        """A header flag such as `drunk` or `remix`; False where the format is too old for it."""
        return bool(self.header.get(name, False))

    def played_in(self, game: str | GameVersion | None = None) -> GameVersion:
        """The version whose rules apply: `game`, or else the one that last saved the world."""
        return GameVersion(self.format) if game is None else GameVersion.parse(game)


@dataclass(eq=False)
class Origin:
    """The file that a world came from, and what this program last saw in it."""

    path: Path
    contents: bytes
    in_mods_folder: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class World(Summary):
    tiles: Tiles
    chests: tuple[Chest, ...] = ()
    signs: tuple[Sign, ...] = ()
    npcs: tuple[TownNpc, ...] = ()
    entities: tuple[TileEntity, ...] = ()
    held_plates: tuple[tuple[int, int], ...] = ()
    rooms: tuple[Room, ...] = ()
    # Journey mode's world settings, by number; empty where the format has none.
    powers: Mapping[int, bool | float] = field(default_factory=dict)
    mods: Mods | None = None
    origin: Origin | None = None
    # What `wld/` keeps in order to write back every byte that no edit changed.
    stored: Any = None
    # Set on the result of a plan that can be looked at but must not be saved. Edits inherit it.
    refusal: Notice | None = None

    def __repr__(self) -> str:
        return f"<World {self.name!r}, {self.width} x {self.height}, format {self.format}>"

    @property
    def pylons(self) -> tuple[Pylon, ...]:
        misc = data_file("misc")
        pylons = []
        for entity in self.entities:
            if entity.kind is not EntityKind.PYLON:
                continue
            tile = self.tiles.at(entity.x, entity.y)
            if tile.block == Block.TELEPORTATION_PYLON:
                style = str(tile.frame_x // misc["pylon"]["frame_x_per_style"])
                pylons.append(Pylon(misc["pylon_styles"].get(style, "Unknown"), entity.x, entity.y))
        return tuple(pylons)

    @property
    def frozen(self) -> bool:
        """Whether the game's own switch has the spread turned off."""
        return bool(self.powers.get(SPREAD_STOPPED, False))

    @property
    def is_modded(self) -> bool:
        """Whether it has a .twld, lies in a tModLoader folder, or shows traces of a mod."""
        in_mods_folder = self.origin is not None and self.origin.in_mods_folder
        return self.mods is not None or in_mods_folder or shows_mods(self.tiles, self.chests)

    @property
    def sidecar_problem(self) -> Notice | None:
        """Why a modded world's modded blocks look like air, if they do."""
        return sidecar_warning(self.mods) if self.is_modded else None

    @property
    def notices(self) -> tuple[Notice, ...]:
        """What any answer about this world, and any edit of it, must come with."""
        return (problem,) if (problem := self.sidecar_problem) else ()

    def require_no_refusal(self) -> None:
        if self.refusal:
            raise RefusedError(self.refusal.text, *self.refusal.remedies, at=self.refusal.at)

    def with_tiles(self, tiles: Tiles) -> "World":
        return replace(self, tiles=tiles)

    def with_header(self, **fields: Any) -> "World":
        if missing := fields.keys() - self.header.keys():
            raise RefusedError(
                f"A format-{self.format} world has no header field {', '.join(sorted(missing))}."
            )
        return replace(self, header=MappingProxyType({**self.header, **fields}))

    def require_known_cells(self) -> None:
        """Stops an edit that digs or builds where a mod's block could be mistaken for air."""
        if problem := self.sidecar_problem:
            text = f"Nothing can be dug or built safely. {problem.text}"
            raise RefusedError(text, *problem.remedies)
