"""The world header: one table of fields drives both reading and writing."""

import struct
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from terravane.wld.binary import Reader, pack, pack_text

TEXT = "text"
# The lengths of the header's lists, as of 1.4.5.
BANNERS, TREE_TOPS = 293, 13

# In file order: (first format or range of formats, type, field names). A type is TEXT, `struct`
# codes, or "count*entry" for a list that is preceded by its length.
_FIELDS: tuple[tuple[int | range, str, str], ...] = (
    (88, TEXT, "name"),
    (range(179, 180), "i", "seed"),
    (180, TEXT, "seed"),
    (179, "Q", "generator_version"),
    (181, "16s", "guid"),
    (88, "i", "world_id left right top bottom height width"),
    (209, "i", "game_mode"),
    (range(112, 209), "?", "expert"),
    (range(208, 209), "?", "master"),
    (222, "?", "drunk"),
    (227, "?", "for_the_worthy"),
    (238, "?", "tenth_anniversary"),
    (239, "?", "dont_starve"),
    (241, "?", "not_the_bees"),
    (249, "?", "remix"),
    (266, "?", "no_traps"),
    (267, "?", "zenith"),
    (302, "?", "skyblock"),
    (141, "q", "creation_time"),
    (284, "q", "last_played"),
    (88, "B", "moon_type"),
    (88, "3i", "tree_x"),
    (88, "4i", "tree_style"),
    (88, "3i", "cave_back_x"),
    (88, "4i", "cave_back_style"),
    (88, "i", "ice_back_style jungle_back_style hell_back_style spawn_x spawn_y"),
    (88, "d", "world_surface rock_layer time"),
    (88, "?", "day_time"),
    (88, "i", "moon_phase"),
    (88, "?", "blood_moon eclipse"),
    (88, "i", "dungeon_x dungeon_y"),
    (88, "?", "crimson downed_eye downed_evil_boss downed_skeletron downed_queen_bee"),
    (88, "?", "downed_destroyer downed_twins downed_prime downed_any_mech"),
    (88, "?", "downed_plantera downed_golem"),
    (118, "?", "downed_king_slime"),
    (88, "?", "saved_goblin saved_wizard saved_mechanic downed_goblins downed_clown"),
    (88, "?", "downed_frost_legion downed_pirates orb_smashed spawn_meteor"),
    (88, "B", "orb_count"),
    (88, "i", "altar_count"),
    (88, "?", "hardmode"),
    (257, "?", "after_party_of_doom"),
    (88, "i", "invasion_delay invasion_size invasion_type"),
    (88, "d", "invasion_x"),
    (118, "d", "slime_rain_time"),
    (113, "B", "sundial_cooldown"),
    (88, "?", "raining"),
    (88, "i", "rain_time"),
    (88, "f", "max_rain"),
    (88, "i", "ore_cobalt ore_mythril ore_adamantite"),
    (88, "B", "bg_forest bg_corruption bg_jungle bg_snow bg_hallow bg_crimson bg_desert bg_ocean"),
    (88, "i", "cloud_bg_active"),
    (88, "h", "num_clouds"),
    (88, "f", "wind_speed"),
    (95, f"i*{TEXT}", "anglers_done_today"),
    (99, "?", "saved_angler"),
    (101, "i", "angler_quest"),
    (104, "?", "saved_stylist"),
    (129, "?", "saved_tax_collector"),
    (201, "?", "saved_golfer"),
    (107, "i", "invasion_size_start"),
    (108, "i", "cultist_delay"),
    (109, "h*i", "kill_counts"),
    (289, "h*H", "claimable_banners"),
    (128, "?", "fast_forward_to_dawn"),
    (131, "?", "downed_fishron downed_martians downed_cultist downed_moon_lord downed_pumpking"),
    (131, "?", "downed_mourning_wood downed_ice_queen downed_santank downed_everscream"),
    (140, "?", "downed_solar downed_vortex downed_nebula downed_stardust"),
    (140, "?", "active_solar active_vortex active_nebula active_stardust lunar_events"),
    (170, "?", "party_manual party_genuine"),
    (170, "i", "party_cooldown"),
    (170, "i*i", "partying_npcs"),
    (174, "?", "sandstorm"),
    (174, "i", "sandstorm_time_left"),
    (174, "f", "sandstorm_severity sandstorm_intended_severity"),
    (178, "?", "saved_tavernkeep downed_ooa_1 downed_ooa_2 downed_ooa_3"),
    (195, "B", "bg_mushroom"),
    (215, "B", "bg_underworld"),
    (196, "B", "bg_forest_2 bg_forest_3 bg_forest_4"),
    (204, "?", "combat_book"),
    (207, "i", "lantern_cooldown"),
    (207, "?", "lantern_genuine lantern_manual lantern_next_genuine"),
    (211, "i*i", "tree_tops"),
    (212, "?", "halloween_today xmas_today"),
    (216, "i", "ore_copper ore_iron ore_silver ore_gold"),
    (217, "?", "bought_cat bought_dog bought_bunny"),
    (223, "?", "downed_empress downed_queen_slime"),
    (240, "?", "downed_deerclops"),
    (250, "?", "unlocked_slime_blue"),
    (251, "?", "unlocked_merchant unlocked_demolitionist unlocked_party_girl unlocked_dye_trader"),
    (251, "?", "unlocked_truffle unlocked_arms_dealer unlocked_nurse unlocked_princess"),
    (259, "?", "combat_book_2"),
    (260, "?", "peddlers_satchel"),
    (261, "?", "unlocked_slime_green unlocked_slime_old unlocked_slime_purple"),
    (261, "?", "unlocked_slime_rainbow unlocked_slime_red unlocked_slime_yellow"),
    (261, "?", "unlocked_slime_copper"),
    (264, "?", "fast_forward_to_dusk"),
    (264, "B", "moondial_cooldown"),
    (287, "?", "halloween_forever xmas_forever"),
    (288, "?", "vampire_seed"),
    (296, "?", "infected_seed"),
    (291, "i", "meteor_shower_count coin_rain"),
    (297, "?", "team_spawns_seed"),
    (297, "B*2h", "team_spawns"),
    (304, "?", "dual_dungeons_seed"),
    (323, "?", "more_lightning_seed no_lightning_seed"),
    (328, "?", "no_spiders_seed"),
    (range(299, 313), "I", "unused_299"),
    (299, TEXT, "manifest"),
)


