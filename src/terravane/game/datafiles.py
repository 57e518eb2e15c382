"""Reads the JSON tables that ship in `data/` into the records that describe them."""

import json
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import cache
from pathlib import Path
from types import NoneType
from typing import Any, Literal, TypeVar, get_args, get_origin

Table = TypeVar("Table")
Ids = tuple[int, ...]
_Reader = Callable[[Any], Any]


def data_file(name: str) -> Any:
    return json.loads((Path(__file__).parent / "data" / f"{name}.json").read_bytes())


def read_as(record: type[Table], source: Any) -> Table:
    """JSON as a `NamedTuple`, with the keys, tuples and records that its annotations ask for.

    A key that a record lacks is an error. Plain values are taken on trust, and checked by a test.
    """
    table: Table = _record_reader(record)(source)
    return table


def read_rows(row: type[Table], name: str) -> dict[int, Table]:
    """A file that has one row for each id."""
    rows: dict[int, Table] = _mapping_reader(int, row)(data_file(name))
    return rows


@cache
def _reader(kind: Any) -> _Reader | None:
    """None where JSON's own value will do."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Mapping:
        return _mapping_reader(*parts)
    if origin is tuple:
        item = _reader(parts[0])
        return (lambda items: tuple(map(item, items))) if item else tuple
    if NoneType in parts:
        present = _reader(parts[0])
        return (lambda value: None if value is None else present(value)) if present else None
    if names := _names(kind):
        return names.__getitem__
    return _record_reader(kind) if hasattr(kind, "_fields") else None


def _mapping_reader(key_kind: Any, value_kind: Any) -> _Reader:
    key = _reader(key_kind) or key_kind
    value = _reader(value_kind)
    return lambda table: dict(
        zip(map(key, table), map(value, table.values()) if value else table.values(), strict=True)
    )


def _names(kind: Any) -> dict[str, Any]:
    """The members of an enum, a `Literal` or a union of those, by their spelling in JSON."""
    if get_origin(kind) is Literal:
        return {name: name for name in get_args(kind)}
    if isinstance(kind, type) and issubclass(kind, StrEnum):
        return {member.value: member for member in kind}
    return {name: member for part in get_args(kind) for name, member in _names(part).items()}


def _record_reader(record: Any) -> _Reader:
    nested = {
        field: read for field, kind in record.__annotations__.items() if (read := _reader(kind))
    }

    def read_record(row: dict[str, Any]) -> Any:
        if nested.keys().isdisjoint(row):
            return record(**row)
        return record(**row | {key: read(row[key]) for key, read in nested.items() if key in row})

    return read_record
