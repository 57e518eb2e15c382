import re

import pytest
from support import ROOT

from terravane import Block, GameVersion, InputError, Wall
from terravane.game.ids import Npc
from terravane.game.random_kernel import GameRandom
from terravane.game.seeds import seed_number
from terravane.game.units import Layout
from terravane.game.versions import Era
from terravane.words import percent


@pytest.mark.parametrize(
    ("seed", "draws"),
    [
        (0, [1559595546, 1755192844, 1649316166]),
        (1, [534011718, 237820880, 1002897798]),
        (-1, [534011718, 237820880, 1002897798]),
        (1395236827, [944822273, 1731745418, 1531308357]),
        (2000000000, [224431583, 2141996799, 1553033465]),
    ],
)
def test_generator_draws_the_games_numbers(seed, draws):
    dice = GameRandom(seed)
    assert [dice.raw() for _ in draws] == draws


@pytest.mark.parametrize(
    ("text", "era", "number"),
    [
        (" +007 ", Era.V1_3_4, 7),
        ("-12", Era.V1_4_4, 12),
        ("-2147483648", Era.V1_4_4, 2147483647),
        ("18597777s", Era.V1_4_4, 1452770126),
        ("jagged rocks|1581831272", Era.V1_4_5, 325048156),
        ("", Era.V1_4_0, 0),
        ("", Era.V1_3_4, None),
        ("words", Era.V1_3_4, None),
        ("12", Era.BEFORE_1_3_4, None),
    ],
)
def test_seed_numbers(text, era, number):
    assert seed_number(text, era) == number


@pytest.mark.parametrize("text", ["1_000", "\u0661\u0662", "2147483648"])
def test_what_the_game_does_not_read_as_a_number_is_hashed(text):
    assert seed_number(text, Era.V1_4_4) != int(text)
    assert seed_number(text, Era.V1_3_4) is None


@pytest.mark.parametrize(
    ("text", "format_", "era"),
    [
        ("1.4.4", 279, Era.V1_4_4),
        (" v1.4.4.3", 272, Era.V1_4_4),
        ("tModLoader", 279, Era.V1_4_4),
        ("1.4.3", 248, Era.V1_4_0),
        ("1.3.5", 194, Era.V1_3_4),
        ("1.2", 102, Era.BEFORE_1_3_4),
        ("1.4.5.99", 326, Era.V1_4_5),
        ("1.4.5", 326, Era.V1_4_5),
        ("1.4.6", 329, Era.V1_4_5),
        ("1.4.6.0", 328, Era.V1_4_5),
        ("1.4.6.2", 329, Era.V1_4_5),
    ],
)
def test_versions(text, format_, era):
    assert (GameVersion.parse(text).format, GameVersion.parse(text).era) == (format_, era)


@pytest.mark.parametrize(("text", "cause"), [("1.4", "rules changed"), ("2.0", "not a Terraria")])
def test_vague_or_unknown_versions_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        GameVersion.parse(text)


def test_ids_by_any_name():
    assert Block.id("Ebonstone Block") == Block.id(" ebon_stone") == Block.EBONSTONE == 25
    assert Wall.id("none") == 0
    with pytest.raises(InputError, match='Did you mean "Ebonstone Block"'):
        Block.id("ebonston")


def test_every_id_that_the_source_names_exists():
    catalogs = {"Block": Block, "Wall": Wall, "Npc": Npc}
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    named = set(re.findall(r"\b(Block|Wall|Npc)\.([A-Z][A-Z\d_]+)\b", source))
    assert len(named) > 50
    assert [pair for pair in named if not hasattr(catalogs[pair[0]], pair[1])] == []


def test_instruments():
    layout = Layout(4200, 1200, 337, 457)
    assert layout.position(3800, 600) == "3,401' East, 526' deep (tile 3800, 600)"
    assert layout.position(2100, 337) == "Center, Level (tile 2100, 337)"
    layers = [layout.layer(y) for y in (117, 118, 338, 458, 1001)]
    assert layers == ["Space", "Surface", "Underground", "Cavern", "Underworld"]


def test_a_chance_is_never_rounded_to_a_certainty():
    assert [percent(p) for p in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
