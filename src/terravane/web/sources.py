"""The scripts and the styles of a page, ready to be put into it. There is no build step."""

import base64
import json
from collections.abc import Callable, Iterator
from importlib.resources import files
from typing import Any


def styles(*packages: str) -> str:
    """Those in `styles/` of each package, such as "web", in the order of their names."""
    return "\n".join(text for package in packages for _, text in _read(package, "styles", ".css"))


def import_map(*packages: str) -> dict[str, dict[str, str]]:
    """It makes `scripts/viewer.js` of "web" the module "web/viewer.js", and so on."""
    return {
        "imports": {
            f"{package}/{name}": _data_url(f"{text}//# sourceURL={package}/{name}")
            for package in packages
            for name, text in _read(package, "scripts", ".js")
        }
    }


def as_script(data: Any, default: Callable[[Any], Any] | None = None) -> str:
    """JSON in which no text can end the element that holds it."""
    return json.dumps(data, separators=(",", ":"), default=default).replace("<", "\\u003c")


def _read(package: str, folder: str, ending: str) -> Iterator[tuple[str, str]]:
    entries = files(f"terravane.{package}").joinpath(folder).iterdir()
    for entry in sorted(entries, key=lambda entry: entry.name):
        if entry.name.endswith(ending):
            yield entry.name, entry.read_text("utf-8")


def _data_url(script: str) -> str:
    return f"data:text/javascript;base64,{base64.b64encode(script.encode()).decode()}"
