"""A whole world. It never changes: an edit makes a new one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

from terravane.errors import RefusedError
from terravane.game.biomes import Biome
from terravane.game.ids import Block
from terravane.game.misc import misc_tables
from terravane.game.secrets import header_flags, secret_names, secrets_in_header
from terravane.game.units import Layout
from terravane.game.versions import NEWEST_FORMAT, NEWEST_GAME, GameVersion
from terravane.notices import Notice, warning
from terravane.world.mods import shows_mods, sidecar_warning
from terravane.world.records import Chest, EntityKind, Mods, Pylon, Room, Sign, TileEntity, TownNpc
from terravane.world.tiles import Tiles
from terravane.world.unread import Unread, unknown_ids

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
        sizes = misc_tables().world_sizes.items()
        return next((name for name, size in sizes if size == (self.width, self.height)), "custom")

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
        return misc_tables().game_modes.get(mode, "unknown")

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
    output_stem: str | None = None  # For its pictures and pages, if not the file's own.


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
    unread: Unread = Unread()  # noqa: RUF009 (it never changes)
    # Set on the result of a plan that can be looked at but must not be saved. Edits inherit it.
    refusal: Notice | None = None

    def __repr__(self) -> str:
        return f"<World {self.name!r}, {self.width} x {self.height}, format {self.format}>"

    @property
    def pylons(self) -> tuple[Pylon, ...]:
        misc = misc_tables()
        per_style = misc.pylon_frame_width
        corners = [(each.x, each.y) for each in self.entities if each.kind is EntityKind.PYLON]
        if "entities" in self.unread.records:
            records = self.tiles.palette
            is_corner = (records["frame_x"] % per_style == 0) & (records["frame_y"] == 0)
            xs, ys = self.tiles.find(is_corner & (records["block"] == Block.TELEPORTATION_PYLON))
            corners = list(zip(xs.tolist(), ys.tolist(), strict=True))
        return tuple(
            Pylon(misc.pylon_styles.get(tile.frame_x // per_style, "Unknown"), x, y)
            for x, y in corners
            if (tile := self.tiles.at(x, y)).block == Block.TELEPORTATION_PYLON
        )

    @property
    def frozen(self) -> bool:
        """Whether the game's own switch has the spread turned off."""
        return bool(self.powers.get(SPREAD_STOPPED, False))

    @property
    def format_problem(self) -> str | None:
        """What is new in a world of a newer game, and what answers may miss for that."""
        if self.format > NEWEST_FORMAT:
            cause = f"This world's format, {self.format}, is newer than Terraria {NEWEST_GAME}'s."
        elif self.played_in().rules_assumed and any(unknown_ids(self.tiles)):
            cause = f"This world holds more than is known of Terraria {self.played_in()}."
        else:
            return None
        return f"{cause} {self.unread.describe(self.tiles)}"

    @cached_property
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
        newer = self.format_problem
        return tuple(filter(None, (warning(newer) if newer else None, self.sidecar_problem)))

    def require_no_refusal(self) -> None:
        if self.refusal:
            raise RefusedError(self.refusal.text, *self.refusal.remedies, at=self.refusal.at)

    def flag(self, name: str) -> bool:
        """Where a newer format hides a secret's flag, the seed's text stands in for it."""
        if name in self.unread.hidden_fields:
            return name in header_flags(secrets_in_header(self.header, self.made_in))
        return super().flag(name)

    def stores(self, field: str) -> bool:
        """Whether its file has this header field, even if a newer format hides the value."""
        return field in self.header or field in self.unread.hidden_fields

    def with_tiles(self, tiles: Tiles) -> "World":
        is_edit = tiles.stored is not None  # Of the file's tiles, and not a stand-in for them.
        refusal = self.unread.against_editing(self.tiles, tiles) if is_edit else None
        return replace(self, tiles=tiles, refusal=self.refusal or refusal)

    def with_header(self, **fields: Any) -> "World":
        if missing := [name for name in sorted(fields) if not self.stores(name)]:
            raise RefusedError(
                f"A format-{self.format} world has no header field {', '.join(missing)}."
            )
        changed = (name for name, value in fields.items() if value != self.header.get(name))
        refusal = self.refusal or self.unread.against_changing(changed)
        return replace(self, header=MappingProxyType({**self.header, **fields}), refusal=refusal)

    def require_known_cells(self) -> None:
        """Stops an edit that digs or builds where a mod's block could be mistaken for air."""
        if problem := self.sidecar_problem:
            text = f"Nothing can be dug or built safely. {problem.text}"
            raise RefusedError(text, *problem.remedies)
