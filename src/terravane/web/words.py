"""An answer for a page's panel."""

from terravane.answers.answer import Answer, Curve, Row, Section
from terravane.answers.cells import Cell, Chance, Position, cell_json
from terravane.layers.colours import BIOME_COLOURS
from terravane.layers.spoilers import Spoils
from terravane.notices import Notice
from terravane.web.marks import plain_box
from terravane.web.parcel import Json, colour_number
from terravane.world.area import Box


def pack_answer(answer: Answer, included: Box | None = None) -> Json:
    """With `included`, the Aether and what spoils the underground outside that are left out."""
    if included and answer.spoils is not Spoils.NOTHING:
        raise ValueError("All of this answer is a spoiler.")
    sections = (_section(section, included) for section in answer.sections)
    return {
        "headline": answer.headline,
        "spoils": answer.spoils,
        "sections": [section for section in sections if section],
        "notices": [_notice(notice, included) for notice in answer.notices],
    }


def _section(section: Section, included: Box | None) -> Json | None:
    rows = [(number, row, _place_of(row)) for number, row in enumerate(section.rows, 1)]
    clip = None if section.spoils is Spoils.NOTHING else included
    if clip and (section.spoils is Spoils.AETHER or not rows):
        return None
    if clip:
        rows = [(number, row, at) for number, row, at in rows if at and clip.holds(*at)]
    if not (section.text or section.rows):
        return None
    return {
        "title": section.title,
        "text": list(section.text),
        "columns": list(section.columns),
        "rows": [
            {
                "number": number,
                "cells": [*map(_cell, row.cells)],
                "details": list(row.details),
                "box": row.box and plain_box(row.box.within(clip or row.box)),
                "kind": row.kind,
                "at": at and {"x": int(at[0]), "y": int(at[1])},
            }
            for number, row, at in rows
        ],
        "chart": [*map(_curve, section.chart)],
        "numbered": section.numbered,
        "mostShown": section.most_shown,
        "spoils": section.spoils,
        "leftOut": len(section.rows) - len(rows),
    }


def _curve(curve: Curve) -> Json:
    colour = colour_number(BIOME_COLOURS[curve.biome])
    return {"name": curve.biome.label, "colour": colour, "percents": [*map(int, curve.percents)]}


def _place_of(row: Row) -> tuple[int, int] | None:
    """The deepest tile that its words name, or else the middle of its box."""
    named = [(cell.x, cell.y) for cell in row.cells if isinstance(cell, Position)]
    return max(named, key=lambda tile: tile[1], default=row.box.center if row.box else None)


def _cell(cell: Cell) -> Json:
    if isinstance(cell, Chance):
        colour = colour_number(BIOME_COLOURS[cell.of]) if cell.of else None
        return cell_json(cell) | {"value": float(cell.value), "colour": colour}
    return cell_json(cell)


def _notice(notice: Notice, included: Box | None) -> Json:
    is_hidden = included and notice.at and not included.holds(*notice.at)
    return notice.to_json() | ({"at": None} if is_hidden else {})
