"""A list of seeds as rows, whatever is asked about each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from terravane.answers.answer import Row
from terravane.answers.cells import Cell
from terravane.answers.seed_notices import seed_doubts
from terravane.errors import InputError
from terravane.game.versions import GameVersion
from terravane.notices import Notice
from terravane.seeds.lists import ListedSeed
from terravane.seeds.reading import read_seed
from terravane.seeds.seed import Generation, Seed
from terravane.words import counted, listed

SeedRow = dict[str, Any]
# For a seed and the version that created it, if that is given: each world that it may be.
Worlds = Callable[[Seed, str | None], Iterable[tuple[Generation, SeedRow]]]


def listed_rows(
    seeds: Iterable[ListedSeed],
    worlds: Worlds,
    columns: Sequence[str],
    size: str | None,
    made_in: str | None,
    literal: bool,
    in_words: Callable[[Notice], str],
) -> Iterator[SeedRow]:
    """One for each of a seed's worlds, or one with its error. Each has all the `columns`."""
    if made_in:
        GameVersion.parse(made_in)  # A slip here is one error, not one in every row.
    blank = dict.fromkeys(columns)
    for entry in seeds:
        typed, given = entry.text.strip(), entry.made_in or made_in
        if entry.problem:
            yield blank | {"seed": typed, "error": entry.problem}
            continue
        try:
            found = list(worlds(read_seed(entry.text, entry.size, size, literal=literal), given))
        except InputError as error:
            yield blank | {"seed": typed, "error": in_words(error.notice)}
            continue
        for generation, own in found:
            version = generation.made_in
            yield {
                **blank,
                **generation.to_json(),
                "seed": typed,
                "remarks": list(map(in_words, seed_doubts(generation))),
                "rules_assumed": version.rules_assumed,
                "made_in_words": version.short_name if given else generation.made_in_or_alike,
                **own,
            }


def table_row(row: SeedRow, cells: Iterable[Cell]) -> Row:
    """The seed first and its note last."""
    return Row([row["seed_as_read"] or row["seed"], *cells, note_of(row)], row["remarks"] or ())


def note_of(row: SeedRow) -> str:
    if row["error"]:
        return f"Error: {row['error']}"
    secrets = row["secret_seeds"] and f"With {listed(row['secret_seeds'])}."
    return " ".join(filter(None, (secrets, row["note"])))


def with_unread(headline: str, rows: Sequence[SeedRow]) -> str:
    errors = sum(row["error"] is not None for row in rows)
    return headline + f" {counted(errors, 'seed')} could not be read." * bool(errors)
