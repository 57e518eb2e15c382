"""The Aether of each seed in a list."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from terravane.aether.finding.predict import AetherPrediction, predict_aether
from terravane.aether.finding.sites import center_json
from terravane.answers.aether.predicted import HOW_OFTEN, TOO_OLD, predicted_hint
from terravane.answers.aether.wording import hint_words
from terravane.answers.answer import Answer, Row, Section
from terravane.answers.seed_notices import seed_doubts
from terravane.answers.standing import rules_assumed
from terravane.errors import InputError
from terravane.game.versions import NEWEST_GAME, GameVersion
from terravane.notices import Notice
from terravane.seeds.lists import ListedSeed
from terravane.seeds.reading import read_seed
from terravane.words import counted, listed

# The keys of a row, in a spreadsheet's order. Scripts count on it: add only at the end.
COLUMNS = (
    *("seed", "size", "made_in", "dungeon", "x", "y", "compass", "depth", "note", "error"),
    *("seed_as_read", "seed_is_text", "secret_seeds", "remarks", "rules_assumed", "made_in_words"),
)
_BLANK = dict.fromkeys(COLUMNS)
_SEED_HEADINGS = {"size": "Size", "made_in_words": "Made in", "dungeon": "Dungeon"}
_PLACE_HEADINGS = {"compass": "Compass", "depth": "Depth", "x": "x", "y": "y"}

SeedRow = dict[str, Any]


def seed_rows(
    seeds: Iterable[ListedSeed],
    *,
    size: str | None = None,
    made_in: str | None = None,
    hint: int | None = None,
    literal: bool = False,
    in_words: Callable[[Notice], str] = str,
) -> Iterator[SeedRow]:
    """One for each seed and each version that may have created its world, or one with its error.

    `size` and `made_in` serve the seeds that have none. `in_words` is the door's way with remedies.
    """
    if made_in:
        GameVersion.parse(made_in)  # A slip here is one error, not one in every row.
    for entry in seeds:
        typed = entry.text.strip()
        if entry.problem:
            yield _BLANK | {"seed": typed, "error": entry.problem}
            continue
        given = entry.made_in or made_in
        try:
            seed = read_seed(entry.text, entry.size, size, literal=literal)
            versions = seed.versions(given)
        except InputError as error:
            yield _BLANK | {"seed": typed, "error": in_words(error.notice)}
            continue
        for version in versions:
            prediction = predict_aether(seed, made_in=version, candidates=1)
            generation = prediction.generation
            yield {
                **_BLANK,
                **generation.to_json(),
                **_place(prediction, hint),
                "seed": typed,
                "remarks": list(map(in_words, seed_doubts(generation))),
                "rules_assumed": version.rules_assumed,
                "made_in_words": version.short_name if given else generation.made_in_or_alike,
            }


def tell_seed_rows(rows: Sequence[SeedRow], *, hint: int | None = None) -> Answer:
    headings = _SEED_HEADINGS if hint else _SEED_HEADINGS | _PLACE_HEADINGS
    notes = [_note(row) for row in rows]
    table = [
        Row(
            [row["seed_as_read"] or row["seed"], *(str(row[key] or "") for key in headings), note],
            row["remarks"] or (),
        )
        for row, note in zip(rows, notes, strict=True)
    ]
    errors = sum(row["error"] is not None for row in rows)
    unread = f" {counted(errors, 'seed')} could not be read." * bool(errors)
    last = "Aether" if hint else "Note" * any(notes)
    assumed = any(row["rules_assumed"] for row in rows)
    return Answer(
        headline=f"This is where each seed's Aether probably is.{unread}",
        sections=[Section(rows=table, columns=["Seed", *headings.values(), last])],
        own_notices=[HOW_OFTEN, TOO_OLD, *[rules_assumed(NEWEST_GAME)] * assumed],
        facts={"seeds": rows},
    )


def _place(prediction: AetherPrediction, degree: int | None) -> SeedRow:
    if not prediction.sites:
        return {"note": prediction.reason}
    layout, side = prediction.generation.layout, prediction.dungeon_side
    if degree is None:
        return center_json(layout, prediction.center) | {"dungeon": side}
    hint = predicted_hint(prediction, degree)
    return {"dungeon": side, "x": hint.to_json()["x"], "note": hint_words(layout, hint)}


def _note(row: SeedRow) -> str:
    if row["error"]:
        return f"Error: {row['error']}"
    secrets = row["secret_seeds"] and f"With {listed(row['secret_seeds'])}."
    return " ".join(filter(None, (secrets, row["note"])))
