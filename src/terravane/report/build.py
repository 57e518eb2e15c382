"""The report: a world, its future and its Aether on one page."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from terravane.areas.parsing import Areas, parse_area, parse_areas
from terravane.biomes.dryad import dryad
from terravane.errors import InputError, SaveError
from terravane.game.biomes import Biome
from terravane.game.seeds import pick_random_seed
from terravane.game.versions import GameVersion
from terravane.hardmode.forecast import Forecast, forecast
from terravane.hardmode.plan import plan_hardmode
from terravane.layers.colours import BIOME_COLOURS
from terravane.report.aether import add_aether
from terravane.report.contents import BIOME_NUMBERS, Contents, colour_number
from terravane.report.outlook import add_outlook
from terravane.report.page import render_page
from terravane.report.quarantine import add_quarantine
from terravane.report.spread import add_spread
from terravane.report.terrain import add_belongings, add_instruments, add_pockets, add_tiles
from terravane.saves.files import write_output
from terravane.saves.folders import writable_folder_for
from terravane.saves.naming import stem_of
from terravane.seeds.sketch import Sketch
from terravane.spread.simulation import SpreadSimulation, simulate_spread
from terravane.world.area import Area, Box
from terravane.world.world import World

DEFAULT_DAYS = 100


@dataclass(frozen=True)
class Report:
    """A page that has been written."""

    path: Path
    size: int  # Bytes.
    verdict: str
    game: GameVersion
    random_seed: int | None  # None for a seed's sketch, of which nothing is simulated.


def write_report(
    world: World | Sketch,
    path: str | os.PathLike[str] | None = None,
    *,
    game: str | GameVersion | None = None,
    layout: str | None = None,
    restarted: bool = False,
    days: int = DEFAULT_DAYS,
    protect: Areas = (),
    spoilers: bool = True,
    random_seed: int | None = None,
    beside_world: bool = False,
    overwrite: bool = False,
) -> Report:
    """Writes the page for a world, or for the `sketch_world` of a seed.

    By default it is named after the world, in the current folder or else `beside_world`, but never
    in Steam Cloud. `days` of spread are simulated, none if 0. `protect` adds the leaks into those
    areas and a quarantine plan. Without `spoilers` the file holds nothing of the underground or
    the Aether. Unless `overwrite` is set, only an earlier report is replaced.
    """
    asked_game, game = game, world.played_in(game)
    contents = Contents(
        world.for_game(game) if isinstance(world, Sketch) else world, game, spoilers
    )
    world = contents.world
    contents.data |= {"quarantine": None, "spread": None}
    _add_biomes(contents)
    add_instruments(contents)
    add_belongings(contents)
    add_aether(contents)
    asked = [protect] if isinstance(protect, str | Box | Area | np.ndarray) else list(protect)
    if areas := parse_areas(world, asked):
        if not contents.has_tiles:
            raise InputError(
                "A seed does not tell the blocks, so it cannot show leaks. Give a world."
            )
        names = (each if isinstance(each, str) else parse_area(world, each).name for each in asked)
        add_quarantine(contents, areas, ", ".join(name or "the area" for name in names))

    outlook = forecast(contents.subject, game=asked_game, layout=layout, restarted=restarted)
    if contents.has_tiles:
        random_seed = pick_random_seed(random_seed)
        sample, spread = _add_future(contents, outlook, days, random_seed)
    else:
        random_seed = sample = spread = None
    add_outlook(contents, outlook, spread)
    add_tiles(contents, sample.tiles if sample else None)
    if contents.has_tiles:
        add_pockets(contents)

    page = render_page(contents)
    if path is None:
        path = _write_unnamed(world, page, beside_world, overwrite)
    else:
        write_output(Path(path), page, overwrite=overwrite)
    summary = f"{contents.words['verdict']} {contents.words['warning']}".strip()
    return Report(Path(path), len(page), summary, contents.game, random_seed)


def _add_future(
    contents: Contents, outlook: Forecast, days: int, random_seed: int
) -> tuple[World | None, SpreadSimulation | None]:
    """One way that it can go: a V, unless the world has had its own, and the spread from there."""
    world, game = contents.world, contents.game
    contents.words |= {"dryad": dryad(world, game=game), "random_seed": random_seed}
    layout = outlook.scenarios[0].layout if outlook.scenarios else None
    options: dict[str, Any] = {"game": game, "layout": layout, "random_seed": random_seed}
    spread = simulate_spread(world, days, hardmode=True, **options) if days else None
    if spread:
        add_spread(contents, spread)
    sample = None
    if not world.hardmode:
        sample = spread.start if spread else plan_hardmode(world, **options).after
        contents.words["dryad_after"] = dryad(sample, game=game)
    if world.mods:
        contents.notes.append("Mods can add blocks and rules of their own, which this cannot know.")
    return sample, spread


def _write_unnamed(world: World, page: bytes, beside_world: bool, overwrite: bool) -> Path:
    """In the first folder that takes it: the current one, the world's, or a temporary one."""
    name = f"{stem_of(world)}.html"
    neighbours = [] if beside_world and world.origin else [Path(name)]
    neighbours += [world.origin.path] if world.origin else []
    for neighbour in neighbours:
        path = writable_folder_for(neighbour) / name
        try:
            write_output(path, page, overwrite=overwrite)
        except SaveError as error:
            if not isinstance(error.__cause__, OSError):
                raise
        else:
            return path
    path = Path(tempfile.mkdtemp(prefix="terravane-"), name)
    write_output(path, page)
    return path


def _add_biomes(contents: Contents) -> None:
    biomes = [(biome.label, colour_number(BIOME_COLOURS[biome])) for biome in BIOME_NUMBERS]
    contents.data |= {
        "biomes": [{"name": name, "colour": colour} for name, colour in [("", 0), *biomes]],
        "hallow": BIOME_NUMBERS[Biome.HALLOW],
        "evil": BIOME_NUMBERS[contents.world.evil],
    }
