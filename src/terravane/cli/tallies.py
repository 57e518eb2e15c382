"""What an edit changed, in words and for JSON."""

from typing import Any

from terravane.cli.words import table
from terravane.game.ids import Block, Wall
from terravane.world.changes import Changes

_MOST_ROWS = 8


def change_data(changes: Changes) -> dict[str, Any]:
    return {
        "tiles": changes.count,
        **{
            key: [
                {
                    "from": catalog.name(old),
                    "to": catalog.name(new),
                    "from_id": old,
                    "to_id": new,
                    "tiles": tiles,
                }
                for (old, new), tiles in tally.most_common()
            ]
            for key, catalog, tally in (
                ("blocks", Block, changes.blocks),
                ("walls", Wall, changes.walls),
            )
        },
    }


def change_lines(changes: Changes) -> list[str]:
    """The commonest changes of block and of wall."""
    data = change_data(changes)
    lines = []
    for key in ("blocks", "walls"):
        rows = [
            [f"{row['tiles']:,}", f"{row['from']} to {row['to']}"] for row in data[key][:_MOST_ROWS]
        ]
        if rest := data[key][_MOST_ROWS:]:
            rows.append([f"{sum(row['tiles'] for row in rest):,}", f"of {len(rest)} other kinds"])
        if rows:
            lines += ["", f"{key.capitalize()} changed:", *table(rows, right=[0])]
    return lines
