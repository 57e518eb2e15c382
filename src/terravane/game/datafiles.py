"""The JSON tables that ship in `data/`."""

import json
from functools import cache
from pathlib import Path
from typing import Any


@cache
def data_file(name: str) -> dict[str, Any]:
    """One table, read once and shared: do not modify it."""
    table: dict[str, Any] = json.loads(
        (Path(__file__).parent / "data" / f"{name}.json").read_bytes()
    )
    return table
