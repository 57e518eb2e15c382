"""Times Terravane beside the peer, and rebuilds the tables of docs/performance.md."""

import argparse
import compileall
import os
import platform
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from markdown import DOCS, fill, table
from timing import Run, best_call, best_process, peer
from workloads import (
    COMMANDS,
    FUNCTIONS,
    NOT_AT_SCALE,
    SIDECARS,
    TARGETS,
    WORLDS,
    Subject,
    edit_every_column,
)

import terravane
from terravane.world.tiles import Tiles

MOST_MEMORY = 1 / 2  # Of the peer's.
MOST_AT_SCALE = 12

# Seconds for which each thing is run again and again, to find its best time.
_PATIENCE_FOR_TARGETS, _PATIENCE_FOR_COMMANDS, _PATIENCE_FOR_CALLS = 1, 0.25, 0.03
_SERVED = (0, 3)  # `leaks` exits with 3 when it finds one.
_PIECE = 1 << 18


class Bench:
    """A `quick` one runs everything once, with the small world in the place of the others."""

    def __init__(self, folder: Path, scratch: Path, quick: bool) -> None:
        self.folder, self.scratch, self.quick = folder, scratch, quick
        self.patience = 0 if quick else _PATIENCE_FOR_TARGETS
        self.subjects = {name: Subject(folder / file, scratch) for name, file in WORLDS.items()}
        self.small = self.subjects["small"]
        self.large = self.small if quick else self.subjects["large"]
        self.shown = {"small": self.small} if quick else self.subjects
        self.peer, self.command = cache(self._peer), cache(self._command)

    def _peer(self, subject: Subject, task: str = "load") -> tuple[Run, float] | None:
        # The peer reads few other formats, and hangs on some.
        patience = self.patience * (3 if subject is self.large else 1)
        return peer(task, subject.path, patience) if subject.world.format == 279 else None

    def _command(self, name: str, subject: Subject) -> Run | None:
        arguments = [subject.file(word) for word in COMMANDS[name].split()]
        program = [sys.executable, "-m", "terravane", *arguments]
        patience = min(self.patience, _PATIENCE_FOR_COMMANDS)
        if subject is self.large or (name == "info" and subject is self.small):
            patience = self.patience
        return best_process(program, self.scratch, patience, _SERVED)


def judged(what: str, ours: float, theirs: float, most: float, unit: str = "s") -> list[str]:
    """`most` is the share of the yardstick that we may take."""
    figures = (f"{figure:.{3 if unit == 's' else 0}f} {unit}" for figure in (ours, theirs))
    met = "yes" if ours <= most * theirs else "**no**"
    return [what, *figures, f"{ours / theirs:.2g}x", f"{most:.2g}x", met]


def bare_unpacking(sidecar: bytes) -> None:
    """In pieces that are thrown away, which is zlib's fastest."""
    stream = zlib.decompressobj(16 + zlib.MAX_WBITS)
    while not stream.eof:
        stream.decompress(sidecar, _PIECE)
        sidecar = stream.unconsumed_tail


def command_targets(bench: Bench) -> Iterator[list[str]]:
    def seconds(name: str, subject: Subject = bench.large) -> float:
        run = bench.command(name, subject)
        return run.seconds if run else float("nan")

    small_load = bench.peer(bench.small)[0].seconds
    yield judged("`info`, small", seconds("info", bench.small), small_load, 1 / 1.5)
    bare = bench.peer(bench.large)[0]
    for name, most in TARGETS.items():
        yield judged(f"`{name}`", seconds(name), bare.seconds, most)
    avoiding, plain = seconds("hardmode --avoid"), seconds("hardmode")
    yield judged("`hardmode --avoid`, beside `hardmode`", avoiding, plain, 2)

    played = bench.subjects["much built"]
    townless = Subject(bench.scratch / "townless.wld", bench.scratch)
    terravane.save(replace(played.before, npcs=(), entities=()), townless.path, overwrite=True)
    with_towns, without = (seconds("forecast", subject) for subject in (played, townless))
    yield judged("`forecast` with 28 NPCs and 7 pylons, beside none", with_towns, without, 2)

    runs = {name: bench.command(name, bench.large) for name in COMMANDS}
    peaks = {f"Memory of `{name}`": run.mebibytes for name, run in runs.items() if run}
    over = {what: peak for what, peak in peaks.items() if peak > MOST_MEMORY * bare.mebibytes}
    rest = max((peak for what, peak in peaks.items() if what not in over), default=float("nan"))
    for what, peak in (over | {f"Memory of any{' other' * bool(over)} command": rest}).items():
        yield judged(what, peak, bare.mebibytes, MOST_MEMORY, "MiB")


