"""An answer, laid out as lines for the terminal."""

import shlex
from collections.abc import Iterator
from typing import Any

from terravane.answers.answer import Answer, Row, Section
from terravane.answers.cells import Chance, Count
from terravane.cli.terminal import table
from terravane.notices import ASK, Level, Notice, Remedy

_ARGUMENTS = ("world", "number")  # Of a remedy's options, those that are typed without a flag.


def answer_lines(answer: Answer) -> list[str]:
    """Warnings follow the headline, since players skip what comes last."""
    notes = [notice_text(n) for n in answer.notices if n.level is not Level.WARNING]
    blocks = [
        [answer.headline, *warning_lines(answer)],
        *map(section_lines, answer.sections),
        notes,
    ]
    return [line for block in blocks if block for line in ("", *block)][1:]


def warning_lines(answer: Answer) -> list[str]:
    return [notice_text(notice) for notice in answer.notices if notice.level is Level.WARNING]


def section_lines(section: Section) -> list[str]:
    indent = "  " if section.title else ""
    lines = [f"{section.title}:"] if section.title else []
    lines += [indent + sentence for sentence in section.text]
    if rows := section.rows[: section.most_shown]:
        lines += _row_lines(section, list(rows), indent)
    if more := len(section.rows) - len(rows):
        lines.append(f"{indent}and {more:,} more, which --json lists.")
    return lines


def notice_text(notice: Notice) -> str:
    return " ".join(filter(None, (notice.text, *map(remedy_text, notice.remedies))))


def remedy_text(remedy: Remedy) -> str:
    given = " ".join(_flag(name, value) for name, value in remedy.options if value is not None)
    dropped = " and ".join(_flag(name, True) for name, value in remedy.options if value is None)
    if remedy.task:
        return f"To {remedy.purpose}, use `terravane {f'{remedy.task} {given}'.strip()}`."
    steps = [f"add {given}"] * bool(given) + [f"leave {dropped} out"] * bool(dropped)
    return f"To {remedy.purpose}, {' and '.join(steps)}."


def _flag(name: str, value: Any) -> str:
    flag = f"--{name.replace('_', '-')}"
    if value is True or value is ASK:
        return flag
    if isinstance(value, tuple):
        return " ".join(_flag(name, each) for each in value)
    # Double quotes are the ones that every shell knows.
    typed = str(value) if shlex.quote(str(value)) == str(value) else f'"{value}"'
    return typed if name in _ARGUMENTS else f"{flag} {typed}"


def _row_lines(section: Section, rows: list[Row], indent: str) -> Iterator[str]:
    numbers = [[f"{number}."] if section.numbered else [] for number in range(1, len(rows) + 1)]
    cells = [[*number, *map(str, row.cells)] for number, row in zip(numbers, rows, strict=True)]
    heading = [[*[""] * section.numbered, *section.columns]] if section.columns else []
    right = [0] * section.numbered + [
        column
        for row in rows
        for column, cell in enumerate(row.cells, section.numbered)
        if isinstance(cell, Chance | Count)
    ]
    lines = table([*heading, *cells], right=right, indent=indent)
    yield from lines[: len(heading)]
    under = indent + " " * (len(f"{len(rows)}.  ") if section.numbered else 2)
    for line, row in zip(lines[len(heading) :], rows, strict=True):
        yield line
        yield from (under + detail for detail in row.details)
