"""Answers and layers, frozen into one HTML file that asks for nothing else."""

import html
from importlib.resources import files
from string import Template

from terravane.answers.answer import Answer
from terravane.answers.report import ReportContents
from terravane.notices import Level
from terravane.report.planes import deflate_plane
from terravane.web.exhibit import Exhibit
from terravane.web.parcel import Json, Parcel
from terravane.web.sources import as_script, import_map, styles


def page_of(contents: ReportContents) -> str:
    exhibit = Exhibit(contents.world, spoilers=contents.spoilers, aether=contents.aether)
    planes: list[str] = []
    # By where they lie in memory, which keeping them holds fast: several layers lie over one V.
    numbers: dict[tuple[int, int], tuple[int, object]] = {}

    def frozen(parcel: Parcel) -> Json:
        buffers = []
        for values in parcel.buffers:
            key = values.ctypes.data, values.nbytes
            if key not in numbers:
                numbers[key] = len(planes), values
                planes.append(deflate_plane(values))
            buffers.append((numbers[key][0], values.itemsize, len(values)))
        return {"data": parcel.data, "buffers": buffers}

    def view(name: str, answer: Answer) -> Json:
        layer = frozen(exhibit.layer(answer.layer())) if answer.layer else None
        return {"name": name, "answer": exhibit.answer(answer), "layer": layer}

    tabs = [
        {
            "id": tab.id,
            "title": tab.title,
            "views": [view(*each) for each in tab.answers],
            "ruledOutBy": list(tab.ruled_out_by),
        }
        for tab in contents.tabs
    ]
    report = {"world": frozen(exhibit.world()), "tabs": tabs}
    first = contents.first_answer
    warnings = [notice.text for notice in first.notices if notice.level is Level.WARNING]
    template = files("terravane.report").joinpath("page.html").read_text("utf-8")
    return Template(template).substitute(
        name=_as_text(contents.world.name),
        about=_as_text(" · ".join(contents.about)),
        answer=_as_text(" ".join([first.headline, *warnings])),
        styles=styles("web", "report"),
        report=as_script(report),
        planes="\n".join(f'<script type="text/plain">{plane}</script>' for plane in planes),
        modules=as_script(import_map("web", "report")),
    )


def _as_text(text: str) -> str:
    """A world's name can hold bytes that are no letters."""
    return html.escape(text).encode(errors="replace").decode()