def library_targets(bench: Bench) -> Iterator[list[str]]:
    best = partial(best_call, patience=bench.patience / 2)
    for size, subject in (("small", bench.small), ("large", bench.large)):
        load = partial(terravane.load, subject.path)
        yield judged(f"`load`, {size}", best(load), bench.peer(subject)[1], 1 / 10)
        saving = best(lambda load=load: edit_every_column(load()))
        theirs = bench.peer(subject, "save")[1]
        yield judged(f"Load, edit and encode, {size}", saving, theirs, 1 / 60)

    for name, file in SIDECARS.items():
        path = bench.folder / file
        wld, sidecar = path.read_bytes(), path.with_suffix(".twld").read_bytes()
        ours = best(partial(terravane.decode, wld, sidecar)) - best(partial(terravane.decode, wld))
        bare = best(partial(bare_unpacking, sidecar))
        yield judged(f"What a `.twld` adds, {name}, beside its bare unpacking", ours, bare, 1.2)

    seeds = [f"1.1.1.{number}" for number in range(5000)]
    replay = best(lambda: [terravane.predict_aether(seed) for seed in seeds])
    yield judged("`predict_aether`, 5,000 small seeds, beside 1 s", replay, 1, 1)


def targets(bench: Bench) -> str:
    heading = ["", "Terravane", "Yardstick", "Ratio", "At most", "Met"]
    return table(heading, [*command_targets(bench), *library_targets(bench)])


def commands(bench: Bench) -> str:
    def cell(run: Run | None) -> str:
        return f"{run.seconds:.2f} / {run.mebibytes:.0f}" if run else "-"

    subjects = bench.shown.values()
    loads = map(bench.peer, subjects)
    rows = [["**The peer's bare load**", *(cell(load and load[0]) for load in loads)]]
    rows += [[f"`{name}`", *(cell(bench.command(name, s)) for s in subjects)] for name in COMMANDS]
    return table(["Seconds / MiB", *bench.shown], rows)


def library(bench: Bench) -> str:
    def cell(name: str, subject: Subject) -> str:
        patience = min(bench.patience, _PATIENCE_FOR_CALLS)
        try:
            return f"{1000 * best_call(lambda: FUNCTIONS[name](subject.anew()), patience):.0f}"
        except terravane.TerravaneError as error:
            print(f"{name}, {subject.path.name}: {error}", file=sys.stderr)
            return "-"

    subjects = bench.shown.values()
    for subject in subjects:
        subject.anew()  # The first time, this loads it and starts Hardmode.
    for function in FUNCTIONS.values():  # A first call imports its modules and reads its tables.
        function(bench.small)
    loads = map(bench.peer, subjects)
    rows = [["**The peer's load**", *(f"{1000 * load[1]:.0f}" if load else "-" for load in loads)]]
    rows += [[f"`{name}`", *(cell(name, s) for s in subjects)] for name in FUNCTIONS]
    return table(["Milliseconds", *bench.shown], rows)


def scale(bench: Bench) -> str:
    giant = Subject(bench.scratch / "giant.wld", bench.scratch)
    # Wider and deeper alike: 10 times the tiles, in about the same proportions.
    tiles = bench.large.world.tiles
    grid = np.tile(tiles.grid, (4, 3))[: tiles.width * 10 // 3]
    world = bench.large.world.with_tiles(Tiles(grid, tiles.palette))
    terravane.save(world.with_header(width=len(grid), height=3 * tiles.height), giant.path)
    del grid, world
    rows = []
    for name in ["freeze"] if bench.quick else [n for n in COMMANDS if n not in NOT_AT_SCALE]:
        one, ten = bench.command(name, bench.large), bench.command(name, giant)
        if not (one and ten):
            rows.append([f"`{name}`", *"-----"])
            continue
        slower, larger = ten.seconds / one.seconds, ten.mebibytes / one.mebibytes
        figures = f"{ten.seconds:.1f}", f"{slower:.1f}x", f"{ten.mebibytes:,.0f}", f"{larger:.1f}x"
        met = "yes" if max(slower, larger) <= MOST_AT_SCALE else "**no**"
        rows.append([f"`{name}`", *figures, met])
    return table(["", "Seconds", "Ratio", "MiB", "Ratio", "Met"], rows)


def machine() -> str:
    return (
        f"Measured on {os.cpu_count()} {platform.machine()} cores under {platform.system()}, "
        f"with Python {platform.python_version()} and NumPy {np.__version__}."
    )


def main() -> None:
    parts = {part.__name__: part for part in (targets, commands, library, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of the real worlds, with `cases` beside it")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="these tables")
    parser.add_argument("--quick", action="store_true", help="try it out, and write nothing")
    given = parser.parse_args()

    # An installed package has its bytecode; a checkout may not.
    compileall.compile_dir(Path(terravane.__file__).parent, quiet=1)
    write = (lambda *_: None) if given.quick else partial(fill, DOCS / "performance.md")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given.folder.resolve(), Path(scratch), given.quick)
        for name in given.only:
            start = time.perf_counter()
            text = parts[name](bench)
            print(f"{text}\n\nThat took {time.perf_counter() - start:.0f} s.\n", flush=True)
            write(name, text)
    write("machine", machine())


if __name__ == "__main__":
    main()
