"""Answers and layers, frozen into one HTML file that asks for nothing else."""

import html
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib.resources import files
from string import Template
from typing import NamedTuple

from terravane.answers.answer import Answer
from terravane.answers.report import Chapter, ReportContents, Tab
from terravane.cores import beside
from terravane.notices import Level
from terravane.report.planes import FrozenPlane, freeze_plane
from terravane.web.exhibit import Exhibit
from terravane.web.parcel import Json, Parcel
from terravane.web.sources import as_script, import_map, styles


class Page(NamedTuple):
    html: str
    opens_with: Answer  # Its headline and notices.


class _FrozenTab(NamedTuple):
    data: Json
    opens_with: Answer


class _Freezer:
    """Turns answers into JSON and text, which hold no world in memory."""

    def __init__(self, contents: ReportContents) -> None:
        self._exhibit = Exhibit(contents.world, spoilers=contents.spoilers)
        self._plane = cache(freeze_plane)  # Several layers lie over one V.

    def world(self) -> Json:
        return self._parcel(self._exhibit.world())

    def tab(self, tab: Tab) -> _FrozenTab:
        views = [self._view(*each) for each in tab.answers]
        data = {"id": tab.id, "title": tab.title, "views": views, "ruledOutBy": [*tab.ruled_out_by]}
        _, first = tab.answers[0]
        return _FrozenTab(data, Answer(headline=first.headline, own_notices=first.notices))

    def _view(self, name: str, answer: Answer) -> Json:
        layer = self._parcel(self._exhibit.layer(answer.layer())) if answer.layer else None
        return {"name": name, "answer": self._exhibit.answer(answer), "layer": layer}

    def _parcel(self, parcel: Parcel) -> Json:
        return {"data": parcel.data, "buffers": [*map(self._plane, parcel.planes)]}


def page_of(contents: ReportContents) -> Page:
    def frozen(chapters: Iterable[Chapter]) -> list[_FrozenTab]:
        return [tab for chapter in chapters for tab in map(_Freezer(contents).tab, chapter())]

    @cache
    def start_the_light_work() -> Callable[[], tuple[Json, list[_FrozenTab]]]:
        return beside(lambda: (_Freezer(contents).world(), frozen(contents.light)))

    tabs = frozen([partial(contents.future, start_the_light_work)])
    light_work = start_the_light_work()
    tabs += frozen(contents.heavy)
    world, light_tabs = light_work()
    tabs += light_tabs
    tabs.sort(key=lambda tab: contents.rank(tab.data["id"]))

    elements: dict[str, int] = {}  # Each strip's text has an element of its own.
    report = as_script(
        {"world": world, "tabs": [tab.data for tab in tabs]},
        default=partial(FrozenPlane.to_json, elements=elements),
    )
    first = tabs[0].opens_with
    warnings = [notice.text for notice in first.notices if notice.level is Level.WARNING]
    template = files("terravane.report").joinpath("page.html").read_text("utf-8")
    text = Template(template).substitute(
        name=_as_text(contents.world.name),
        about=_as_text(" · ".join(contents.about)),
        answer=_as_text(" ".join([first.headline, *warnings])),
        styles=styles("web", "report"),
        report=report,
        planes="\n".join(f'<script type="text/plain">{strip}</script>' for strip in elements),
        modules=as_script(import_map("web", "report")),
    )
    return Page(text, first)


def _as_text(text: str) -> str:
    """A world's name can hold bytes that are no letters."""
    return html.escape(text).encode(errors="replace").decode()
