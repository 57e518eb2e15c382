"""`terravane worlds`."""

import re
from typing import Any

import click

from terravane.cli.delivery import Result, finish
from terravane.cli.job import DEMO
from terravane.cli.options import JSON
from terravane.cli.terminal import table
from terravane.saves.finding import FoundWorld, find_worlds
from terravane.saves.folders import save_folder
from terravane.words import counted


@click.command("worlds", params=[JSON])
def command(as_json: bool) -> None:
    """List the worlds on this computer: the game's, Steam Cloud's and tModLoader's."""
    found = find_worlds()
    finish(Result(_lines(found), [_data(world) for world in found], 0), as_json)


def welcome() -> list[str]:
    """For `terravane` alone: the worlds, and what to try on the latest played."""
    found = find_worlds()
    # Only a name that no shell would read anything into is offered for pasting.
    plain = (w.path.stem for w in found if w.summary and re.fullmatch(r"\w[\w.-]*", w.path.stem))
    world = next(plain, DEMO)
    ideas = [
        [f"terravane forecast {world} --map forecast.png", "where Hardmode will strike"],
        [f"terravane aether find {world} --hint 1", "which way the shimmer is"],
        [f"terravane report {world}", "all of it on one page"],
        ["terravane --help", "every command"],
    ]
    return [*_lines(found), "", "Try:", *table(ideas)]


def _lines(found: list[FoundWorld]) -> list[str]:
    if not found:
        return [
            f"No worlds were found in {save_folder()}, Steam Cloud or tModLoader's folders.",
            "Any command also takes the path of a .wld file, or `demo`.",
        ]
    heading = ["Name", "Size", "Evil", "Version", "Hardmode", "Last played", "Kept by", "File"]
    rows = [
        [
            world.name,
            *_facts(world),
            f"{world.last_played:%Y-%m-%d %H:%M}",
            world.source,
            world.path.name,
        ]
        for world in found
    ]
    problems = [f"{world.path}: {world.problem}" for world in found if world.problem]
    return [f"{counted(len(found), 'world')}:", *table([heading, *rows]), *problems]


def _facts(world: FoundWorld) -> list[str]:
    if (summary := world.summary) is None:
        return ["?"] * 4
    return [
        summary.size_name,
        summary.evil.label,
        str(summary.played_in()),
        "yes" if summary.hardmode else "no",
    ]


def _data(world: FoundWorld) -> dict[str, Any]:
    data: dict[str, Any] = {
        "name": world.name,
        "file": str(world.path),
        "source": world.source,
        "last_played": world.last_played.isoformat(timespec="seconds"),
        "modded": world.modded,
        "error": world.problem,
    }
    if summary := world.summary:
        data |= {
            "size": summary.size_name,
            "width": summary.width,
            "height": summary.height,
            "evil": summary.evil,
            "format": summary.format,
            "game": str(summary.played_in()),
            "hardmode": summary.hardmode,
        }
    return data
