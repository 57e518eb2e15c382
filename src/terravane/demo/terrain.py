"""The demo world's earth, caves and biomes."""

import numpy as np

from terravane.demo.canvas import LAVA, WATER, Canvas, columns_of, rows_of
from terravane.demo.geography import (
    CORRUPTION,
    DESERT,
    HEIGHT,
    JUNGLE,
    LAVA_LINE,
    ROCK,
    SEA_LEVEL,
    SNOW,
    SURFACE,
    UNDERWORLD,
    WIDTH,
    depths,
    ground,
)
from terravane.demo.noise import blob, clouds, patches, rolls, wobble
from terravane.game.ids import AIR, NO_WALL, Block, Wall
from terravane.world.area import Box, Mask, dilate
from terravane.world.flood import flood

_CRUST = Box(0, 180, WIDTH, ROCK + 30)
_CAVERNS = Box(0, ROCK + 30, WIDTH, UNDERWORLD)
_BEACH = 400
_TOPSOIL = 14  # No cave comes nearer to the sky.
_POOL_TRIES = 7000
_POOL_REACH = 30

# Each as (block, first row, last row, size of a vein, share of those rows).
_VEINS = (
    (Block.CLAY_BLOCK, 180, ROCK, 12, 0.04),
    (Block.SILT, ROCK, UNDERWORLD, 9, 0.012),
    (Block.COPPER, 240, 640, 6, 0.010),
    (Block.IRON, 300, 800, 6, 0.008),
    (Block.SILVER, ROCK, 900, 6, 0.005),
    (Block.GOLD, 600, UNDERWORLD, 6, 0.005),
)
# Each as (its box, block, wall).
_GROTTOES = (
    (Box(1640, 610, 1790, 690), Block.MARBLE, Wall.MARBLE_UNSAFE),
    (Box(330, 850, 470, 915), Block.MARBLE, Wall.MARBLE_UNSAFE),
    (Box(2180, 500, 2310, 560), Block.MARBLE, Wall.MARBLE_UNSAFE),
    (Box(1900, 760, 2030, 880), Block.GRANITE, Wall.GRANITE_UNSAFE),
    (Box(1180, 850, 1300, 960), Block.GRANITE, Wall.GRANITE_UNSAFE),
    (Box(3830, 820, 3950, 930), Block.GRANITE, Wall.GRANITE_UNSAFE),
)
_MUSHROOM_FIELDS = (Box(1450, 760, 1630, 870), Box(2130, 640, 2300, 740))
# Each as (column, how far it leans in a hundred rows).
CHASMS = ((1575, 9), (1632, -6), (1690, 4), (1746, -10), (1803, -4))
CHASM_FLOOR = 392


def lay_terrain(canvas: Canvas) -> None:
    _earth(canvas)
    _caves(canvas)
    _snow(canvas)
    _jungle(canvas)
    _grottoes(canvas)
    _desert(canvas)
    _oceans(canvas)
    _underworld(canvas)
    _pools(canvas)
    _corruption(canvas)
    _shore_up(canvas)


def turf(canvas: Canvas, box: Box, soil: int, grass: int, where: Mask | bool = True) -> None:
    """Grows grass on the soil that touches open air."""
    canvas.paint(box, dilate(canvas.holds(box, AIR), 1) & canvas.holds(box, soil) & where, grass)


def _earth(canvas: Canvas) -> None:
    depth = depths(_CRUST)
    canvas.paint(_CRUST, depth >= 0, Block.DIRT)
    canvas.paint(_CRUST, (depth > 2) & (rows_of(_CRUST) <= SURFACE), wall=Wall.DIRT_UNSAFE)
    stoniness = np.clip((rows_of(_CRUST) - 280) / 240, 0.1, 0.86)
    canvas.paint(_CRUST, patches("stone", _CRUST, 9, stoniness) & (depth > 4), Block.STONE)
    canvas.paint(_CAVERNS, block=Block.STONE)
    canvas.paint(_CAVERNS, patches("dirt", _CAVERNS, 6, 0.13), Block.DIRT)
    for block, top, bottom, size, share in _VEINS:
        box = Box(0, top, WIDTH, bottom)
        veins = patches(Block.name(block), box, size, share)
        canvas.paint(box, veins & (depths(box) > 5), block)


def _caves(canvas: Canvas) -> None:
    box = Box(0, _CRUST.top, WIDTH, UNDERWORLD)
    hollowness = np.clip((rows_of(box) - 290) / 700, 0.02, 0.23)
    caves = patches("caves", box, 18, hollowness)
    # A contour line of smooth noise winds like a tunnel.
    tunnels = clouds("tunnels", box, 54) - np.uint8(118) < 7
    caves |= tunnels & patches("open tunnels", box, 54, hollowness * 2)
    canvas.paint(box, caves & (depths(box) > _TOPSOIL), AIR)


