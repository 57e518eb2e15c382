"""What both hosts do round a call: pace its progress, and survive its failure."""

import gc
import time
import traceback
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Progress = Callable[[float, str], None]

_SECONDS_BETWEEN_REPORTS = 0.05


class Cancelled(BaseException):
    """Raised by `progress`. Like KeyboardInterrupt, it passes `except Exception`."""


class Outcome(NamedTuple):
    kind: str  # "done", "cancelled", "memory" or "fault".
    text: str  # The reply, or the details of a fault.
    buffers: list[NDArray[np.uint8]]


def outcome_of(work: Callable[[Progress], tuple[str, Sequence[Any]]], report: Progress) -> Outcome:
    """`report` hears of the work's progress now and then, and may raise `Cancelled`."""
    last_time, last_stage = 0.0, ""

    def progress(fraction: float, stage: str) -> None:
        nonlocal last_time, last_stage
        if stage != last_stage or time.monotonic() >= last_time + _SECONDS_BETWEEN_REPORTS:
            report(float(fraction), stage)
            last_time, last_stage = time.monotonic(), stage

    try:
        reply, buffers = work(progress)
        return Outcome("done", reply, [_flat(memoryview(each)) for each in buffers])
    except Cancelled:
        failure = "cancelled", ""
    except MemoryError:
        failure = "memory", ""
    except Exception:
        failure = "fault", traceback.format_exc()
    # Whatever the abandoned work held in cycles is free for the next call.
    gc.collect()
    return Outcome(*failure, [])


def _flat(view: memoryview) -> NDArray[np.uint8]:
    """The bytes in row order, copied only if they do not lie so already."""
    return np.frombuffer(view if view.c_contiguous else view.tobytes(), np.uint8)
