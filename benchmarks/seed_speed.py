"""How fast seeds are searched. Rebuilds its table in docs/performance.md.

python benchmarks/seed_speed.py
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
from markdown import DOCS, fill, table

from terravane.seeds.search.sieve import BLOCK, Sieve
from terravane.seeds.search.wish import read_wish

_SOMEWHERE = 40_000  # A block whose seeds are of several classes.
_USUAL_WISH = "--game", "1.4.4", "--evil-misses", "jungle", "--aether-above", "400 deep"


def per_second(seeds: int, work: Callable[[], object]) -> float:
    """By this process's own time, so that others on the computer do not count."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return seeds / min(times)


def sifting(blocks: int, size: str, **conditions: object) -> float:
    sieve = Sieve(read_wish(size=size, game="1.4.4", **conditions))

    def sift() -> None:
        for block in range(_SOMEWHERE, _SOMEWHERE + blocks):
            seeds, _ = sieve.sifted(block)
            if "aether_above" in conditions:
                sieve.at_their_depth(seeds)

    return per_second(blocks * BLOCK, sift)


def walking(size: str) -> float:
    sieve = Sieve(read_wish(size=size, game="1.4.4", aether_above=400))
    seeds = np.arange(1000, dtype=np.int32) + _SOMEWHERE * BLOCK
    return per_second(len(seeds), lambda: sieve.at_their_depth(seeds))


def twenty_seeds(size: str) -> float:
    command = [sys.executable, "-m", "terravane", "seeds", "--size", size, *_USUAL_WISH]
    times = []
    for _ in range(3):
        before = sum(os.times()[2:4])  # The CPU time of children.
        subprocess.run([*command, "--count=20", "--random-seed=1"], check=True, capture_output=True)
        times.append(sum(os.times()[2:4]) - before)
    return min(times)


def main() -> None:
    rates: dict[str, Callable[[str], float]] = {
        "The V alone: `--hallow`, `--from-spawn`": lambda size: sifting(
            500, size, hallow="west", from_spawn=800, restarted=True
        ),
        "The set-up of every seed: `--ores`": lambda size: sifting(15, size, ores="tin"),
        "`--evil-misses jungle`": lambda size: sifting(15, size, evil_misses="jungle"),
        "The terrain of every seed": walking,
        "`--aether-above 250`, which spares most seeds the terrain": lambda size: sifting(
            1, size, aether_above=250
        ),
    }
    sizes = "small", "large"
    rows = [
        [name, *(f"{float(f'{rate(s):.3g}'):,.0f}" for s in sizes)] for name, rate in rates.items()
    ]
    usual = (
        "Twenty seeds whose evil misses the jungle, with the Aether above 400': the whole command"
    )
    rows.append([usual, *(f"{twenty_seeds(size):.2f} s" for size in sizes)])
    text = table(["Seeds a second, on one core", *sizes], rows)
    print(text)
    fill(DOCS / "performance.md", "seeds", text)


if __name__ == "__main__":
    main()
