"""The report: a world, its future and its Aether on one page."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from terravane.answers.answer import Answer
from terravane.answers.report import report_contents, tell_report
from terravane.answers.spread import DEFAULT_DAYS
from terravane.areas.parsing import Areas, Edges, PositionLike
from terravane.game.versions import GameVersion
from terravane.report.page import page_of
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.world.world import World


@dataclass(frozen=True)
class Report:
    """A page that has been written."""

    path: Path
    size: int  # Bytes.
    verdict: str
    game: GameVersion
    random_seed: int | None  # None for a seed's sketch, of which nothing is simulated.
    answer: Answer = field(repr=False, compare=False)  # What to tell whoever asked for it.


def report_page(
    world: World | Sketch,
    *,
    game: str | GameVersion | None = None,
    layout: str | None = None,
    restarted: bool = False,
    days: int = DEFAULT_DAYS,
    protect: Areas = (),
    spoilers: bool = True,
    random_seed: int | None = None,
    base: PositionLike | None = None,
    jungle: Edges | None = None,
    since: World | None = None,
) -> str:
    """The page for a world, or for the `sketch_world` of a seed, as HTML.

    `days` of spread are simulated, none if 0. `protect` adds the leaks into those areas and a
    quarantine plan. Without `spoilers` the page holds nothing of the underground or the Aether.
    `base` and `jungle` are as for `forecast`.
    `since` is an earlier save, and adds what the infection has done since then.
    """
    return page_of(report_contents(**locals())).html


def write_report(
    world: World | Sketch,
    path: str | os.PathLike[str] | None = None,
    *,
    game: str | GameVersion | None = None,
    layout: str | None = None,
    restarted: bool = False,
    days: int = DEFAULT_DAYS,
    protect: Areas = (),
    spoilers: bool = True,
    random_seed: int | None = None,
    base: PositionLike | None = None,
    jungle: Edges | None = None,
    since: World | None = None,
    beside_world: bool = False,
    overwrite: bool = False,
) -> Report:
    """Writes the `report_page`.

    By default it is named after the world, in the current folder or else `beside_world`, but never
    in Steam Cloud. Unless `overwrite` is set, only an earlier report is replaced.
    """
    from terravane.saves.pages import write_page  # A browser has no files to write.

    contents = report_contents(
        world, game, layout, restarted, days, protect, spoilers, random_seed, base, jungle, since
    )
    text, first = page_of(contents)
    page = text.encode()
    written = write_page(
        terrain_of(world), page, path, beside_world=beside_world, overwrite=overwrite
    )
    answer = tell_report(contents, first, written, len(page))
    return Report(written, len(page), answer.headline, contents.game, contents.random_seed, answer)