def _between(name: str, box: Box, inset: int, flare: int) -> Mask:
    """The ground between two frayed sides, `inset` at the top and `flare` wider at the bottom."""
    margin = inset - flare * np.arange(box.height) // box.height
    left = box.left + margin + wobble(f"{name} west", box.height, 70, 14)
    right = box.right - margin + wobble(f"{name} east", box.height, 70, 14)
    fray = clouds(name, box, 6).astype(np.int16) // 4 - 31
    floor = box.bottom - 40 + wobble(f"{name} floor", box.width, 90, 16).astype(np.int16)
    columns = columns_of(box) + fray
    inside: Mask = (columns >= left.astype(np.int16)) & (columns < right.astype(np.int16))
    return inside & (rows_of(box) + fray < floor[:, None]) & (depths(box) >= 0)


def _snow(canvas: Canvas) -> None:
    cold = _between("snow", SNOW, 130, 100)
    frozen = {
        Block.DIRT: Block.SNOW_BLOCK,
        Block.CLAY_BLOCK: Block.SNOW_BLOCK,
        Block.STONE: Block.ICE_BLOCK,
        Block.SILT: Block.SLUSH,
    }
    canvas.swap(SNOW, cold, frozen)
    canvas.paint(SNOW, cold & canvas.has_wall(SNOW), wall=Wall.SNOW_WALL_UNSAFE)


def _jungle(canvas: Canvas) -> None:
    humid = _between("jungle", JUNGLE, 50, -70)
    canvas.swap(JUNGLE, humid, dict.fromkeys((Block.DIRT, Block.CLAY_BLOCK), Block.MUD))
    canvas.swap(JUNGLE, humid & patches("mud", JUNGLE, 9, 0.9), {Block.STONE: Block.MUD})
    deep = humid & (depths(JUNGLE) > _TOPSOIL)
    canvas.paint(JUNGLE, deep & patches("hollows", JUNGLE, 12, 0.17), AIR)
    canvas.paint(JUNGLE, humid & canvas.has_wall(JUNGLE), wall=Wall.MUD_UNSAFE)
    canvas.paint(JUNGLE, deep & patches("leaves", JUNGLE, 54, 0.55), wall=Wall.JUNGLE_UNSAFE)
    turf(canvas, JUNGLE, Block.MUD, Block.JUNGLE_GRASS)


def _grottoes(canvas: Canvas) -> None:
    for box, block, wall in _GROTTOES:
        inside = blob("grotto", box, 90, 18)
        canvas.paint(box, inside, block, wall)
        canvas.paint(box, inside & patches("galleries", box, 18, 0.35, squash=2), AIR)
    for box in _MUSHROOM_FIELDS:
        inside = blob("mushrooms", box, 90, 18)
        canvas.paint(box, inside, Block.MUD)
        canvas.paint(box, inside & patches("glades", box, 18, 0.45, squash=2), AIR)
        turf(canvas, box, Block.MUD, Block.MUSHROOM_GRASS)


