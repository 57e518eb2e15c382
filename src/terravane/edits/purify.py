"""Removing infection, and nothing else."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from terravane.areas.parsing import Areas, parse_area, parse_areas
from terravane.biomes.dryad import Dryad, dryad
from terravane.biomes.growth import settle_growth
from terravane.biomes.pockets import infected_ids, infected_records
from terravane.biomes.swaps import Swaps, purifying_swaps
from terravane.biomes.towns import HomesAndPylons
from terravane.edits.plan import Plan
from terravane.game.biomes import Biome, biome_tables, biomes_named
from terravane.game.ids import AIR, Block
from terravane.game.versions import Era, GameVersion
from terravane.notices import ASK, Level, Notice, Remedy, note
from terravane.words import counted
from terravane.world.area import Area, Box
from terravane.world.tiles import Draft
from terravane.world.world import World


@dataclass(frozen=True, eq=False, kw_only=True)
class PurifyPlan(Plan):
    biomes: tuple[Biome, ...]
    spared: tuple[Area, ...]

    @cached_property
    def dryad(self) -> Dryad:
        """What she says afterwards."""
        return dryad(self.after, game=self.game)

    @property
    def uprooted(self) -> dict[int, int]:
        """Tiles, by block id, of what was not infected but cannot grow on pure ground."""
        infected = infected_ids(*Biome)
        return {
            old: tiles
            for (old, new), tiles in self.changes.blocks.most_common()
            if new == AIR and old not in infected
        }

    @property
    def wiped_out(self) -> tuple[Biome, ...]:
        return self.consequences.wiped_out

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "dryad": self.dryad.percentages,
            "wiped_out": self.wiped_out,
            "uprooted": {Block.name(block): tiles for block, tiles in self.uprooted.items()},
            "spared": [area.name for area in self.spared],
            "warnings": [notice.text for notice in self.notices if notice.level is Level.WARNING],
        }

    def _own_notices(self) -> tuple[Notice, ...]:
        notices = []
        if stopped := tuple(pylon.name for pylon in self.consequences.pylons_stopped):
            notices.append(note("", Remedy("keep every pylon working", spare=stopped)))
        elif self.wiped_out:
            notices.append(note("", Remedy("leave some of it", spare=ASK)))
        if self.uprooted:
            lost = counted(sum(self.uprooted.values()), "tile")
            text = f"Deathweed and its like cannot grow on pure ground: you lose {lost} of them."
            notices.append(note(text))
        return tuple(notices)


def purify(
    world: World, *, area: Areas | None = None, only: str | Iterable[str] = (), spare: Areas = ()
) -> World:
    """A new world without infection. The options are those of `plan_purify`."""
    return plan_purify(world, area=area, only=only, spare=spare).apply()


def plan_purify(
    world: World,
    *,
    area: Areas | None = None,
    only: str | Iterable[str] = (),
    spare: Areas = (),
    game: str | GameVersion | None = None,
) -> PurifyPlan:
    """Purifies everywhere or in an `area`, all infection or `only` some biomes.

    `spare` stays as it is, with the ground that its homes and pylons depend on.
    """
    version, biomes = world.played_in(game), biomes_named(only)
    where = Area.of_box(world.tiles.box) if area is None else parse_area(world, area)
    if spared := parse_areas(world, spare):
        spared = list(map(HomesAndPylons(world, version).with_room_to_live, spared))
        where = where.without(*spared)

    draft = world.tiles.draft()
    above, below = _swaps(biomes, world.format)
    surface = math.ceil(world.layout.surface)
    above.apply(draft, where.within(Box(0, 0, world.width, surface)))
    below.apply(draft, where.within(Box(0, surface, world.width, max(world.height, surface))))
    _settle(draft, where, biomes, GameVersion(world.format))
    return PurifyPlan(
        before=world,
        after=world.with_tiles(draft.finish()),
        game=version,
        suffix="purified",
        biomes=biomes,
        spared=tuple(spared),
    )


def _swaps(biomes: tuple[Biome, ...], format_: int) -> tuple[Swaps, Swaps]:
    """For above the surface and for below it, where grass walls become the jungle's."""
    # The older tables leave out walls that those games have but cannot convert.
    era = max(GameVersion(format_).era, Era.V1_4_4)
    rules = biome_tables(era).purity_walls
    each = [purifying_swaps(biome, era).storable_in(format_) for biome in biomes]
    # The game's own solution leaves a house wall in the caves before 1.4.5, where nothing spawns.
    natural = rules.natural_in_place_of
    above = Swaps(
        {old: new for swaps in each for old, new in swaps.blocks.items()},
        {old: natural.get(new, new) for swaps in each for old, new in swaps.walls.items()},
    )
    deep_walls = {
        old: rules.grass_below_surface for old in rules.infected_grass if old in above.walls
    }
    return above, replace(above, walls={**above.walls, **deep_walls})


def _settle(draft: Draft, where: Area, biomes: tuple[Biome, ...], game: GameVersion) -> None:
    settle_growth(draft, game)
    # What is still infected grows on nothing that changed: it was stale, or hangs in from outside.
    xs, ys = draft.find(infected_records(draft, *biomes), where.box)
    if (inside := where.holds_each(xs, ys)).any():
        draft.set_each(xs[inside], ys[inside], block=AIR)
        settle_growth(draft, game)
