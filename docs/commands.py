"""Rewrites commands.md from the commands' own help."""

from collections.abc import Iterator
from pathlib import Path

import click

from terravane.cli.main import main

PAGE = Path(__file__).with_suffix(".md")
_INTRODUCTION = """# Commands

This page is made from `--help` by `python docs/commands.py`. The [guide](guide.md) explains
positions, areas, batches and the exit status.
"""


def _sections(command: click.Command, name: str, parent: click.Context | None) -> Iterator[str]:
    context = command.context_class(
        command, parent, name, terminal_width=100, **command.context_settings
    )
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from _sections(command.get_command(context, child), child, context)


def reference() -> str:
    return "\n".join([_INTRODUCTION, *_sections(main, "terravane", None)])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
