"""`terravane aether find --seed`: one seed in full, or many in a table."""

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

import click

from terravane.aether.finding.directions import Hint, directions_to, hint_at
from terravane.aether.finding.predict import FIRST_SITE_RECORD, AetherPrediction, predict_aether
from terravane.aether.finding.zones import aether_zones
from terravane.cli.answer import Answer
from terravane.cli.commands.aether.wording import (
    KEEP_DRY,
    center_data,
    direction_lines,
    hint_data,
    hint_words,
    version_name,
)
from terravane.cli.commands.aether.zones import zone_table, zones_data
from terravane.cli.delivery import Result, finish
from terravane.cli.spreadsheet import csv_lines
from terravane.cli.terminal import table
from terravane.cli.text import notice_text
from terravane.errors import InputError
from terravane.game.versions import LAST_1_4_4, GameVersion
from terravane.seeds.lists import ListedSeed, read_seed_list
from terravane.seeds.reading import parse_seed, read_seed
from terravane.seeds.replay import Replay
from terravane.seeds.seed import Seed
from terravane.seeds.sketch import sketch_world

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_COLUMNS = ("seed", "size", "made_in", "dungeon", "x", "y", "compass", "depth", "note", "error")
_TABLE_COLUMNS = {
    "seed": "Seed",
    "size": "Size",
    "made_in": "Made in",
    "dungeon": "Dungeon",
}
_PLACE_COLUMNS = {
    "compass": "Compass",
    "depth": "Depth",
    "x": "x",
    "y": "y",
}
_HOW_OFTEN = "The first candidate was right to the tile in {} of {} real worlds.".format(
    *FIRST_SITE_RECORD
)
_BEFORE_1_4_4 = "A world that was created before 1.4.4 has no Aether at all."


def find_from_seeds(
    seeds: tuple[str, ...],
    size: str | None,
    made_in: str | None,
    literal: bool,
    hint: int | None,
    seed_file: BinaryIO | None,
    as_csv: bool,
) -> Answer:
    if not seeds and not seed_file:
        raise click.UsageError("Give a WORLD, or --seed with a seed copied from the game.")
    if len(seeds) != 1 or "-" in seeds or seed_file or as_csv:
        listed = _gather(seeds, seed_file)
        if made_in:
            GameVersion.parse(made_in)  # A slip here is one error, not one in every row.
        rows = [row for seed in listed for row in _rows(seed, size, made_in, hint, literal)]
        _print_many(rows, as_csv, hint)
    return _one(parse_seed(seeds[0], size, literal=literal), made_in, hint)


def _gather(seeds: tuple[str, ...], seed_file: BinaryIO | None) -> list[ListedSeed]:
    listed = [ListedSeed(text) for text in seeds if text != "-"]
    if "-" in seeds:
        listed += read_seed_list(sys.stdin.buffer)
    if seed_file:
        listed += read_seed_list(seed_file)
    return listed


def _one(seed: Seed, made_in: str | None, degree: int | None) -> Answer:
    predictions = [predict_aether(seed, made_in=version) for version in seed.versions(made_in)]
    known = [prediction for prediction in predictions if prediction.sites]
    if not known:
        return _unknown(predictions[0], with_zones=degree is None)

    names = [version_name(prediction.made_in) for prediction in predictions]
    places = [_place_words(prediction, degree) for prediction in predictions]
    agreed = len(set(places)) == 1
    if agreed:
        lines = [f"The Aether is probably {places[0]}, if {' or '.join(names)} created the world."]
    else:
        either = (
            f"{place} if {name} created the world"
            for place, name in zip(places, names, strict=True)
        )
        lines = [f"The Aether is probably {', or '.join(either)}."]
    if not (agreed and degree and len(predictions) > 1):
        for prediction in known:
            lines += _details(prediction, degree)
    lines += ["", KEEP_DRY, *_caveats(predictions, made_in, degree, agreed)]

    def picture() -> "Layer":
        from terravane.layers.aether import hint_layer, prediction_layer

        known_names = [version_name(prediction.made_in) for prediction in known]
        if degree is None:
            return prediction_layer(known, known_names)
        hints = [
            (f"If created in {name}", _hint(prediction, degree))
            for prediction, name in zip(known, known_names, strict=True)
        ]
        return hint_layer(sketch_world(seed, made_in=known[0].made_in), hints)

    answers = [_data(prediction, degree) for prediction in predictions]
    shared = {"seed": seed.text, "size": seed.size, "exact": False, "answers": answers}
    return Answer(lines, answers[0] | shared, picture)


def _unknown(prediction: AetherPrediction, with_zones: bool) -> Answer:
    seed = prediction.seed
    data = _data(prediction, None) | {"seed": seed.text, "size": seed.size}
    if not prediction.exists:
        step = "`terravane aether add` builds one in the world's file."
        return Answer(["This seed's world has no Aether.", "", str(prediction.reason), step], data)
    lines = ["This seed does not tell where the Aether is.", "", str(prediction.reason)]
    lines.append("It is on the side away from the dungeon.")
    if not with_zones:
        return Answer(lines, data)
    sketch = sketch_world(seed, made_in=prediction.made_in)
    zones = aether_zones(sketch)

    def picture() -> "Layer":
        from terravane.layers.aether import zones_layer

        return zones_layer(sketch, zones)

    lines += ["", *zone_table(sketch.layout, zones), "", _BEFORE_1_4_4]
    return Answer(lines, data | {"zones": zones_data(zones)}, picture)


def _replay(prediction: AetherPrediction) -> Replay:
    assert prediction.replay is not None
    return prediction.replay