class Header(NamedTuple):
    """A header as it was read."""

    data: bytes
    values: dict[str, Any]
    spans: dict[str, slice]  # Where each field lies in `data`, if that is certain.

    @property
    def has_new_fields(self) -> bool:
        return sum(span.stop - span.start for span in self.spans.values()) != len(self.data)

    def changed_in(self, values: Mapping[str, Any], format_: int) -> dict[str, bytes]:
        """The bytes of each field to which `values` gives another value, in file order."""
        return {
            name: new
            for name, type_ in fields_of(format_)
            if name in values and values[name] is not self.values.get(name)
            for new in [_write(values[name], type_)]
            if name not in self.values or new != _write(self.values[name], type_)
        }

    def patched(self, changes: Mapping[str, bytes]) -> bytes:
        data = bytearray(self.data)
        for name in reversed([*changes]):
            data[self.spans[name]] = changes[name]
        return bytes(data)


@lru_cache(maxsize=64)
def fields_of(format_: int) -> list[tuple[str, str]]:
    """The name and type of each."""
    return [
        (name, type_)
        for formats, type_, names in _FIELDS
        if (format_ in formats if isinstance(formats, range) else format_ >= formats)
        for name in names.split()
    ]


def read_value(reader: Reader, type_: str) -> Any:
    if type_ == TEXT:
        return reader.text()
    if "*" in type_:
        count, entry = type_.split("*")
        length = len(reader.count(count))
        if len(entry) == 1:
            return reader.numbers(f"{length}{entry}")
        return tuple(read_value(reader, entry) for _ in range(length))
    values = reader.numbers(type_)
    return values[0] if len(values) == 1 else values


def _write(value: Any, type_: str) -> bytes:
    if type_ == TEXT:
        return pack_text(value)
    if "*" in type_:
        count, entry = type_.split("*")
        return pack(count, len(value)) + b"".join(_write(item, entry) for item in value)
    return pack(type_, *value) if isinstance(value, tuple) else pack(type_, value)


def read_header(data: bytes, format_: int) -> Header:
    """The header of a known format, from the start of `data`."""
    reader = Reader(data)
    values, spans = {}, {}
    for name, type_ in fields_of(format_):
        start = reader.position
        values[name] = read_value(reader, type_)
        spans[name] = slice(start, reader.position)
    return Header(data, values, spans)


def write_header(values: Mapping[str, Any], format_: int) -> bytes:
    return b"".join(_write(values[name], type_) for name, type_ in fields_of(format_))


def zeroed_header(format_: int) -> dict[str, Any]:
    """Every field of the format, at zero or empty."""
    longest = struct.calcsize("16s")
    return {name: read_value(Reader(bytes(longest)), type_) for name, type_ in fields_of(format_)}
