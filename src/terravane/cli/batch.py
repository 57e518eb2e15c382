"""One command over many worlds: all cores, one row each, and a bad file stops nothing."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from terravane.cli.delivery import FAILED, Result, finish
from terravane.cli.failures import EXPECTED_FAILURES, failure_text
from terravane.cli.job import Job
from terravane.cli.terminal import say, table
from terravane.cli.workers import Died, Workers
from terravane.saves.finding import DEMO
from terravane.saves.folders import writable_folder_for
from terravane.saves.naming import distinct, file_stem
from terravane.saves.paths import real_path
from terravane.words import counted, listed

Source = Path | None

_AFTER_A_SIGNAL = 128  # Plus its number, as shells have it.
_NOT_DONE = "The batch was stopped before this world was done. Nothing was written for it."
_DIED = "The work on this world was killed or crashed, perhaps for lack of memory."


def run_batch(job: Job, sources: Sequence[Source], copies: Sequence[Path], as_json: bool) -> None:
    """`copies` are those of ours that were left out of a folder."""
    if any(
        isinstance(value, Path) for value in (*vars(job.delivery).values(), *job.options.values())
    ):
        raise click.UsageError("One output file cannot serve several worlds. Give one world.")
    # A world that is named twice must not be edited twice.
    sources = list({source and real_path(source): source for source in sources}.values())
    stems = _output_stems(sources, bool(job.options.get("beside_world")))
    tasks = [partial(_attempt, job, source, stems[source]) for source in sources]
    names = [str(source or DEMO) for source in sources]

    with Workers(tasks) as workers:  # Up to the last line, so that no signal loses the list.
        outcomes = _with_progress(workers.outcomes(), len(tasks))
        results = {n: _of_death(each) if isinstance(each, Died) else each for n, each in outcomes}
        remarks = _remarks(len(tasks) - len(results), copies)
        data = [
            {"file": name, **(results[n].data if n in results else {"error": _NOT_DONE})}
            for n, name in enumerate(names)
        ]
        # The highest status wins, so that a bad file cannot hide a problem found in another.
        status = max((result.status for result in results.values()), default=FAILED)
        if workers.signal and len(results) < len(tasks):
            status = _AFTER_A_SIGNAL + workers.signal
        if as_json:
            say(remarks, err=True)
        lines = _lines([(names[n], results[n]) for n in sorted(results)])
        finish(Result([*lines, *remarks], data, status), as_json)


def _output_stems(sources: Sequence[Source], beside_world: bool) -> dict[Source, str]:
    """For each world, a name for its picture or page that no other has in the same folder."""
    by_folder = defaultdict(list)
    for source in sorted(sources, key=bool):  # The demo first, since it has no other name.
        folder = writable_folder_for(source) if source and beside_world else Path()
        by_folder[real_path(folder)].append(source)
    stems: dict[Source, str] = {}
    for group in by_folder.values():
        names = distinct(file_stem(source.name) if source else DEMO for source in group)
        stems.update(zip(group, names, strict=True))
    return stems


def _attempt(job: Job, source: Source, output_stem: str) -> Result:
    try:
        return job(source, output_stem)
    except click.ClickException as error:
        return _failure(error.format_message(), error.exit_code)
    except EXPECTED_FAILURES as error:
        cause = failure_text(error).removeprefix(f"{source.name}: " if source else "")
        return _failure(cause.replace("\n", " "))


def _failure(cause: str, status: int = FAILED, **more: Any) -> Result:
    return Result([f"Error: {cause}"], {"error": cause, **more}, status)


def _of_death(death: Died) -> Result:
    written = list(map(str, death.written))
    said = f"It had written {listed(written)}, whole." if written else "It had changed nothing."
    return _failure(f"{_DIED} {said}", written=written)


def _lines(results: Sequence[tuple[str, Result]]) -> list[str]:
    """A row for each world with its warnings under it, and then what holds for many."""
    rows = table([[name, _row(result)] for name, result in results], indent="")
    lines = []
    for row, (_, result) in zip(rows, results, strict=True):
        lines += [row, *(f"  {warning}" for warning in result.warnings)]
    return [*lines, *dict.fromkeys(each for _, result in results for each in result.cautions)]


def _row(result: Result) -> str:
    """The answer, and what else nobody should miss."""
    labels = {"random_seed": "Random seed", "map": "Picture", "output": "Written"}
    facts = [
        f"{label}: {result.data[key]}"
        for key, label in (labels | {"backup": "Backup"}).items()
        if result.data.get(key) is not None
    ]
    headline = result.lines[0]
    return f"{headline} {'; '.join(fact for fact in facts if fact not in headline)}"


def _remarks(not_done: int, copies: Sequence[Path]) -> list[str]:
    remarks = []
    if copies:
        names = listed((copy.name for copy in copies), most=5)
        remarks.append(f"Left out, as Terravane's own copies: {names}. To take one, name it.")
    if not_done:
        remarks.append(f"Stopped, with {counted(not_done, 'world')} not done and not changed.")
    return remarks


def _with_progress(
    outcomes: Iterable[tuple[int, Result | Died]], total: int
) -> Iterable[tuple[int, Result | Died]]:
    if not sys.stderr.isatty():
        return outcomes
    from rich.console import Console
    from rich.progress import track

    return track(outcomes, "Worlds", total, console=Console(stderr=True), transient=True)
