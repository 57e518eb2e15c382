"""A question about many seeds: as a table, CSV or JSON."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, BinaryIO, NoReturn

import click

from terravane.answers.answer import Answer
from terravane.answers.seed_lists import SeedRow
from terravane.cli.delivery import Result, finish
from terravane.cli.spreadsheet import print_csv
from terravane.cli.text import answer_lines, notice_text
from terravane.seeds.lists import ListedSeed, read_seed_list


def print_seed_list(
    columns: Sequence[str],
    rows_of: Callable[..., Iterable[SeedRow]],
    tell: Callable[[Sequence[SeedRow]], Answer],
    *,
    seeds: tuple[str, ...],
    seed_file: BinaryIO | None,
    as_csv: bool,
    **options: Any,
) -> NoReturn:
    given = click.get_current_context().params
    if given["map_path"]:
        raise click.UsageError("--map draws one seed. Give a single --seed, and no --csv.")
    if as_csv and given["as_json"]:
        raise click.UsageError("Give either --csv or --json, not both.")

    entries = [ListedSeed(text) for text in seeds if text != "-"]
    if "-" in seeds:
        entries += read_seed_list(sys.stdin.buffer)
    if seed_file:
        entries += read_seed_list(seed_file)
    rows = list(rows_of(entries, in_words=notice_text, **options))
    lines = []
    if as_csv:
        print_csv([columns, *(row.values() for row in rows)])
    elif not given["as_json"]:
        lines = answer_lines(tell(rows))
    finish(Result(lines, rows, int(any(row["error"] for row in rows))), given["as_json"])
