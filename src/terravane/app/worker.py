"""The Python side of `scripts/worker.js`. It runs only in the browser, under Pyodide."""

import gc
import time
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np
from pyodide.ffi import can_run_sync, run_sync

from terravane.app import engine

_SECONDS_BETWEEN_REPORTS = 0.05


class Cancelled(BaseException):
    """Raised by `progress`. Like KeyboardInterrupt, it passes `except Exception`."""


def serve(
    request_json: str, arrays: Any, report: Callable[[float, str], None], is_cancelled: Any
) -> tuple[str, str, list[Any]]:
    """One call: "done" with its reply and buffers, or else the kind of failure and its details."""
    last_time, last_stage = 0.0, ""

    def progress(fraction: float, stage: str) -> None:
        nonlocal last_time, last_stage
        if stage == last_stage and time.monotonic() < last_time + _SECONDS_BETWEEN_REPORTS:
            return
        report(float(fraction), stage)
        # Suspending Python lets the worker read its messages, with no memory shared.
        if can_run_sync() and run_sync(is_cancelled()):
            raise Cancelled
        last_time, last_stage = time.monotonic(), stage

    try:
        reply, buffers = engine.call(request_json, [each.to_bytes() for each in arrays], progress)
        return "done", reply, [_flat(memoryview(each)) for each in buffers]
    except Cancelled:
        failure = "cancelled", ""
    except MemoryError:
        failure = "memory", ""
    except Exception:
        failure = "fault", traceback.format_exc()
    # Whatever the abandoned work held in cycles is free for the next call.
    gc.collect()
    return *failure, []


def _flat(view: memoryview) -> Any:
    """The bytes in row order, copied only if they do not lie so already."""
    return np.frombuffer(view if view.c_contiguous else view.tobytes(), np.uint8)