def _desert(canvas: Canvas) -> None:
    depth = depths(DESERT)
    across = abs(columns_of(DESERT) - DESERT.center[0])
    dunes = (across < DESERT.width // 2 - 26 + depth // 12) & (rows_of(DESERT) < 520)
    sandy = (blob("desert", DESERT, 14, 6) | dunes) & (depth >= 0)
    canvas.paint(DESERT, sandy, Block.SAND, NO_WALL)
    hive = sandy & ~dilate(~sandy, 12) & (depth > 30 + across.astype(np.int32) ** 2 // 260)
    hive[:12] = hive[-12:] = False
    canvas.paint(DESERT, dilate(hive, 3) | (sandy & (depth > 190)), Block.HARDENED_SAND)
    canvas.paint(DESERT, hive, wall=Wall.SANDSTONE)
    burrows = hive & patches("burrows", DESERT, 18, 0.36, squash=2)
    canvas.paint(DESERT, hive & patches("fossils", DESERT, 6, 0.02), Block.DESERT_FOSSIL)
    canvas.paint(DESERT, dilate(burrows, 1), Block.SANDSTONE)
    canvas.paint(DESERT, burrows, AIR)


def _oceans(canvas: Canvas) -> None:
    for left in (0, WIDTH - _BEACH):
        box = Box(left, _CRUST.top, left + _BEACH, _CRUST.bottom)
        depth = depths(box)
        from_edge = np.minimum(columns_of(box), WIDTH - columns_of(box))
        thickness = np.minimum((_BEACH - from_edge) // 3, 42)
        canvas.paint(box, (depth >= 0) & (depth < thickness + 5), Block.DIRT)
        canvas.paint(box, (depth >= 0) & (depth < thickness), Block.SAND, NO_WALL)
        canvas.paint(box, (depth < 0) & (rows_of(box) >= SEA_LEVEL), WATER)


def _underworld(canvas: Canvas) -> None:
    box = Box(0, UNDERWORLD, WIDTH, HEIGHT)
    rows = rows_of(box)
    roof = UNDERWORLD + 18 + wobble("roof", WIDTH, 30, 12) + wobble("drips", WIDTH, 5, 4)
    floor = UNDERWORLD + 76 + wobble("floor", WIDTH, 60, 18) + wobble("cinders", WIDTH, 9, 4)
    canvas.paint(box, block=Block.ASH)
    canvas.paint(box, patches("hellstone", box, 6, 0.05) & (rows > box.top + 85), Block.HELLSTONE)
    cavern = (rows > roof.astype(np.int16)[:, None]) & (rows < floor.astype(np.int16)[:, None])
    canvas.paint(box, cavern, AIR)
    molten = cavern | patches("lava", box, 18, 0.24)
    canvas.paint(box, molten & (rows > box.top + 78) & (rows < HEIGHT - 6), LAVA)
    seam = Box(0, UNDERWORLD - 24, WIDTH, UNDERWORLD)
    canvas.paint(seam, patches("seam", seam, 9, np.arange(seam.height) / seam.height), Block.ASH)


def _pools(canvas: Canvas) -> None:
    """Fills hollows up to a level, wherever the liquid would stay."""
    tries = np.arange(_POOL_TRIES)
    xs = _POOL_REACH + rolls("pool x", tries, WIDTH - 2 * _POOL_REACH)
    ys = SURFACE + rolls("pool y", tries, UNDERWORLD - _POOL_REACH - SURFACE)
    air = canvas.holds(canvas.box, AIR)
    for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
        if not air[x, y] or DESERT.holds(x, y) or 0 <= LAVA_LINE - y < _POOL_REACH:
            continue
        box = Box(x - _POOL_REACH, y, x + _POOL_REACH, y + _POOL_REACH)
        pool = np.zeros(box.shape, np.bool_)
        pool[flood(air[box.slices].copy(), _POOL_REACH, 0)] = True
        if not (pool[0].any() or pool[-1].any() or pool[:, -1].any()):
            canvas.paint(box, pool, LAVA if y > LAVA_LINE else WATER)


def _corruption(canvas: Canvas) -> None:
    box = CORRUPTION
    columns, rows, depth = columns_of(box), rows_of(box), depths(box)
    gallery_row = CHASM_FLOOR - 22 + wobble("gallery", box.width, 30, 5)[:, None]
    open_ = (abs(rows - gallery_row) < 6) & (abs(columns - box.center[0]) < box.width // 2 - 30)
    for x, lean in CHASMS:
        middle = x + lean * (rows - ground()[x]) // 100 + wobble(f"chasm {x}", box.height, 24, 3)
        reach = np.minimum(5 + wobble(f"width {x}", box.height, 9, 2), (CHASM_FLOOR - rows) // 2)
        open_ |= (abs(columns - middle) < reach) & (depth >= 0)
    shell = dilate(open_, 11) | (dilate(open_, 24) & patches("shell", box, 9, 0.55))
    canvas.paint(box, shell & (depth >= 0) & (dilate(open_, 7) | (depth > 9)), Block.EBONSTONE)
    canvas.paint(box, shell & (depth > 9), wall=Wall.EBONSTONE_UNSAFE)
    canvas.paint(box, open_ & (depth > 2), wall=Wall.EBONSTONE_UNSAFE)
    canvas.paint(box, open_, AIR)
    canvas.swap(box, rows < SURFACE, {Block.STONE: Block.EBONSTONE})
    turf(canvas, box, Block.DIRT, Block.CORRUPT_GRASS, rows < SURFACE)


def _shore_up(canvas: Canvas) -> None:
    """Hardens the loose blocks that would fall into a cave."""
    box = Box(0, _CRUST.top, WIDTH, UNDERWORLD)
    overhanging = canvas.holds(box.moved(0, 1), AIR, WATER, LAVA)
    firm = {Block.SAND: Block.HARDENED_SAND, Block.SILT: Block.STONE, Block.SLUSH: Block.ICE_BLOCK}
    canvas.swap(box, overhanging, firm)
