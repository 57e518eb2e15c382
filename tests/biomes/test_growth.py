import pytest
from support import drawn

from terravane import AIR, Block, GameVersion, Tile
from terravane.biomes.growth import settle_growth
from terravane.biomes.swaps import Swaps


def settled(picture, key, old, new, game="1.4.4", format_=None):
    """The tiles after `g`, which is the block `old`, has become `new`."""
    draft = drawn(picture, {**key, "g": old}).tiles.draft()
    Swaps({old.block if isinstance(old, Tile) else old: new}, {}).apply(draft, None)
    settle_growth(draft, GameVersion.parse(game), format_)
    return draft.finish()


@pytest.mark.parametrize(
    ("plant", "frame", "old", "new", "expected"),
    [
        (3, 36, 2, 23, (24, 36)),
        (3, 400, 2, 199, (201, 126)),
        (3, 144, 2, 199, (201, 270)),
        (201, 270, 199, 2, (3, 144)),
        (73, 18, 2, 109, (113, 18)),
        (113, 18, 109, 2, (73, 18)),
        (110, 180, 109, 23, (24, 126)),
        (201, 252, 662, 60, (61, 126)),
        (201, 144, 662, 60, (61, 18)),
        (24, 18, 23, 661, (24, 18)),
        (61, 18, 60, 661, (AIR, 0)),
        (3, 18, 2, 0, (AIR, 0)),
        (3, 18, Tile(2, shape=1), 23, (AIR, 0)),
    ],
)
def test_plants(plant, frame, old, new, expected):
    tile = settled("p g", {"p": Tile(plant, frame_x=frame)}, old, new).at(0, 0)
    assert (tile.block, tile.frame_x) == expected


@pytest.mark.parametrize(
    ("vine", "old", "new", "game", "expected"),
    [
        (52, 2, 109, "1.4.4", 115),
        (62, 60, 661, "1.4.4", 636),
        (382, 2, 23, "1.4.4", 636),
        (52, 2, 23, "1.4.4", AIR),
        (52, 2, 23, "1.4.5", 636),
        (382, 2, 23, "1.4.3", AIR),
        (62, 60, 199, "1.4.3", 205),
        (62, 60, 199, "1.3.5", AIR),
        (115, 109, 477, "1.4.4", AIR),
        (115, 109, 477, "1.4.5", 52),
    ],
)
def test_a_whole_strand_follows_its_anchor_and_the_next_does_not(vine, old, new, game, expected):
    tiles = settled("g v v v s v", {"v": vine, "s": Block.LEAF_BLOCK}, old, new, game)
    assert tiles.block[0].tolist() == [new, *[expected] * 3, Block.LEAF_BLOCK, vine]


def test_a_vine_that_the_file_cannot_hold_goes():
    assert settled("g v", {"v": 382}, 2, 23, format_=248).at(0, 1).block == AIR


@pytest.mark.parametrize(
    ("old", "new", "frame", "game", "expected"),
    [
        (1, 25, 72, "1.4.4", 288),
        (161, 164, 36, "1.4.4", 576),
        (161, 164, 36, "1.3.5", 252),
        (1, 117, 108, "1.4.3", 108),
    ],
)
def test_stalactites_hanging_and_standing(old, new, frame, game, expected):
    key = {
        letter: Tile(165, frame_x=frame, frame_y=18 * row) for row, letter in enumerate("abcdef")
    }
    tiles = settled("gg ae b. c. df gg", key, old, new, game)
    assert tiles.frame_x[tiles.block == 165].tolist() == [expected] * 6


def test_saplings_and_herbs():
    key = {
        "a": Tile(20, frame_x=18),
        "b": Tile(20, frame_x=18, frame_y=18),
        "d": Tile(83, frame_x=0),
        "w": Tile(83, frame_x=54),
    }
    tiles = settled("a.. bdw ggg", key, 2, 199)
    assert tiles.frame_x[0, :2].tolist() == [234, 234]
    assert tiles.block[1:, 1].tolist() == [AIR, 83]


def test_an_object_that_must_go_goes_whole():
    key = {
        letter: Tile(27, frame_x=18 * (n % 2), frame_y=18 * (n // 2))
        for n, letter in enumerate("abcdefhi")
    }
    picture = "ab cd ef hi gs"
    assert (settled(picture, {**key, "s": 60}, 2, 23).block[:, :4] == AIR).all()
    assert (settled(picture, {**key, "s": 60}, 2, 109).block[:, :4] == 27).all()
    assert settled("bb bb gs", {"b": Block.BAMBOO, "s": 59}, 60, 661).block[:, 0].tolist() == [
        AIR,
        571,
    ]


def test_moss_tufts_hold_on_to_other_moss_or_go():
    key = {"t": Tile(184, frame_y=18), "m": Block.RED_MOSS}
    tiles = settled("mt.t .g.g", key, Block.GREEN_MOSS, 25)
    assert tiles.at(1, 0)[:4] == (184, 0, 44, 126)
    assert tiles.at(3, 0).block == AIR


def test_grassy_piles_turn_plain_and_jungle_piles_go():
    def pile(left):
        return {
            letter: Tile(187, frame_x=left + 18 * (n % 3), frame_y=18 * (n // 3))
            for n, letter in enumerate("abcdef")
        }

    assert settled("abc def ggg", pile(756), 2, 109).at(2, 1)[:4] == (186, 0, 414, 18)
    assert settled("abc def ggs", {**pile(756), "s": 2}, 477, 23).at(0, 0).block == 187
    assert (settled("abc def gss", {**pile(54), "s": 59}, 60, 662).block[:, :2] == AIR).all()


def test_water_plants():
    key = {"c": Block.CATTAIL, "l": Block.LILY_PAD}
    tiles = settled("cl c. gg", key, 2, 23)
    assert (tiles.frame_y[0, :2].tolist(), tiles.at(1, 0).block) == ([72, 72], AIR)
    assert settled("cl c. gg", key, 2, 109).at(1, 0).frame_y == 18
