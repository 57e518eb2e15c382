"""The gem trees on the pool's banks, grown draw for draw as the game grows them."""

from collections.abc import Iterator

from terravane.aether.building.shape import Blueprint, Piece
from terravane.game.aether_tables import BranchSide, Frame, aether_tables
from terravane.game.ids import tile_set
from terravane.game.random_kernel import GameRandom
from terravane.game.versions import Era

_ATTEMPTS = 500
_REACH = 70
_HEADROOM = 4  # For the crown, which is drawn but holds no tiles.


def grow_trees(blueprint: Blueprint, era: Era) -> list[list[Piece]]:
    random, kinds = blueprint.random, tile_set("gem_trees")
    stone = blueprint.stone
    taken = stone.copy()
    for pieces in blueprint.stalactites:
        for piece in pieces:
            taken[piece.column, piece.row] = True

    trees = []
    for _ in range(_ATTEMPTS):
        column = blueprint.column + random.between(-_REACH, _REACH)
        ground = blueprint.row + random.between(-2, 3)
        kind = kinds[random.below(len(kinds))]
        footing = slice(column - 1, column + 2)
        if not stone[footing, ground].all() or blueprint.pool[footing, ground - 1].any():
            continue
        top = ground - random.between(7, 13)
        if taken[column - 2 : column + 3, top - _HEADROOM : ground].any():
            continue
        frames = dict(_tree_frames(random, range(top, ground), era))
        trees.append([Piece(column + dx, row, kind, *at) for (dx, row), at in frames.items()])
        for piece in trees[-1]:
            taken[piece.column, piece.row] = True
    return trees


def _tree_frames(
    random: GameRandom, rows: range, era: Era
) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """Each tile's offset from the trunk and row, with its frame. The top tile comes twice."""
    frames = aether_tables().tree_frames
    branches_of = frames.branches_by_style

    def frame(first: Frame, look: int) -> Frame:
        return first[0], first[1] + look * frames.look_step

    branches_above: tuple[BranchSide, ...] = ()
    for row in rows:
        # 1.4.4 draws a separate look for a trunk that branches.
        branching_look = random.below(3) if era < Era.V1_4_5 else None
        look, style = random.below(3), random.below(10)
        if row in (rows[0], rows[-1]):
            style = 0
        while set(branches_of[style]) & set(branches_above):
            style = random.below(10)
        branches_above = branches_of[style]
        if branches_above and branching_look is not None:
            look = branching_look
        yield (0, row), frame(frames.trunk_by_style[style], look)
        for side in branches_above:
            look = random.below(3)
            branch = frames.branches[side]
            foliage = branch.leafy if random.below(3) < 2 else branch.bare
            yield (-1 if side == "left" else 1, row), frame(foliage, look)

    random.skip(3)  # For roots, which do not grow on stone.
    foliage = frames.top.leafy if random.below(13) != 0 else frames.top.bare
    yield (0, rows[0]), frame(foliage, random.below(3))
