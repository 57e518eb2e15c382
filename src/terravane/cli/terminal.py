"""Printing to a terminal."""

import re
from collections.abc import Iterable, Sequence

import click

# Escapes, line breaks and direction overrides: in a world's names they could steer a terminal.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def say(lines: Iterable[str], *, err: bool = False) -> None:
    """Prints lines. All text for people goes through here."""
    if text := "".join(f"{_UNSAFE.sub('?', line)}\n" for line in lines):
        click.echo(text, err=err, nl=False)


def table(
    rows: Sequence[Sequence[str]], right: Iterable[int] = (), indent: str = "  "
) -> list[str]:
    """Lines of aligned columns, never cut or wrapped. Those numbered in `right` align right."""
    from rich.cells import cell_len

    right = set(right)
    columns = max(map(len, rows), default=0)
    cells = [[_UNSAFE.sub("?", cell) for cell in row] + [""] * (columns - len(row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = (gaps[n] + cell if n in right else cell + gaps[n] for n, cell in enumerate(row))
        lines.append((indent + "  ".join(padded)).rstrip())
    return lines
