"""The generator's last touches beyond the shell: its drain, and Celebrationmk10's extra pools.

The game stops at nothing here. These take only whole bodies of liquid, far from anything claimed.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from terravane.aether.building.survey import Surveyor
from terravane.aether.building.worksite import Worksite
from terravane.aether.finding.pools import holds_other_liquid
from terravane.aether.finding.shell import distances, is_stone
from terravane.aether.finding.sites import Site
from terravane.game.aether_tables import block_groups
from terravane.game.ids import AIR, Block, Liquid, Wall, id_table, tile_set
from terravane.game.versions import Era
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.flood import regions
from terravane.world.tile import FULL
from terravane.world.tiles import Draft

_DRAIN_REACH, _DRAIN_BELOW, _SCRUB_REACH = 150, 75, 120
_PARTY_REACH, _PARTY_BELOW, _PARTY_ABOVE_BOTTOM = 170, 40, 430
_LARGEST_PARTY_POOL = 3499
_OVERHANG = 150  # How far a body of liquid is followed out of the area that it reaches into.


def drain_surroundings(surveyor: Surveyor, draft: Draft, site: Site, era: Era) -> None:
    """Empties the lakes near the site, and clears away evil ore, moss, webs and crusts."""
    work = Worksite(surveyor, draft, Box.around(site.x, site.y, _DRAIN_REACH + _OVERHANG))
    distance = distances(work.box, site.x, site.y, 1.0)
    near = distance < _DRAIN_REACH
    near[:, site.y + _DRAIN_BELOW + 1 - work.box.top :] = False
    wet = work.plane(holds_other_liquid(draft.palette))
    drained = _mask_of(_free_bodies(work, wet, near), near)
    work.set(drained, liquid=0)

    block = work.plane(draft.palette["block"])
    scrubbed = (distance < _SCRUB_REACH) & ~work.kept
    infected = id_table([Block.EBONSTONE, Block.CRIMSTONE, Block.PEARLSTONE])[block]
    mossy = work.plane(is_stone(draft.palette)) & ~infected
    evil_ore = id_table([Block.DEMONITE, Block.CRIMTANE])[block]
    work.set(scrubbed & (mossy | evil_ore), block=Block.STONE)
    crust = scrubbed & block_groups("crusts")[block]
    if era >= Era.V1_4_5:
        crust |= near & ~work.kept & (block == Block.BREAKABLE_ICE)
    waterweed = drained & block_groups("stems")[block]
    work.set(crust & ~dilate(wet & ~drained, 1) | waterweed, block=AIR)
    work.tidy()


def make_party_pools(surveyor: Surveyor, draft: Draft, site: Site, era: Era) -> int:
    """Turns the small lakes under the site to shimmer, and returns how many."""
    strip = Box(
        site.x - _PARTY_REACH,
        site.y + _PARTY_BELOW,
        site.x + _PARTY_REACH + 1,
        draft.height - _PARTY_ABOVE_BOTTOM,
    )
    if strip.is_empty:
        return 0
    work = Worksite(surveyor, draft, strip.grown(_OVERHANG))
    in_strip = Area.of_box(strip).mask_over(work.box)
    palette = draft.palette
    block = work.plane(palette["block"])
    starts = holds_other_liquid(palette)
    wet = work.plane(starts)
    if era >= Era.V1_4_5:
        starts &= (palette["liquid"] != Liquid.HONEY) & (palette["wall"] != Wall.HIVE_UNSAFE)
    bodies = _free_bodies(work, wet | (block == Block.OBSIDIAN), in_strip & work.plane(starts))
    small = [body for body in bodies if len(body[0]) <= _LARGEST_PARTY_POOL]
    pools = _mask_of(small, in_strip)

    dissolving = Block.having("cuttable") | id_table([Block.OBSIDIAN, *tile_set("trees")])
    dissolving[Block.POTS] = False
    work.remove(pools & dissolving[block])
    work.set(pools, liquid=Liquid.SHIMMER, liquid_amount=FULL)
    work.tidy()
    drips = in_strip & ~work.kept & block_groups("drips")[work.plane(draft.palette["block"])]
    work.set(drips, block=Block.SHIMMER_DRIP if era >= Era.V1_4_5 else AIR)
    return len(small)


def _free_bodies(
    work: Worksite, liquid: Mask, wanted: Mask
) -> Iterator[tuple[Coordinates, Coordinates]]:
    """The bodies that reach into `wanted`, lie wholly in the worksite and touch nothing kept."""
    taboo = np.ones_like(liquid)
    taboo[1:-1, 1:-1] = work.kept[1:-1, 1:-1]
    return (body for body in regions(liquid) if wanted[body].any() and not taboo[body].any())


def _mask_of(bodies: Iterable[tuple[Coordinates, Coordinates]], like: Mask) -> Mask:
    mask = np.zeros_like(like)
    for body in bodies:
        mask[body] = True
    return mask
