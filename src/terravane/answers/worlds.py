"""The worlds on this computer, and what to try first."""

import re
from dataclasses import replace

from terravane.answers.answer import Answer, Row, Section
from terravane.notices import Remedy, note, warning
from terravane.saves.finding import DEMO, FoundWorld, WorldList
from terravane.words import counted

_COLUMNS = ("Name", "Size", "Evil", "Version", "Hardmode", "Last played", "Kept by", "File")


def tell_worlds(search: WorldList) -> Answer:
    found = search.worlds
    notices = [
        warning(f"{world.path}: {world.notice.text}", *world.notice.remedies)
        for world in found
        if world.notice
    ]
    if found:
        headline = f"There {'is' if len(found) == 1 else 'are'} {counted(len(found), 'world')}"
        headline += " on this computer."
        section = Section(rows=list(map(_row, found)), columns=_COLUMNS)
    else:
        headline = f"No worlds were found in {search.home}, Steam Cloud or tModLoader's folders."
        section = Section(text=[f'A .wld file from anywhere else will do too, or "{DEMO}".'])
    return Answer(
        headline=headline,
        sections=[section],
        own_notices=[*notices, *search.unreadable],
        facts={"worlds": [world.to_json() for world in found]},
    )


def tell_welcome(search: WorldList) -> Answer:
    """The worlds, and what to try on the one last played."""
    # Only a name that no shell would read anything into is offered for pasting.
    stems = (world.path.stem for world in search.worlds if not world.notice)
    world = next((stem for stem in stems if re.fullmatch(r"\w[\w.-]*", stem)), DEMO)
    ideas = (
        Remedy("see where Hardmode will strike", task="forecast", world=world, map="forecast.png"),
        Remedy("learn which way the shimmer is", task="aether find", world=world, hint=1),
        Remedy("get all of it on one page", task="report", world=world),
    )
    answer = tell_worlds(search)
    return replace(answer, own_notices=[*answer.own_notices, *(note("", idea) for idea in ideas)])


def _row(world: FoundWorld) -> Row:
    facts = ["?"] * 4
    if summary := world.summary:
        hardmode = "yes" if summary.hardmode else "no"
        facts = [summary.size_name, summary.evil.label, str(summary.played_in()), hardmode]
    played = f"{world.last_played:%Y-%m-%d %H:%M}"
    return Row([world.name, *facts, played, world.source, world.path.name])
