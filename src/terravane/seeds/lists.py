"""Lists of seeds: one seed a line, or a spreadsheet's table with a `seed` column."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from terravane.errors import InputError
from terravane.game.ids import squash
from terravane.seeds.reading import LIST_MARK

_LARGEST_FILE = 64 << 20
_SEPARATORS = "\t;,"
# A column's heading, squashed, may have any of the words "world", "map" and "game" before it.
_HEADINGS = {
    "seed": ("seed", "seeds", "seedtext"),
    "size": ("size",),
    "made_in": ("madein", "createdin", "version", "terrariaversion"),
}
_COLUMN_OF_HEADING = {
    prefix + heading: column
    for column, headings in _HEADINGS.items()
    for heading in headings
    for prefix in ("", "world", "map", "game")
}
_HEADER_WITHIN = 10  # Lines: a title may come first.
_COMMENT = re.compile(r"\s+(#|//)(\s.*|[^\W\d].*)?$")
_TEXT_MARK = re.compile(r"^'(?=\s*[=+\-@]|[0-9]+$)")


class ListedSeed(NamedTuple):
    text: str
    size: str | None = None
    made_in: str | None = None
    problem: str | None = None


def read_seed_list(file: BinaryIO) -> list[ListedSeed]:
    contents = file.read(_LARGEST_FILE + 1)
    if len(contents) > _LARGEST_FILE:
        raise InputError(f"The seed list is over {_LARGEST_FILE >> 20} MB. Split it.")
    try:
        text = contents.decode(json.detect_encoding(contents))
        lines = [line for line in io.StringIO(text, newline=None) if not _is_blank(line)]
        seeds = list(_from_table(lines) or map(_from_line, lines))
    except (UnicodeDecodeError, csv.Error):
        raise InputError(
            'The seed list is not Unicode text. Save it as "UTF-8" or as "CSV UTF-8".'
        ) from None
    if not seeds:
        raise InputError("The seed list is empty. Give one seed a line.")
    return seeds


def _is_blank(line: str) -> bool:
    return not line.strip().strip(f'{_SEPARATORS}" ') or line.startswith(("# ", "```"))


def _from_table(lines: list[str]) -> Iterator[ListedSeed] | None:
    """None where no line near the top names a `seed` column."""
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        separator = max(_SEPARATORS[::-1], key=line.count)
        rows = csv.reader(lines[number:], delimiter=separator, skipinitialspace=True)
        headings = [_COLUMN_OF_HEADING.get(squash(cell), "") for cell in next(rows)]
        if "seed" in headings:
            return (_from_row(headings, row, separator) for row in rows)
    return None


def _from_row(headings: list[str], row: list[str], separator: str) -> ListedSeed:
    if any(cell.strip() for cell in row[len(headings) :]):
        problem = "This row has more cells than the header. Put quotes round a seed with commas."
        return ListedSeed(separator.join(row), problem=problem)
    cells = {heading: cell.strip() for heading, cell in zip(headings, row, strict=False)}
    text = _TEXT_MARK.sub("", cells.get("seed", ""))
    return ListedSeed(text, cells.get("size") or None, cells.get("made_in") or None)


def _from_line(line: str) -> ListedSeed:
    """A list's marks and comments go, and quotes keep what would be taken for them."""
    text = line.strip().strip(_SEPARATORS)
    if text.isalnum():
        return ListedSeed(text)
    if mark := LIST_MARK.match(text):
        text = text[mark.end() :]
    if quoted := re.fullmatch(rf'"((?:[^"]|"")*)"(?:{_COMMENT.pattern})?', text):
        return ListedSeed(_TEXT_MARK.sub("", quoted[1].replace('""', '"')))
    text = _COMMENT.sub("", text)
    if any(separator in text for separator in _SEPARATORS):
        problem = (
            'This line has several cells. Add a header row that names the "seed" column, '
            "or put quotes round a seed with commas."
        )
        return ListedSeed(text, problem=problem)
    return ListedSeed(_TEXT_MARK.sub("", text))
