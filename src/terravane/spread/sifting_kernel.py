"""Passes over a run's changes, which leave few for the timelines to look at."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.spread.processes.ground_kernel import Change


def add_up(
    changes: cython.const[Change][::1],
    weights: cython.const[cython.int][::1],
    gains: cython.longlong[:, ::1],
) -> None:
    """Adds to `gains[step, kind]` the tiles gained and lost, each with the weight of its row."""
    number: cython.Py_ssize_t
    with cython.nogil:
        for number in range(changes.shape[0]):
            change: Change = changes[number]
            gains[change.step, change.old] -= weights[change.y]
            gains[change.step, change.kind] += weights[change.y]


def pick(
    changes: cython.const[Change][::1],
    kinds: cython.const[cython.uchar][::1],
    squares: cython.const[cython.uchar][:, ::1],
    shift: cython.int,
) -> Any:
    """Which changes are to or from these kinds, or in these squares, `1 << shift` wide."""
    picked = np.empty(changes.shape[0], np.bool_)
    out: cython.uchar[::1] = picked.view(np.uint8)
    number: cython.Py_ssize_t
    with cython.nogil:
        for number in range(changes.shape[0]):
            change: Change = changes[number]
            out[number] = (
                kinds[change.old]
                | kinds[change.kind]
                | squares[change.x >> shift, change.y >> shift]
            )
    return picked


def places_by_step(
    changes: cython.const[Change][::1],
    kinds: cython.const[cython.uchar][::1],
    height: cython.uint,
    steps: int,
) -> tuple[Any, Any]:
    """Where in the flattened grid tiles became one of these kinds, and where each step's end."""
    places, counts = np.empty(changes.shape[0], np.uint32), np.zeros(steps, np.int32)
    out: cython.uint[::1] = places
    in_step: cython.int[::1] = counts
    found: cython.Py_ssize_t = 0
    number: cython.Py_ssize_t
    with cython.nogil:
        for number in range(changes.shape[0]):
            change: Change = changes[number]
            if kinds[change.kind]:
                out[found] = change.x * height + change.y
                in_step[change.step] += 1
                found += 1
    return places[:found], counts.cumsum()
