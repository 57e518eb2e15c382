"""Somebody who digs a barrier by the words of its checklist, and somebody who spoils one."""

import re

import numpy as np

import terravane
from terravane import AIR, Area, Block, Box
from terravane.biomes.growth import settle_growth

BREACHES = Block.STONE, Block.ICE_BLOCK, Block.id("Sandstone"), Block.id("HardenedSand")


def ends_by_the_readings(world, compass, depth, tiles):
    """The Compass reads "Center" in two columns, and only there are the tiles needed."""
    if "Center" in compass:
        numbers = [int(number) for number in re.findall(r"\d+", tiles)]
        return numbers[:2], numbers[-2:]
    ends = [(cell.split(" to ")[0], cell.split(" to ")[-1]) for cell in (compass, depth)]
    return [terravane.parse_position(world, f"{x}, {y}") for x, y in zip(*ends, strict=True)]


def box_by_the_readings(world, *readings):
    return Box.enclosing(Box.around(*end) for end in ends_by_the_readings(world, *readings))


def dug_by_the_words(world, answer, random_seed=0):
    """Each row in turn. A digger clears all that is in the way, and a bomb goes off anywhere."""
    draft, random = world.tiles.draft(), np.random.default_rng(random_seed)
    for section in answer.sections:
        assert section.most_shown is None
        for row in section.rows:
            box = box_by_the_readings(world, *row.cells[-3:])
            if section.title.startswith("Purify"):
                purified = terravane.purify(world.with_tiles(draft.finish()), area=box)
                draft = purified.tiles.draft()
            elif (work := row.cells[0]).startswith(("Dig", "Blast")):
                draft.set(box, block=AIR)
                if work.startswith("Blast"):
                    _blast(draft, box, "shaft" in work, int(random.integers(3)))
            else:
                for part in _to_line(world, section.rows, row):
                    draft.set(part, block=Block.GRAY_BRICK)
    settle_growth(draft, world.played_in())
    return world.with_tiles(draft.finish())


def _to_line(world, rows, row):
    work, *place = row.cells
    if work.endswith("as follows"):
        pieces = (line.split(": ")[1] for line in row.details if line.startswith("Its "))
        return [box_by_the_readings(world, *piece.split("; ")) for piece in pieces]
    if not (numbers := [int(number) for number in re.findall(r"\d+", work)]):
        box = box_by_the_readings(world, *place)
        return _sides(box, work) if re.search("both| and ", work) else [box]

    # Back along those steps, from the one reading to the other.
    legs = []
    for what, *at in (each.cells for each in rows[numbers[1] - 1 : numbers[0]]):
        box = box_by_the_readings(world, *at)
        start, end = (_brush(box, corner) for corner in ends_by_the_readings(world, *at))
        if legs and legs[-1][1] != start:  # An open way leads straight from the last.
            legs.append([legs[-1][1], start, "tunnel" if "shaft" in what else "shaft"])
        legs.append([start, end, what])
    legs[-1][1], legs[0][0] = (Box.around(*at) for at in ends_by_the_readings(world, *place))
    return [side for *ends, what in legs for side in _sides(Box.enclosing(ends), what)]


def _brush(box, corner):
    return Box.around(*corner, 2).within(box)


def _sides(box, work):
    left, top, right, bottom = box
    if "shaft" in work:
        return box._replace(right=left + 1), box._replace(left=right - 1)
    return box._replace(bottom=top + 1), box._replace(top=bottom - 1)


def _blast(draft, box, is_shaft, first):
    disc = np.hypot(*np.ogrid[-4:5, -4:5]) < 4
    x, y = box.center
    for along in range(1 + first, (box.height if is_shaft else box.width) - 1, 3):
        spot = (x, box.top + along) if is_shaft else (box.left + along, y)
        draft.set(Area(Box.around(*spot, 4), disc), block=AIR)


def breaches(plan, count, random_seed=0):
    """Lines of blocks across the work, each from infectable ground to infectable ground.

    Yields the spoilt world and the middle of the line.
    """
    random, tiles = np.random.default_rng(random_seed), plan.after.tiles
    ground = [Block.STONE, Block.JUNGLE_GRASS, Block.SAND, Block.ICE_BLOCK]
    spots = []
    for step in (step for step in plan.steps if step.work == "dig"):
        (x, y), is_shaft = step.box.center, step.kind == "shaft"
        for along in range(4, max(step.box.shape) - 4):
            middle = (x, step.box.top + along) if is_shaft else (step.box.left + along, y)
            dx, dy = (2, 0) if is_shaft else (0, 2)
            line = Box(middle[0] - dx, middle[1] - dy, middle[0] + dx + 1, middle[1] + dy + 1)
            ends = line[:2], (line.right - 1, line.bottom - 1)
            if all(tiles.at(*end).block in ground for end in ends):
                spots.append((middle, line))
    for number in random.permutation(len(spots))[:count]:
        middle, line = spots[number]
        draft = tiles.draft()
        draft.set(line, block=random.choice(BREACHES))
        yield plan.after.with_tiles(draft.finish()), middle
