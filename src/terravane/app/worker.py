"""The Python side of `scripts/worker.js`. It runs only in the browser, under Pyodide."""

from typing import Any

from pyodide.ffi import can_run_sync, run_sync

from terravane.app import engine
from terravane.app.hosting import Cancelled, Progress, outcome_of


def serve(request_json: str, arrays: Any, tell: Progress, is_cancelled: Any) -> tuple[Any, ...]:
    """One call, and its `Outcome`."""

    def report(fraction: float, stage: str) -> None:
        tell(fraction, stage)
        # Suspending Python lets the worker read its messages, with no memory shared.
        if can_run_sync() and run_sync(is_cancelled()):
            raise Cancelled

    def work(progress: Progress) -> Any:
        return engine.call(request_json, [each.to_bytes() for each in arrays], progress)

    return tuple(outcome_of(work, report))
