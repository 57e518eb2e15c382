"""What a world of a newer game holds that we do not know, and the edits that this rules out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from terravane.errors import RefusedError
from terravane.game.ids import NO_WALL, Block, Wall, id_table, tile_set
from terravane.game.misc import TileSet
from terravane.notices import Notice, warning
from terravane.words import listed
from terravane.world.tile import is_solid
from terravane.world.tiles import Tiles

UPDATE = "Look for a newer Terravane."


class _Part(NamedTuple):
    title: str
    loss: str  # What an answer lacks without it.
    carriers: TileSet | None = None  # The blocks without which the game drops its records.


# By attribute of World.
_PARTS = {
    "chests": _Part("chests", "what chests hold", "containers"),
    "signs": _Part("signs", "the words on signs", "signs"),
    "npcs": _Part("NPCs", "towns"),
    "entities": _Part("tile entities", "items on display", "entity_blocks"),
    "held_plates": _Part("pressure plates", "plates that are held down"),
    "rooms": _Part("rooms", "assigned rooms"),
    "powers": _Part("Journey settings", "the switch that stops the spread"),
}


@dataclass(frozen=True)
class Unread:
    """The new parts of a file. They are saved as they were read."""

    new_header_fields: bool = False
    # Known header fields that the new ones leave in doubt, which `World.header` lacks.
    hidden_fields: frozenset[str] = frozenset()
    # Those, and the fields whose value is sure but not their place. None of them can be changed.
    fixed_fields: frozenset[str] = frozenset()
    # Attributes of World that lack some of what the file holds, or all of it.
    records: frozenset[str] = frozenset()
    changed_sections: tuple[str, ...] = ()
    new_sections: int = 0
    new_tile_bits: bool = False

    def describe(self, tiles: Tiles) -> str:
        """What was not read, and what an answer may therefore miss."""
        parts = [part for name, part in _PARTS.items() if name in self.records]
        blocks, walls = (len(ids) for ids in unknown_ids(tiles))
        new = [
            self.new_header_fields and "new fields in its header",
            *(f"a change in its {title}" for title in self.changed_sections),
            self.new_sections and _some(self.new_sections, "section"),
            blocks and _some(blocks, "block"),
            walls and _some(walls, "wall"),
            self.new_tile_bits and "a new property of tiles",
        ]
        if not any(new):
            return "All of it could be read, but the game's rules may have changed."
        losses = [
            any(name.endswith("_seed") for name in self.hidden_fields) and "a secret seed",
            *(part.loss for part in parts),
            blocks and "infection that a new block starts or carries",
        ]
        missed = f" Answers may miss {_listed(losses)}." if any(losses) else ""
        return (
            f"Not understood, and kept as found: {_listed(new)}.{missed} "
            "The game's rules may have changed too."
        )

    def against_changing(self, fields: Iterable[str]) -> Notice | None:
        """Why these header fields cannot be saved with other values, if they cannot."""
        if not (fixed := sorted(self.fixed_fields.intersection(fields))):
            return None
        return warning(
            f"This world's header has new fields, so it is not certain where {listed(fixed)} "
            f"is stored, which this would change. {UPDATE}"
        )

    def require_records(self, names: Iterable[str]) -> None:
        if titles := [_PARTS[name].title for name in names if name in self.records]:
            raise RefusedError(
                f"This depends on the world's {_listed(titles)}, which its newer format stores in "
                f"a new way. {UPDATE}"
            )

    def against_editing(self, before: Tiles, after: Tiles) -> Notice | None:
        """Refuses to remove an object whose record was not read, or what holds it up."""
        for name in sorted(self.records):
            if not (carriers := _PARTS[name].carriers):
                continue
            xs, ys = before.find(id_table(tile_set(carriers))[before.palette["block"]])
            old, new = before.at_each(xs, ys), after.at_each(xs, ys)
            harmed = (old["block"] != new["block"]) | (old["wall"] > NO_WALL) & (
                new["wall"] == NO_WALL
            )
            for dx, dy in ((0, 1), (0, -1), (1, 0), (-1, 0)):
                held, holds = (is_solid(t.at_each(xs + dx, ys + dy)) for t in (before, after))
                harmed |= held & ~holds
            if harmed.any():
                return warning(
                    f"This would disturb the {Block.name(int(old['block'][harmed][0]))} at tile "
                    f"{xs[harmed][0]}, {ys[harmed][0]}. The world's newer format stores its "
                    f"{_PARTS[name].title} in a new way, so what that holds is not known. {UPDATE}"
                )
        return None


def unknown_ids(tiles: Tiles) -> tuple[list[int], list[int]]:
    """The blocks and the walls in the palette that no game version known to us has."""
    blocks, walls = (
        np.unique(ids[catalog.unknown[ids]]).tolist()
        for catalog, ids in ((Block, tiles.palette["block"]), (Wall, tiles.palette["wall"]))
    )
    return blocks, walls


def _some(count: int, thing: str) -> str:
    return f"a new {thing}" if count == 1 else f"{count} new {thing}s"


def _listed(phrases: Iterable[object]) -> str:
    """Those that apply."""
    return listed(str(phrase) for phrase in phrases if phrase)
