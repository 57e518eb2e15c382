"""Rebuilds the tables of docs/accuracy.md: python benchmarks/accuracy.py FOLDER_OF_WORLDS."""

import sys
from pathlib import Path

import aether_accuracy
import hardmode_accuracy
import prepare_accuracy
import seed_accuracy
import spread_accuracy
import taking_back_accuracy
from markdown import DOCS, fill


def main(folder: Path) -> None:
    page = DOCS / "accuracy.md"
    pairs = list(hardmode_accuracy.pairs(folder))
    if not pairs:
        raise SystemExit(f"{folder} has no pair of NAME.pre.wld and NAME.post.wld.")
    # A dungeon on the right gives the most scenarios.
    calibrated = next((pair for pair in pairs if not pair.pre.dungeon_on_left), pairs[0])
    fill(page, "forecast", hardmode_accuracy.forecast_table(pairs))
    fill(page, "found", hardmode_accuracy.found_table(folder))
    fill(page, "conversion", hardmode_accuracy.conversion_tables(pairs))
    fill(page, "growth", hardmode_accuracy.growth_table(pairs))
    fill(page, "calibration", hardmode_accuracy.calibration_table(calibrated.pre))
    fill(page, "spread", spread_accuracy.rate_table(folder.resolve().parent / "cases"))
    fill(page, "seeds", seed_accuracy.tables(folder))
    fill(page, "taken back", taking_back_accuracy.real_table(pairs))
    fill(page, "never struck", taking_back_accuracy.simulated_table(pairs))
    fill(page, "prepare", prepare_accuracy.tables(folder))
    fill(page, "aether", aether_accuracy.tables(folder))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]))
