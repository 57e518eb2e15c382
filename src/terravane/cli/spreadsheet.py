"""Rows as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@](?![0-9]+$)")


def csv_lines(rows: Iterable[Sequence[Any]]) -> list[str]:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return out.getvalue().split("\n")[:-1]
