"""Rows as CSV."""

import csv
import io
import re
import sys
from collections.abc import Iterable
from typing import Any

from terravane.cli.terminal import say

_FORMULA = re.compile(r"\s*[=+\-@](?![0-9]+$)")


def print_csv(rows: Iterable[Iterable[Any]]) -> None:
    """Always in UTF-8, whatever the console's code page."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [_text(cell) if type(cell) in (str, list) else cell for cell in row] for row in rows
    )
    text = out.getvalue()
    if not text.isascii() and isinstance(sys.stdout, io.TextIOWrapper):
        # Excel takes a file for UTF-8 only by its byte-order mark, which trips Unix's tools.
        if sys.platform == "win32" or sys.stdout.encoding != "utf-8":
            text = "\ufeff" * (not sys.stdout.isatty()) + text
        sys.stdout.reconfigure(encoding="utf-8")
    say(text.split("\n")[:-1])


def _text(cell: str | list[str]) -> str:
    """What a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    text = cell if isinstance(cell, str) else "; ".join(cell)
    return f"'{text}" if _FORMULA.match(text) else text
