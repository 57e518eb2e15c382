"""Invented later formats with new header fields."""

import struct
import warnings

import pytest
from specimens import HEADER, LATER, Later, specimen
from support import REAL_WORLDS, cli, flat_world, needs_real_worlds, real_names, real_world

import terravane
from terravane import NewerFormatWarning, RefusedError, WorldFileError, decode, encode
from terravane.saves.reading import read_summary
from terravane.wld.alignment import align_header
from terravane.wld.binary import MalformedError, pack_text
from terravane.wld.codec import decode_summary, reads_back_as
from terravane.wld.header import BANNERS, fields_of, read_header, write_header, zeroed_header
from terravane.wld.stored import read_outline

pytestmark = pytest.mark.filterwarnings("ignore::terravane.NewerFormatWarning")

NAMES = [name for name, _ in fields_of(329)]
EARLY = NAMES[: NAMES.index("ore_adamantite") + 1]
NEW_FIELDS = [
    value.to_bytes(size, "little", signed=True) for size in (1, 2, 4, 8) for value in (0, 1, 13, -1)
] + [struct.pack("<f", 0.5), struct.pack("<d", 337), pack_text("text"), b"\1" * 8]
FRESH = encode(specimen(329))


def played():
    """A header in which few neighbours are alike."""
    flags = [name for name, type_ in fields_of(329) if type_ == "?"]
    return specimen(329).with_header(
        **{name: number % 3 == 0 for number, name in enumerate(flags)},
        seed="abandoned manors|mole people|such great heights|1234",
        anglers_done_today=("Ann", "Bo"),
        kill_counts=tuple(range(200, 493)),
        partying_npcs=(1, 13),
        team_spawns=((1, 0), (4, 5)),
        ore_cobalt=107,
        ore_mythril=222,
        coin_rain=1,
    )


def as_newest(header):
    """A real world's header in the layout of format 329, around no tiles."""
    blank = specimen(329).header
    lists = {name: blank[name] for name in ("claimable_banners", "tree_tops", "manifest")}
    values = zeroed_header(329) | lists | {name: header[name] for name in header.keys() & NAMES}
    kill_counts = (*header.get("kill_counts", ()), *lists["claimable_banners"])[:BANNERS]
    return write_header(values | {"kill_counts": kill_counts}, 329)


def check_every_insertion(data, new_fields):
    true = read_header(data, 329)
    for name, at in [*((name, span.start) for name, span in true.spans.items()), (None, len(data))]:
        for new in new_fields:
            try:
                found = align_header(data[:at] + new + data[at:])
            except MalformedError:
                assert name in NAMES[: NAMES.index("claimable_banners") + 1], (name, new)
                continue
            if name == "name" and found.values["name"] != true.values["name"]:
                continue  # It is for the footer to notice that.
            assert name not in EARLY, (name, new)
            assert found.values.items() <= true.values.items(), (name, new)
            for field, span in found.spans.items():
                moved = len(new) * (true.spans[field].start >= at)
                assert span.start == true.spans[field].start + moved, (name, new, field)


@pytest.mark.parametrize(
    ("world", "new_fields"), [(specimen(329), NEW_FIELDS[::5]), (played(), NEW_FIELDS[:12])]
)
def test_no_new_field_anywhere_is_misread(world, new_fields):
    check_every_insertion(write_header(world.header, 329), new_fields)


@needs_real_worlds
@pytest.mark.parametrize(
    "name", ["v318-small-corruption-a.wld", "v319-medium-crimson-workshop-hm-a.wld"]
)
def test_no_new_field_in_a_real_header_is_misread(name):
    check_every_insertion(as_newest(real_world(name).header), NEW_FIELDS[1::4])


@needs_real_worlds
@pytest.mark.parametrize("name", real_names())
def test_the_values_of_real_worlds_leave_no_doubt(name):
    data = as_newest(read_summary(REAL_WORLDS / name).header)
    assert align_header(data + b"new").spans == read_header(data, 329).spans


@pytest.mark.parametrize("before", EARLY)
def test_an_early_field_is_refused_by_the_quick_read_too(before):
    as_a_length = bytes([len(pack_text(specimen().name))])
    for new in (b"\0", b"\1", as_a_length, bytes(4)):
        data = Later(FRESH).field(new, before).file()
        for read in (decode, lambda data: decode_summary(lambda _: data)):
            with pytest.raises(WorldFileError, match=r"newer than .* its (header|footer)"):
                read(data)


@pytest.mark.parametrize("missing", ["guid", "drunk", "hardmode", "sandstorm", "bought_cat"])
def test_a_field_that_is_gone_is_noticed(missing):
    world = played().with_header(anglers_done_today=(), partying_npcs=(), team_spawns=())
    later = Later(encode(world))
    header, span = later.sections[HEADER], later.spans[missing]
    later.sections[HEADER] = header[: span.start] + header[span.stop :]
    if NAMES.index(missing) <= NAMES.index("claimable_banners"):
        with pytest.raises(WorldFileError):
            read_outline(later.file())
    else:
        assert read_outline(later.file()).header.values.items() <= world.header.items()


def test_the_same_layout_opens_with_a_warning():
    with pytest.warns(NewerFormatWarning, match=f"{LATER}.* All of it could be read"):
        assert decode(Later(FRESH).file()).header == specimen(329).header


@pytest.mark.parametrize(
    "places", [[None], ["manifest"], ["halloween_today"], [None, "manifest", "bought_cat"]]
)
@pytest.mark.parametrize("new", [b"\0", b"\1", struct.pack("<i", 70000), pack_text("text" * 99)])
def test_edits_leave_new_fields_alone(places, new):
    def later(world):
        invented = Later(encode(world))
        for before in places:
            invented.field(new, before)
        return invented.file()

    def edit(world):
        return terravane.freeze(terravane.start_hardmode(world, random_seed=1)).with_header(
            name="A longer name"
        )

    known = flat_world(format=329)
    with pytest.warns(NewerFormatWarning, match="new fields in its header"):
        world = decode(later(known))
    assert encode(world) == later(known)
    assert decode_summary(lambda _: later(known)).header == world.header
    assert encode(edit(world)) == later(edit(known))
    assert reads_back_as(encode(edit(world)), edit(world))
    assert not reads_back_as(encode(world), world.with_header(hardmode=True))


def test_a_field_whose_place_is_in_doubt_is_not_changed():
    world = decode(Later(encode(flat_world(format=329))).field(b"\1", "tree_tops").file())
    assert "lantern_next_genuine" not in world.header
    with pytest.raises(RefusedError, match=r"header has new fields.* lantern_next_genuine"):
        encode(terravane.start_hardmode(world))
    assert decode(encode(terravane.freeze(world))).frozen
    terravane.save(world, "new.wld")
    cli("report", "new.wld", "--no-open")  # It starts Hardmode too, but only to show it.
    assert "lantern_next_genuine" in cli("hardmode", "new.wld", status=1).stderr


def test_the_seed_tells_a_secret_whose_flag_is_in_doubt():
    known = flat_world(format=329, seed="double daring dangers|1", dual_dungeons_seed=True)
    world = decode(Later(encode(known)).field(b"\0", "manifest").file())
    assert "dual_dungeons_seed" not in world.header
    assert world.secrets == known.secrets == ["double daring dangers"]
    assert world.flag("dual_dungeons_seed")


def test_a_secret_in_doubt_is_mentioned():
    with warnings.catch_warnings(record=True, action="always") as caught:
        for new in (b"\0", b"\1"):
            decode(Later(FRESH).field(new, "manifest").file())
    assert ["may miss a secret seed" in str(each.message) for each in caught] == [False, True]
