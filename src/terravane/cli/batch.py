"""One command over many worlds: all cores, one row each, and a bad file stops nothing."""

import os
import signal
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import click

from terravane.cli.delivery import Result, finish
from terravane.cli.job import DEMO, Job
from terravane.cli.terminal import OUT_OF_MEMORY, table
from terravane.cli.text import notice_text
from terravane.errors import TerravaneError

_FAILED = 1


def run_batch(job: Job, sources: list[Path | None], as_json: bool) -> None:
    # These take a while to import, and most runs are no batch.
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    if any(
        isinstance(value, Path) for value in (*vars(job.delivery).values(), *job.options.values())
    ):
        raise click.UsageError("One output file cannot serve several worlds. Give one world.")
    # A world that is named twice must not be edited twice.
    sources = list({source and source.resolve(): source for source in sources}.values())
    pool = ProcessPoolExecutor(
        min(len(sources), os.cpu_count() or 1, 61),  # Windows cannot wait on more.
        # Forking spares each worker the imports, but is safe only on Linux.
        mp_context=get_context("fork" if sys.platform == "linux" else "spawn"),
        # On Ctrl-C, the worlds in hand are finished and the rest are dropped.
        initializer=partial(signal.signal, signal.SIGINT, signal.SIG_IGN),
    )
    try:
        results = list(_with_progress(pool.map(partial(_attempt, job), sources), len(sources)))
    finally:
        pool.shutdown(cancel_futures=True)

    names = [str(source or DEMO) for source in sources]
    rows = [[name, _row(result)] for name, result in zip(names, results, strict=True)]
    data = [{"file": name, **result.data} for name, result in zip(names, results, strict=True)]
    statuses = {result.status for result in results}
    status = _FAILED if _FAILED in statuses else max(statuses)
    cautions = dict.fromkeys(caution for result in results for caution in result.cautions)
    finish(Result([*table(rows, indent=""), *cautions], data, status), as_json)


def _attempt(job: Job, source: Path | None) -> Result:
    try:
        return job(source)
    except TerravaneError as error:
        cause = (
            notice_text(error.notice)
            .removeprefix(f"{source.name}: " if source else "")
            .replace("\n", " ")
        )
    except MemoryError:
        cause = OUT_OF_MEMORY
    return Result([f"Error: {cause}"], {"error": cause}, _FAILED)


def _row(result: Result) -> str:
    """The answer, and what else nobody should miss."""
    labels = {"random_seed": "Random seed", "output": "Written", "backup": "Backup"}
    given = [key for key in labels if result.data.get(key) is not None]
    facts = "; ".join(f"{labels[key]}: {result.data[key]}" for key in given)
    return " ".join([result.lines[0], *result.warnings, facts])


def _with_progress(results: Iterable[Result], total: int) -> Iterable[Result]:
    if not sys.stderr.isatty():
        return results
    from rich.console import Console
    from rich.progress import track

    return track(results, "Worlds", total, console=Console(stderr=True), transient=True)
