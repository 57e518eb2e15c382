"""One HTML file that holds the results, the scripts and the styles, and asks for nothing else."""

import base64
from importlib.resources import files

import jinja2

from terravane.game.units import percent
from terravane.report.contents import Contents


def render_page(contents: Contents) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("terravane.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["percent"] = percent
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = templates.get_template("page.html").render(
        **vars(contents),
        world=contents.world,
        has_tiles=contents.has_tiles,
        styles="\n".join(_sources("styles", ".css").values()),
        # An import map of data URLs lets the modules stay modules, with no bundler.
        modules={
            f"report/{name}": _data_url(f"{source}//# sourceURL={name}")
            for name, source in _sources("scripts", ".js").items()
        },
    )
    return page.encode(errors="replace")


def _sources(folder: str, ending: str) -> dict[str, str]:
    entries = sorted(files("terravane.report").joinpath(folder).iterdir(), key=lambda e: e.name)
    return {
        entry.name: entry.read_text("utf-8") for entry in entries if entry.name.endswith(ending)
    }


def _data_url(script: str) -> str:
    return f"data:text/javascript;base64,{base64.b64encode(script.encode()).decode()}"
