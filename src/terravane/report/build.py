"""The report: a world, its future and its Aether on one page."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from terravane.biomes.dryad import dryad
from terravane.game.biomes import Biome
from terravane.game.seeds import pick_random_seed
from terravane.game.versions import GameVersion
from terravane.hardmode.conversion import start_hardmode
from terravane.hardmode.forecast import forecast
from terravane.hardmode.verdict import evil_name
from terravane.render.colours import BIOME_COLOURS
from terravane.report.aether import add_aether
from terravane.report.contents import BIOME_NUMBERS, Contents, colour_number
from terravane.report.outlook import add_outlook
from terravane.report.page import render_page
from terravane.report.terrain import add_belongings, add_instruments, add_pockets, add_tiles
from terravane.saves.naming import stem_of, write_output
from terravane.world.positions import AreaLike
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
    world: World,
    path: str | os.PathLike[str] | None = None,
    *,
    game: str | GameVersion | None = None,
    layout: str | None = None,
    restarted: bool = False,
    days: int = DEFAULT_DAYS,
    protect: AreaLike | Iterable[AreaLike] = (),
    spoilers: bool = True,
    random_seed: int | None = None,
    overwrite: bool = False,
) -> Report:
    """Writes the page for a world, or for the `sketch_world` of a seed.

    By default it is named after the world, in the current folder. `days` of spread are simulated,
    none if 0. `protect` adds the leaks into those areas and a quarantine plan. Without `spoilers`
    the file holds nothing of the underground or the Aether. Unless `overwrite` is set, only an
    earlier report is replaced.
    """
    contents = Contents(world, world.played_in(game), spoilers)
    random_seed = pick_random_seed(random_seed) if contents.has_tiles else None
    outlook = forecast(world, game=game, layout=layout, restarted=restarted)
    _add_biomes(contents)
    add_instruments(contents)
    add_belongings(contents)
    add_aether(contents)
    add_outlook(contents, outlook)

    sample = None
    contents.data |= {"spread": None, "works": []}
    if contents.has_tiles:
        add_pockets(contents)
        contents.words |= {"dryad": dryad(world, game=game), "random_seed": random_seed}
        if not world.hardmode:
            likeliest = outlook.scenarios[0].layout if outlook.scenarios else None
            sample = start_hardmode(
                world, game=game, layout=likeliest, random_seed=random_seed, allow_modded=True
            )
            contents.words["dryad_after"] = dryad(sample, game=game)
    contents.data["hasSample"] = sample is not None
    add_tiles(contents, sample.tiles if sample else None)
    if world.mods:
        contents.notes.append("Mods can add rules and blocks of their own, which this cannot know.")

    page = render_page(contents)
    path = Path(path or f"{stem_of(world)}.html")
    write_output(path, page, overwrite=overwrite)
    summary = f"{contents.words['verdict']} {contents.words['warning']}".strip()
    return Report(path, len(page), summary, contents.game, random_seed)


def _add_biomes(contents: Contents) -> None:
    biomes = [(biome.label, colour_number(BIOME_COLOURS[biome])) for biome in BIOME_NUMBERS]
    contents.data |= {
        "biomes": [{"name": name, "colour": colour} for name, colour in [("", 0), *biomes]],
        "hallow": BIOME_NUMBERS[Biome.HALLOW],
        "evil": BIOME_NUMBERS[contents.world.evil],
        "evilName": evil_name(contents.world).capitalize(),
    }
