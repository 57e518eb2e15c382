"""Seeds as people paste them, and what each version makes of them."""

import io
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from terravane import GameVersion, InputError
from terravane.game.misc import misc_tables
from terravane.game.secrets import secret_names
from terravane.seeds.lists import read_seed_list
from terravane.seeds.reading import parse_seed, read_seed

SEED = "1.1.2.436095035"


def generation(pasted, made_in=None, **options):
    seed = parse_seed(pasted, "small", **options)
    return seed.generation(seed.versions(made_in)[0])


def checksum(text):
    return abs(int.from_bytes(zlib.crc32(text.encode()).to_bytes(4), signed=True))


@pytest.mark.parametrize("clean", [SEED, "1.1.2.0.436095035", "436095035"])
@pytest.mark.parametrize(
    "littered",
    [
        *("  {}\n", "'{}'", "\u201c{}\u201d.", "\ufeff{}\u00a0", "{}.", "{},", "{} (small)"),
        *("Seed: {}", "seed {}", "World seed = {}", 'Seed: "{}"', "1. {}", "12) {}", "- {}"),
    ],
)
def test_litter_changes_nothing(littered, clean):
    assert parse_seed(littered.format(clean), "small") == parse_seed(clean, "small")


def test_spaces_after_every_dot_are_not_a_list_number():
    assert parse_seed("1. 1. 2. 436095035") == parse_seed(SEED)


@pytest.mark.parametrize("clean", [SEED, "1.1.2.0.436095035", "436095035"])
@given(mark=st.characters(categories=["P", "S", "Z", "Cf"]), data=st.data())
def test_one_stray_mark_never_makes_a_text_seed(clean, mark, data):
    at = data.draw(st.integers(0, len(clean)))
    try:
        seed = parse_seed(clean[:at] + mark + clean[at:], "small")
    except InputError:
        return
    assert not seed.generation(seed.versions()[0]).is_text


@pytest.mark.parametrize(
    "pasted",
    [
        *("1.1.2.436,095,035", "436,095,035", "4.36095E+08", "436 095 035", "1.1.2.436.095.035"),
        *("1.2.436095035", "1.1.2.436095035.0", "0.1.1.5", "my seed is 1.1.2.436095035"),
        *("436095035 small", "#436095035", "1,1,2,436095035", "\uff14\uff13\uff16"),
        "1.1.1.0.mole people|12,345",
    ],
)
def test_a_doubt_is_named_with_the_way_to_insist(pasted):
    with pytest.raises(InputError, match="literal=True"):
        parse_seed(pasted, "small")
    assert generation(pasted, literal=True).is_text


@pytest.mark.parametrize(
    "text", ["my seed", "18597777s", "world 2024", "seed of doom", "a.b.c", "99999999999"]
)
def test_plain_text_is_left_alone(text):
    assert generation(text).number == generation(f"1.1.1.0.{text}").number == checksum(text)


@pytest.mark.parametrize(
    ("pasted", "size", "cause"),
    [
        (" ", "small", "empty"),
        ("436095035", None, "small, medium or large"),
        ("1.1.1.", None, "ends before"),
        ("1.1.1.0.", None, "ends before"),
        (SEED, "large", "small world, not large"),
        (f"{SEED} (large)", None, "small world, not large"),
        ("my\tseed", "small", "control codes"),
        ("5", "huge", "not a size"),
    ],
)
def test_bad_seeds_name_the_cause(pasted, size, cause):
    with pytest.raises(InputError, match=cause):
        parse_seed(pasted, size)


@pytest.mark.parametrize(
    ("pasted", "made_in", "secrets", "has_number"),
    [
        ("For The Worthy", None, ["For the worthy"], False),
        ("DON\u2019T DIG UP", None, ["Don't dig up"], False),
        ("1.1.1.05162020", None, ["Drunk"], False),
        ("1.1.1.1.05162020", "1.4.4", ["Drunk"], False),
        ("1.1.1.9.77", None, ["Drunk", "Celebrationmk10"], True),
        ("1.1.1.513.77", None, ["Drunk"], True),
        ("skyblock", "1.4.4", [], True),
        ("Mole-People!", None, ["mole people"], False),
        ("mole people", "1.4.4", [], True),
        ("1.1.1.0.Mole-People!|too easy|15", None, ["mole people", "too easy"], True),
        ("1.1.1.mole people|15", None, ["mole people"], True),
        ("1.1.1.0.mole people|", None, ["mole people"], False),
        ("1.1.1.0.nonsense|mole people|15", None, [], True),
        ("mole people|15", None, [], True),
        ("1.1.1.0.mole people", None, [], True),
        ("1.1.1.0.5162020", None, [], True),
        ("1.1.1.0.creepy crawlies|fish mox|1", "1.4.6", ["creepy crawlies", "fish mox"], True),
        ("1.1.1.0.creepy crawlies|fish mox|1", "1.4.5", [], True),
        ("1.1.1.0.electric boogaloo|1", "1.4.5.6", [], True),
        ("1.1.1.0.electric boogaloo|1", "1.4.5.7", ["electric boogaloo"], True),
    ],
)
def test_secrets(pasted, made_in, secrets, has_number):
    made = generation(pasted, made_in)
    assert (secret_names(made.secrets), made.number is not None) == (secrets, has_number)


def test_get_fixed_boi_is_the_seven_together():
    assert generation("1.1.1.127.5").secrets == generation("1.1.1.128.5").secrets
    assert len(generation("1.1.1.128.5").secrets) == 8


def test_all_38_phrases_are_known_in_any_spelling():
    phrases = misc_tables().secret_phrases
    typed = "|".join(phrase.upper().replace(" ", "-") for phrase in phrases)
    made = generation(f"1.1.1.0.{typed}|7")
    assert (len(made.secrets), made.number) == (38, checksum(f"{typed}|7"))


def test_typed_text_is_cut_to_40_units():
    assert generation("x" * 50).number == checksum("x" * 40)
    assert generation("x" * 39 + "\U0001f332").text == "x" * 39
    assert generation("1.1.1.0." + "x" * 40).text == "x" * 40
    assert generation("1.1.1.0." + "x" * 41, literal=True).text == "1.1.1.0." + "x" * 32


@pytest.mark.parametrize(
    ("pasted", "formats"),
    [(SEED, [279]), ("1.1.2.0.5", [329, 279]), ("1.1.2.4.5", [329]), ("1.1.2.0.5162020", [329])],
)
def test_versions_that_may_have_made_it(pasted, formats):
    assert parse_seed(pasted).versions() == tuple(map(GameVersion, formats))


@pytest.mark.parametrize(
    "contents",
    [
        "1. 436095035\n2. my seed\n",
        "- 436095035\n* my seed\n",
        '436095035 # the first, and best\n"my seed"  #second\n',
        "Name,World Seed,World Size\na,436095035,Medium\nb,my seed,medium\n",
    ],
)
def test_lists_give_the_clean_seeds(contents):
    usual = "small" if "Size" in contents else "medium"
    listed = read_seed_list(io.BytesIO(contents.encode()))
    seeds = [read_seed(each.text, each.size, usual, literal=False) for each in listed]
    assert seeds == [parse_seed("436095035", "medium"), parse_seed("my seed", "medium")]