def _hint(prediction: AetherPrediction, degree: int) -> Hint:
    return hint_at(_replay(prediction).layout, prediction.sites[0].x, degree)


def _dungeon(replay: Replay) -> str:
    return "west" if replay.dungeon_on_left else "east"


def _place_words(prediction: AetherPrediction, degree: int | None) -> str:
    if prediction.center is None:
        return "at a place that the seed does not tell"
    layout = _replay(prediction).layout
    if degree:
        return hint_words(layout, _hint(prediction, degree))
    return f"at {layout.position(*prediction.center)}"


def _details(prediction: AetherPrediction, degree: int | None) -> list[str]:
    replay, name = _replay(prediction), version_name(prediction.made_in)
    lines = [
        "",
        f"Created in {name}, this {prediction.seed.size} world's dungeon is {_dungeon(replay)}.",
    ]
    if degree:
        return lines
    first = prediction.sites[0]
    way = directions_to(sketch_world(prediction.seed, made_in=prediction.made_in), first.x, first.y)
    rows = [
        [f"{site.attempt + 1}.", replay.layout.position(site.x, site.y), site.variant]
        for site in prediction.sites
    ]
    return [
        *lines,
        *direction_lines(replay.layout, first.center, way),
        "  The game takes the first of these candidates with no Ebonstone or Crimstone near:",
        *table(rows, indent="    "),
    ]


def _caveats(
    predictions: Sequence[AetherPrediction], made_in: str | None, degree: int | None, agreed: bool
) -> Iterator[str]:
    if not agreed:
        sides = {p.replay.dungeon_on_left for p in predictions if p.replay}
        clue = "The dungeon's side tells which is yours" if len(sides) > 1 else "Try both"
        yield f"What counts is the version that created the world. {clue}, or give --made-in."
    yield _HOW_OFTEN
    if any(prediction.generation.secrets for prediction in predictions):
        yield "Those were ordinary seeds. Some secret seeds and phrases move or remove the Aether."
    if made_in is None:
        if degree is None and any(p.made_in == LAST_1_4_4 for p in predictions):
            yield "The first patches, up to --made-in 1.4.4.3, put it as much as 60' higher."
        yield _BEFORE_1_4_4


def _data(prediction: AetherPrediction, degree: int | None) -> dict[str, Any]:
    made_in, replay = version_name(prediction.made_in), prediction.replay
    if replay is None or not prediction.sites:
        return {"x": None, "y": None, "made_in": made_in, "reason": prediction.reason}
    known = {"made_in": made_in, "dungeon": _dungeon(replay)}
    if degree:
        return hint_data(_hint(prediction, degree)) | known
    layout = replay.layout
    return (
        center_data(layout, prediction.center)
        | known
        | {
            "world_id": replay.world_id,
            "surface": layout.surface,
            "rock": layout.rock,
            "candidates": [
                center_data(layout, site.center) | {"variant": site.variant, "radius": site.radius}
                for site in prediction.sites
            ],
        }
    )


def _rows(
    listed: ListedSeed, size: str | None, made_in: str | None, degree: int | None, literal: bool
) -> list[dict[str, Any]]:
    """One for each version that may have created the world."""
    blank = dict.fromkeys(_COLUMNS) | {"seed": listed.text.strip()}
    if listed.problem:
        return [blank | {"error": listed.problem}]
    try:
        seed = read_seed(listed.text, listed.size, size, literal=literal)
        versions = seed.versions(listed.made_in or made_in)
    except InputError as error:
        return [blank | {"error": notice_text(error.notice).replace("\n", " ")}]

    rows = []
    for version in versions:
        prediction = predict_aether(seed, made_in=version, candidates=1)
        row = blank | {"size": seed.size, "made_in": version_name(version)}
        if (replay := prediction.replay) is None or not prediction.sites:
            row["note"] = prediction.reason
        elif degree:
            hint = _hint(prediction, degree)
            row |= {"dungeon": _dungeon(replay), "x": hint_data(hint)["x"]}
            row["note"] = hint_words(replay.layout, hint)
        else:
            row |= center_data(replay.layout, prediction.center) | {"dungeon": _dungeon(replay)}
        rows.append(row)
    return rows


def _seed_table(rows: list[dict[str, Any]], degree: int | None) -> list[str]:
    columns = _TABLE_COLUMNS if degree else _TABLE_COLUMNS | _PLACE_COLUMNS
    remarks = [f"Error: {row['error']}" if row["error"] else row["note"] or "" for row in rows]
    heading = "Aether" if degree else "Note" if any(remarks) else ""
    cells = [
        [*(str(row[key] or "") for key in columns), remark]
        for row, remark in zip(rows, remarks, strict=True)
    ]
    numbers = range(len(_TABLE_COLUMNS), len(columns))
    return table([[*columns.values(), heading], *cells], right=numbers, indent="")


def _print_many(rows: list[dict[str, Any]], as_csv: bool, degree: int | None) -> NoReturn:
    options = click.get_current_context().params
    if options["map_path"]:
        raise click.UsageError("--map draws one seed. Give a single --seed, and no --csv.")
    if as_csv and options["as_json"]:
        raise click.UsageError("Give either --csv or --json, not both.")
    if as_csv:
        lines = csv_lines([_COLUMNS, *(tuple(row.values()) for row in rows)])
    elif options["as_json"]:
        lines = []
    else:
        lines = [*_seed_table(rows, degree), "", _HOW_OFTEN, _BEFORE_1_4_4]
    finish(Result(lines, rows, int(any(row["error"] for row in rows))), options["as_json"])
