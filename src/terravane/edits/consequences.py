"""What an edit costs the player, from one comparison of the world before and after it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from terravane.aether.finding.find import find_aether
from terravane.biomes.pockets import infected_ids
from terravane.biomes.towns import HomesAndPylons, count_on
from terravane.game.biomes import EVILS, Biome, biome_tables
from terravane.game.datafiles import data_file
from terravane.game.ids import Block, Liquid, Wall, id_table
from terravane.game.units import Layout, percent
from terravane.game.versions import GameVersion
from terravane.notices import Notice, note, warning
from terravane.words import capitalised, counted, listed
from terravane.world.area import Area, Box
from terravane.world.builds import has_house_wall, is_painted
from terravane.world.changes import Changes
from terravane.world.clusters import clusters
from terravane.world.places import region
from terravane.world.records import Pylon, TownNpc
from terravane.world.world import World

WORTH_TELLING = 0.01  # As a share of a biome.

# What each biome is made of while it is pure.
_OWN_BLOCKS = {
    "jungle": ("JungleGrass",),
    "snow": ("SnowBlock", "IceBlock"),
    "desert": ("Sand", "Sandstone", "HardenedSand"),
    "mushroom biome": ("MushroomGrass",),
}
_GONE_WITH_THEIR_GRASS = ("jungle", "mushroom biome")  # Infected snow and desert keep their biome.
_EVIL_TAKES_HOLD = 300  # Blocks of it that count as an evil biome.
_CAVERN = Box(-80, -62, 81, 22)  # Around the middle of the Aether's pool.
_ONE_BUILD = 24  # Tiles.
_MOST_NAMED = 3


class BiomeLoss(NamedTuple):
    name: str
    tiles: int
    share: float  # Of its own, pure blocks.


class BuildTouched(NamedTuple):
    """Blocks that are painted or part of a house, and that lie together."""

    x: int
    y: int
    box: Box
    tiles: int


@dataclass(frozen=True)
class Consequences:
    layout: Layout
    homes_lost: tuple[TownNpc, ...] = ()  # So much evil is now near that their homes usually fail.
    pylons_stopped: tuple[Pylon, ...] = ()
    biomes: tuple[BiomeLoss, ...] = ()
    evil_in_jungle: int = 0  # Blocks of it that were added there. It spreads from them.
    aether_tiles: int = 0  # Changed in the Aether's cavern.
    shimmer_lost: int = 0
    wiped_out: tuple[Biome, ...] = ()  # They had blocks enough to count as a biome.
    builds: tuple[BuildTouched, ...] = ()  # Largest first.

    @property
    def summary(self) -> str:
        """A sentence for the headline; empty if nothing that matters is lost."""
        losses = []
        if homes := len(self.homes_lost):
            losses.append(f"{counted(homes, 'NPC loses', 'NPCs lose')} a home")
        if pylons := len(self.pylons_stopped):
            losses.append(f"{counted(pylons, 'pylon stops', 'pylons stop')} working")
        grave = [loss for loss in self._told_biomes if loss.name in _GONE_WITH_THEIR_GRASS]
        losses += [f"{percent(loss.share)} of the {loss.name} goes" for loss in grave]
        if self._jungle_is_entered:
            losses.append("evil gets into the jungle")
        if self.shimmer_lost:
            losses.append("the Aether loses shimmer")
        losses += [f"the last of the {biome.label} goes" for biome in self.wiped_out]
        return f"{capitalised(listed(losses))}." if losses else ""

    @property
    def notices(self) -> tuple[Notice, ...]:
        return *self._of_towns(), *self._of_biomes(), *self._of_the_aether(), *self._of_builds()

    def to_json(self) -> dict[str, Any]:
        return {
            "homes_lost": [npc.kind for npc in self.homes_lost],
            "pylons_stopped": [pylon.name for pylon in self.pylons_stopped],
            "biomes": [loss._asdict() for loss in self.biomes],
            "evil_in_jungle": self.evil_in_jungle,
            "aether_tiles": self.aether_tiles,
            "shimmer_lost": self.shimmer_lost,
            "wiped_out": self.wiped_out,
            "builds": [build._asdict() | {"box": build.box._asdict()} for build in self.builds],
        }

    @property
    def _told_biomes(self) -> list[BiomeLoss]:
        return [loss for loss in self.biomes if loss.share >= WORTH_TELLING]

    @property
    def _jungle_is_entered(self) -> bool:
        """Before 1.4.4 the V takes no jungle grass, but the spread then does."""
        already_told = any(loss.name == "jungle" for loss in self._told_biomes)
        return self.evil_in_jungle >= _EVIL_TAKES_HOLD and not already_told

    def _of_towns(self) -> Iterator[Notice]:
        if self.homes_lost:
            first, names = self.homes_lost[0], listed(npc.kind for npc in self.homes_lost)
            lose = "each lose" if self.homes_lost[1:] else "loses"
            yield warning(
                f"With so much evil near, the {names} {lose} a home.",
                at=(first.home_x, first.home_y),
            )
        for pylon in self.pylons_stopped:
            yield warning(f"The {pylon.name} stops working.", at=(pylon.x, pylon.y))

    def _of_biomes(self) -> Iterator[Notice]:
        for name, tiles, share in self._told_biomes:
            blocks = f"{counted(tiles, 'block')} ({percent(share)})"
            if name in _GONE_WITH_THEIR_GRASS:
                yield warning(f"The {name} loses {blocks} of its grass.")
            else:
                yield note(f"Of the {name}, {blocks} are infected or gone.")
        if self._jungle_is_entered:
            blocks = counted(self.evil_in_jungle, "block")
            yield warning(f"{blocks} inside the jungle turn evil, and it will spread from there.")
        for biome in self.wiped_out:
            needs = "Souls of Night and its boss need an evil biome"
            if biome is Biome.HALLOW:
                needs = "Souls of Light and the Hallow Pylon need the Hallow"
            yield warning(f"{needs}, and no {biome.label} is left.")

    def _of_the_aether(self) -> Iterator[Notice]:
        if self.shimmer_lost:
            shimmer = counted(self.shimmer_lost, "tile")
            yield warning(f"The Aether loses {shimmer} of shimmer, which does not come back.")
        elif self.aether_tiles:
            tiles = counted(self.aether_tiles, "tile")
            yield note(f"This changes {tiles} in the Aether, but none of its shimmer.")

    def _of_builds(self) -> Iterator[Notice]:
        if self.builds:
            blocks = counted(sum(build.tiles for build in self.builds), "block")
            spots = [f"{self.layout.compass(b.x)}, {self.layout.depth(b.y)}" for b in self.builds]
            others = len(spots[_MOST_NAMED:])
            where = "; ".join(spots[:_MOST_NAMED]) + f"; and {others:,} more" * bool(others)
            yield warning(
                f"This changes {blocks}, painted or part of a house, at {where}.",
                at=self.builds[0][:2],
            )


def compare(before: World, changes: Changes, game: GameVersion) -> Consequences:
    if not changes.count:
        return Consequences(before.layout)
    settled = HomesAndPylons(before, game)
    now, then = count_on(changes.before), count_on(changes.after)
    census = _Census(changes)
    aether_tiles, shimmer_lost = _in_the_aether(before, changes)
    return Consequences(
        before.layout,
        tuple(home.npc for home in settled.homes if settled.is_lost(home, then)),
        tuple(p for p in settled.windows if settled.works(p, now) and not settled.works(p, then)),
        tuple(_biome_losses(before, changes, census)),
        _evil_in_jungle(before, changes),
        aether_tiles,
        shimmer_lost,
        tuple(biome for biome in Biome if _is_wiped_out(biome, census, game)),
        _builds_touched(before, changes),
    )


class _Census:
    """How many blocks of some kinds the whole world has, and how many the edit adds."""

    def __init__(self, changes: Changes) -> None:
        self._ids, self._counts = changes.before.palette["block"], changes.before.count()
        self._gains: Counter[int] = Counter()
        for (old, new), tiles in changes.blocks.items():
            self._gains.update({old: -tiles, new: tiles})

    def had(self, ids: list[int]) -> int:
        return int(self._counts[id_table(ids)[self._ids]].sum())

    def gained(self, ids: list[int]) -> int:
        return sum(self._gains[id_] for id_ in ids)


def _biome_losses(world: World, changes: Changes, census: _Census) -> Iterator[BiomeLoss]:
    for name, keys in _OWN_BLOCKS.items():
        ids = [Block.id(key) for key in keys]
        had, lost = census.had(ids), -census.gained(ids)
        if lost > 0 and name == "desert":  # Beaches and caves have sand too.
            had, left = _counts_in(region(world, name), changes, ids)
            lost = had - left
        if lost > 0:
            yield BiomeLoss(name, lost, lost / had)


def _evil_in_jungle(world: World, changes: Changes) -> int:
    evil = list(infected_ids(*EVILS))
    if not any(new in evil for _, new in changes.blocks):
        return 0
    had, has = _counts_in(region(world, "jungle"), changes, evil)
    return max(has - had, 0)


def _counts_in(area: Area, changes: Changes, ids: list[int]) -> tuple[int, int]:
    """How many such blocks an area has before the edit and after it."""
    wanted = id_table(ids)
    before, after = (
        int(np.count_nonzero(tiles.look_up(wanted[tiles.palette["block"]], area.box) & area.mask))
        for tiles in (changes.before, changes.after)
    )
    return before, after


def _is_wiped_out(biome: Biome, census: _Census, game: GameVersion) -> bool:
    rules = biome_tables(game.era)["biome"]
    ids, needed = rules["ids"][biome.key], rules["threshold"][biome.key]
    return bool(census.had(ids) >= needed > census.had(ids) + census.gained(ids))


def _in_the_aether(world: World, changes: Changes) -> tuple[int, int]:
    """The tiles changed in its cavern, and the shimmer lost. Refilling it counts as neither."""
    center = find_aether(world).center
    if center is None:
        return 0, 0
    cavern = _CAVERN.moved(*center).within(world.tiles.box)
    had, has = (
        int(tiles.count(cavern)[tiles.palette["liquid"] == Liquid.SHIMMER].sum())
        for tiles in (changes.before, changes.after)
    )
    changed = changes.before.grid[cavern.slices] != changes.after.grid[cavern.slices]
    return (0, 0) if has > had else (int(changed.sum()), had - has)


def _builds_touched(world: World, changes: Changes) -> tuple[BuildTouched, ...]:
    """Solid blocks that are painted, or have a house's wall behind or beside them."""
    tiles, palette = changes.before, changes.before.palette
    # The generator's cabins and shrines have such walls too. Those count only where someone lives.
    of_cabins = id_table(map(Wall.id, data_file("aether")["cabin_walls"]))[palette["wall"]]
    xs, ys = tiles.find(has_house_wall(palette) | is_painted(palette))
    built = (is_painted(palette) | ~of_cabins)[tiles.grid[xs, ys]]
    for npc in world.npcs:
        built |= Box.around(npc.home_x, npc.home_y, _ONE_BUILD).holds_each(xs, ys)
    xs, ys = xs[built], ys[built]
    walled = has_house_wall(palette)[tiles.grid[xs, ys]]
    sides = ((-1, 0), (1, 0), (0, -1), (0, 1))
    xs, ys = np.hstack([(xs, ys), *((xs[walled] + dx, ys[walled] + dy) for dx, dy in sides)])

    inside = tiles.box.holds_each(xs, ys)
    xs, ys = xs[inside], ys[inside]
    blocks = changes.after.palette["block"]  # An edit's palette begins with the original's.
    old, new = blocks[tiles.grid[xs, ys]], blocks[changes.after.grid[xs, ys]]
    changed = (old != new) & Block.having("solid")[old]
    xs, ys = np.unique([xs[changed], ys[changed]], axis=1)
    builds = (BuildTouched(*c.middle, c.box, len(c.members)) for c in clusters(xs, ys, _ONE_BUILD))
    return tuple(sorted(builds, key=lambda build: -build.tiles))
