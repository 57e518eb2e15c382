"""`terravane worlds`."""

import click

from terravane.answers.worlds import tell_welcome, tell_worlds
from terravane.cli.delivery import Result, finish
from terravane.cli.options import JSON
from terravane.cli.text import answer_lines
from terravane.saves.finding import search_for_worlds


@click.command("worlds", params=[JSON])
def command(as_json: bool) -> None:
    """List the worlds on this computer: the game's, Steam Cloud's and tModLoader's."""
    answer = tell_worlds(search_for_worlds())
    finish(Result(answer_lines(answer), answer.facts["worlds"], 0), as_json)


def welcome() -> list[str]:
    """For `terravane` alone."""
    lines = answer_lines(tell_welcome(search_for_worlds()))
    return [*lines, "To list every command, use `terravane --help`."]
