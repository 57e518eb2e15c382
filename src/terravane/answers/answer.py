"""What every task gives to every door."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from terravane.answers.cells import Cell
from terravane.answers.standing import standing_notices
from terravane.game.biomes import Biome
from terravane.game.versions import GameVersion
from terravane.layers.spoilers import Spoils
from terravane.notices import Level, Notice
from terravane.world.area import Box
from terravane.world.world import Summary, World

if TYPE_CHECKING:
    from terravane.edits.plan import Plan
    from terravane.layers.layer import Layer


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    details: Sequence[str] = ()  # Sentences or steps that belong under it.
    box: Box | None = None  # Where on the map it is.
    kind: str = ""  # Of place, as pins have it: "town", "pylon", "leak"...


@dataclass(frozen=True)
class Curve:
    biome: Biome
    percents: Sequence[int]  # One for each day, from day 0.


@dataclass(frozen=True)
class Section:
    title: str = ""
    text: Sequence[str] = ()  # Sentences, which come before the rows.
    rows: Sequence[Row] = ()
    columns: Sequence[str] = ()  # Headings, where the rows are a table.
    numbered: bool = False
    # The rows past this many are for those who ask. Never set it on steps to carry out.
    most_shown: int | None = None
    # UNDERGROUND holds back the rows that lie below the surface, or the text if it has no rows.
    spoils: Spoils = Spoils.NOTHING
    chart: Sequence[Curve] = ()  # What its rows sample, for a door that can draw.


def not_empty(sections: Iterable[Section]) -> list[Section]:
    return [section for section in sections if section.rows or section.text]


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer:
    headline: str  # The answer itself. A batch shows nothing else but the warnings.
    sections: Sequence[Section] = ()
    own_notices: Sequence[Notice] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)  # For scripts.
    about: Summary | None = None  # The world or the seed's sketch, whose own notices it must bear.
    rules: GameVersion | None = None  # The version whose rules it rests on, if on any.
    plan: "Plan | None" = None  # The edit that it tells of.
    layer: "Callable[[], Layer] | None" = None  # Worked out only if it is to be shown.
    problem_found: bool = False  # For a script's exit status.
    spoils: Spoils = Spoils.NOTHING  # What even its headline gives away.

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """Each once, warnings first."""
        notices = dict.fromkeys(
            [
                *self._plans_notices(),
                *self.own_notices,
                *standing_notices(self.about, self.rules),
            ]
        )
        return tuple(sorted(notices, key=lambda notice: notice.level is not Level.WARNING))

    def _plans_notices(self) -> Iterable[Notice]:
        if self.plan is None:
            return ()
        costs, notices = self.plan.consequences, self.plan.notices
        return costs.after_summary(notices) if costs.summary in self.headline else notices

    def to_json(self) -> dict[str, Any]:
        notices = [notice.to_json() for notice in self.notices]
        blind = isinstance(self.about, World) and self.about.sidecar_problem
        mods = {"modded_cells_known": False} if blind else {}
        return {**self.facts, **mods, "answer": self.headline, "notices": notices}
