"""What stands in the demo world: the dungeon, the temple, hives, islands and ruins."""

from itertools import pairwise

import numpy as np

from terravane.demo.canvas import HONEY, WATER, Canvas, columns_of, rows_of
from terravane.demo.geography import DUNGEON_X, UNDERWORLD, WIDTH, ground
from terravane.demo.noise import blob, rolls
from terravane.game.ids import AIR, Block, Wall
from terravane.world.area import Box, dilate

# The dungeon's corridors, as the corners that they turn. Every corner underground is a hall.
_CORRIDORS = (
    ((DUNGEON_X, 252), (590, 290), (548, 330), (586, 372), (552, 420), (560, 470), (450, 480)),
    ((450, 480), (430, 570), (350, 590), (360, 690), (470, 700), (490, 620), (580, 600)),
    ((560, 470), (650, 500), (640, 580), (580, 600), (610, 700), (560, 780), (460, 790)),
)
DUNGEON_HALLS = tuple(
    Box(x - 15, y - 12, x + 15, y + 8)
    for x, y in sorted({corner for corridor in _CORRIDORS for corner in corridor})
    if y > 450
)
ISLANDS = (Box(930, 96, 1050, 132), Box(1950, 84, 2060, 118), Box(3060, 104, 3184, 140))
_SKY_LAKE = Box(3520, 92, 3620, 120)
_TEMPLE = Box(3330, 690, 3530, 840)
_HIVES = (Box(3040, 470, 3120, 530), Box(3440, 430, 3510, 500), Box(3110, 740, 3196, 800))
_LIVING_TREES = (1926, 2330)
_RUINS = 26


def raise_landmarks(canvas: Canvas) -> None:
    _dungeon(canvas)
    _temple(canvas)
    for box in _HIVES:
        _hive(canvas, box)
    for box in ISLANDS:
        _island(canvas, box, Block.DIRT)
    _island(canvas, _SKY_LAKE, WATER)
    for x in _LIVING_TREES:
        _living_tree(canvas, x)
    _ruins(canvas)


def _dungeon(canvas: Canvas) -> None:
    brick, wall = Block.BLUE_DUNGEON_BRICK, Wall.BLUE_DUNGEON_UNSAFE
    box = Box(300, 200, 700, 830)
    hollow = np.zeros(box.shape, np.bool_)
    for corridor in _CORRIDORS:
        for (x, y), (to_x, to_y) in pairwise(corridor):
            steps = np.arange(129)
            xs, ys = x + (to_x - x) * steps // 128, y + (to_y - y) * steps // 128
            hollow[xs - box.left, ys - box.top] = True
    hollow = dilate(hollow, 3)
    for hall in DUNGEON_HALLS:
        hollow[hall.slices_in(box)] = True
    level = int(ground()[DUNGEON_X])
    canvas.paint(box, dilate(hollow, 11) & (rows_of(box) >= level), brick, wall)

    tower = Box(DUNGEON_X - 16, level - 34, DUNGEON_X + 17, level)
    battlements = Box(tower.left, tower.top - 4, tower.right, tower.top)
    canvas.paint(tower, block=brick)
    canvas.paint(battlements, (columns_of(battlements) - tower.left) % 6 < 3, brick)
    canvas.paint(Box(tower.left + 5, tower.top + 8, tower.right - 5, level), None, AIR, wall)
    canvas.paint(Box(tower.right - 5, level - 5, tower.right, level), None, AIR, wall)
    canvas.paint(Box(tower.left - 8, level, tower.right + 22, level + 8), block=brick)
    # The stairs begin beside the middle of the floor, where the Old Man waits.
    stairs = hollow & (rows_of(box) > level + 1)
    canvas.paint(box, stairs, AIR, wall)
    canvas.paint(Box(DUNGEON_X + 2, level, DUNGEON_X + 6, level + 2), None, AIR, wall)


def _temple(canvas: Canvas) -> None:
    box = _TEMPLE
    across, down = abs(columns_of(box) - box.center[0]), rows_of(box) - box.top
    reach = np.minimum(50 + down, box.width // 2)
    canvas.paint(box, across < reach, Block.LIHZAHRD_BRICK, Wall.LIHZAHRD_BRICK_UNSAFE)
    within = (across < reach - 16) & (down > 14) & (down < box.height - 14)
    storey = down // 24
    stairwell = abs(columns_of(box) - box.center[0] - np.where(storey % 2, 40, -40)) < 5
    canvas.paint(box, within & ((down % 24 > 14) | stairwell), AIR)
    canvas.paint(Box(box.left + 60, box.bottom - 52, box.right - 60, box.bottom - 14), block=AIR)


def _hive(canvas: Canvas, box: Box) -> None:
    canvas.paint(box, blob("hive", box, 80, 18), Block.HIVE, Wall.HIVE_UNSAFE)
    inner = box.grown(-11)
    chamber = blob("chamber", inner, 80, 18)
    canvas.paint(inner, dilate(chamber, 2), Block.HIVE, Wall.HIVE_UNSAFE)
    canvas.paint(inner, chamber, AIR)
    canvas.paint(inner, chamber & (rows_of(inner) > inner.center[1] + 4), HONEY)


def _island(canvas: Canvas, box: Box, filling: int) -> None:
    """The lower half of a cloud, with a bowl of `filling` in its top."""
    whole = Box(box.left, box.top - box.height, box.right, box.bottom)
    cloud = blob("cloud", whole, 110, 9) & (rows_of(whole) >= box.top)
    bowl_box = whole.grown(-18)
    bowl = blob("bowl", bowl_box, 30) & (rows_of(bowl_box) >= box.top)
    canvas.paint(whole, cloud, Block.CLOUD)
    canvas.paint(bowl_box, bowl, filling)


def _living_tree(canvas: Canvas, x: int) -> None:
    level = int(ground()[x])
    for dx, dy, reach in ((0, -70, 22), (-20, -48, 12), (21, -42, 12)):
        crown = Box(x + dx - reach, level + dy - reach + 4, x + dx + reach, level + dy + reach - 4)
        canvas.paint(crown, blob("crown", crown, 90, 6), Block.LEAF_BLOCK)
        branch = Box(x + min(dx, 0), level + dy + 2, x + max(dx, 0), level + dy + 4)
        canvas.paint(branch, block=Block.LIVING_WOOD)
    trunk = Box(x - 9, level - 68, x + 10, level + 26)
    from_ground = abs(rows_of(trunk) - level - 3)
    girth = np.maximum(4 - from_ground // 24, 8 - from_ground // 2)
    canvas.paint(trunk, abs(columns_of(trunk) - x) < girth, Block.LIVING_WOOD)


def _ruins(canvas: Canvas) -> None:
    each = np.arange(_RUINS)
    lefts = WIDTH // 4 + each * WIDTH // 2 // _RUINS + rolls("ruin x", each, 50)
    storeys = 3 + rolls("ruin height", each, 5)
    for left, count in zip(lefts.tolist(), storeys.tolist(), strict=True):
        bricks = Block.HELLSTONE_BRICK if count % 3 == 0 else Block.OBSIDIAN_BRICK
        for storey in range(count):
            floor = UNDERWORLD + 104 - 10 * storey
            room = Box(left, floor - 10, left + 22, floor + 1)
            canvas.paint(room, block=bricks)
            canvas.paint(room.grown(-1), None, AIR, Wall.OBSIDIAN_BRICK_UNSAFE)
