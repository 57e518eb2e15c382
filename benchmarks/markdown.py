"""Tables for the docs, and putting them in their place."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def fill(page: Path, name: str, text: str) -> None:
    """Replaces what stands between `<!-- name -->` and `<!-- end -->`."""
    marked = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    filled, found = marked.subn(lambda m: f"{m[1]}{text.strip()}\n{m[2]}", page.read_text("utf-8"))
    if not found:
        raise SystemExit(f"{page.name} has no place for the table {name}.")
    page.write_text(filled, "utf-8")
