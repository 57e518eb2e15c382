"""Printing to a terminal."""

import errno
import io
import os
import re
import sys
from collections.abc import Iterable, Sequence

import click

# Escapes, line breaks and direction overrides: in a world's names they could steer a terminal.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def prepare_streams() -> None:
    # Windows would redirect text in a code page, which turns names and paths into "???".
    encoding = "utf-8" if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")  # Old terminals lack letters.


def write(text: str, *, err: bool = False) -> None:
    """Prints text that is known to be safe."""
    try:
        click.echo(text, err=err, nl=False)
    except OSError as error:
        if error.errno == errno.EINVAL:  # How Windows tells that nobody is reading any more.
            raise BrokenPipeError(errno.EPIPE, error.strerror) from error
        raise


def say(lines: Iterable[str], *, err: bool = False) -> None:
    """Prints lines. All text for people goes through here."""
    if text := "".join(f"{_UNSAFE.sub('?', line)}\n" for line in lines):
        write(text, err=err)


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
