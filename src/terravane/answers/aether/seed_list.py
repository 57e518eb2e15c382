"""The Aether of each seed in a list."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from terravane.aether.finding.predict import AetherPrediction, predict_aether
from terravane.aether.finding.sites import center_json
from terravane.answers.aether.predicted import HOW_OFTEN, TOO_OLD, predicted_hint
from terravane.answers.aether.wording import hint_words
from terravane.answers.answer import Answer, Section
from terravane.answers.seed_lists import SeedRow, listed_rows, note_of, table_row, with_unread
from terravane.answers.standing import rules_assumed
from terravane.game.versions import NEWEST_GAME
from terravane.notices import Notice
from terravane.seeds.lists import ListedSeed
from terravane.seeds.seed import Generation, Seed

# The keys of a row, in a spreadsheet's order. Scripts count on it: add only at the end.
COLUMNS = (
    *("seed", "size", "made_in", "dungeon", "x", "y", "compass", "depth", "note", "error"),
    *("seed_as_read", "seed_is_text", "secret_seeds", "remarks", "rules_assumed", "made_in_words"),
)
_SEED_HEADINGS = {"size": "Size", "made_in_words": "Made in", "dungeon": "Dungeon"}
_PLACE_HEADINGS = {"compass": "Compass", "depth": "Depth", "x": "x", "y": "y"}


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

    def worlds(seed: Seed, given: str | None) -> Iterator[tuple[Generation, SeedRow]]:
        for version in seed.versions(given):
            prediction = predict_aether(seed, made_in=version, candidates=1)
            yield prediction.generation, _place(prediction, hint)

    return listed_rows(seeds, worlds, COLUMNS, size, made_in, literal, in_words)


def tell_seed_rows(rows: Sequence[SeedRow], *, hint: int | None = None) -> Answer:
    headings = _SEED_HEADINGS if hint else _SEED_HEADINGS | _PLACE_HEADINGS
    table = [table_row(row, (str(row[key] or "") for key in headings)) for row in rows]
    last = "Aether" if hint else "Note" * any(map(note_of, rows))
    assumed = any(row["rules_assumed"] for row in rows)
    return Answer(
        headline=with_unread("This is where each seed's Aether probably is.", rows),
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
