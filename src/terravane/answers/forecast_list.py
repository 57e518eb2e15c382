"""The forecast for each seed in a list: the Hallow's side, and the chances for each biome."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from terravane.answers.answer import Answer, Section
from terravane.answers.cells import Cell, Chance
from terravane.answers.forecast_verdict import verdict
from terravane.answers.seed_lists import SeedRow, listed_rows, note_of, table_row, with_unread
from terravane.answers.standing import rules_assumed
from terravane.game.versions import NEWEST_GAME, GameVersion
from terravane.hardmode.forecast import Forecast, forecast
from terravane.hardmode.stripe import Side
from terravane.notices import Notice, note
from terravane.seeds.lists import ListedSeed
from terravane.seeds.seed import Generation, Seed
from terravane.seeds.sketch import Sketch, sketch_world
from terravane.words import percent
from terravane.world.places import REGIONS

_FIGURES = "chance_of_evil", "chance_of_hallow", "evil", "hallow"
# The keys of a row, in a spreadsheet's order. Scripts count on it: add only at the end.
COLUMNS = (
    *("seed", "size", "made_in", "game", "dungeon", "hallow_side", "hallow_side_chance"),
    *(f"{biome}_{figure}" for biome in REGIONS for figure in _FIGURES),
    *("evil_by_chance", "ores", "note", "error"),
    *("seed_as_read", "seed_is_text", "secret_seeds", "remarks", "rules_assumed", "made_in_words"),
)


def forecast_rows(
    seeds: Iterable[ListedSeed],
    *,
    size: str | None = None,
    made_in: str | None = None,
    literal: bool = False,
    game: str | GameVersion | None = None,
    layout: str | None = None,
    restarted: bool = False,
    in_words: Callable[[Notice], str] = str,
) -> Iterator[SeedRow]:
    """One for each seed and each version that may have created its world, or one with its error."""
    played = NEWEST_GAME if game is None else GameVersion.parse(game)

    def worlds(seed: Seed, given: str | None) -> Iterator[tuple[Generation, SeedRow]]:
        openable = [version for version in seed.versions(given) if version <= played]
        tried: Sequence[str | GameVersion | None] = [*openable] or [given]
        for version in tried:
            sketch = sketch_world(seed, made_in=version).for_game(game)
            the_forecast = forecast(sketch, game=game, layout=layout, restarted=restarted)
            yield sketch.generation, _row(the_forecast, sketch)

    return listed_rows(seeds, worlds, COLUMNS, size, made_in, literal, in_words)


def tell_forecast_rows(rows: Sequence[SeedRow]) -> Answer:
    pairs = [f"{biome.capitalize()}: {who}" for biome in REGIONS for who in ("evil", "Hallow")]
    last = "Note" * any(map(note_of, rows))
    columns = ["Seed", "Made in", "Played in", "Hallow's side", *pairs, last]
    assumed = any(row["rules_assumed"] for row in rows)
    rough = note(
        "The snow's place is sure, the desert's likely and the jungle's a guess. "
        "Ask about a single seed for its map, and for where the V lands."
    )
    return Answer(
        headline=with_unread("These are the chances that each seed's V cuts into a biome.", rows),
        sections=[Section(rows=[table_row(row, _cells(row)) for row in rows], columns=columns)],
        own_notices=[rough, *[rules_assumed(NEWEST_GAME)] * assumed],
        facts={"seeds": rows},
    )


def _row(forecast: Forecast, sketch: Sketch) -> SeedRow:
    row: SeedRow = {"game": forecast.game.short_name, "rules_assumed": forecast.game.rules_assumed}
    if sketch.dungeon_known:
        row["dungeon"] = "west" if sketch.dungeon_on_left else "east"
    if land := sketch.land:
        row |= {"evil_by_chance": land.evil_by_chance, "ores": list(land.ores)}
    else:
        row["note"] = "Its biomes are not known."
    if not forecast.scenarios:
        return row | {"note": verdict(forecast)}
    side: Side = forecast.scenarios[0].hallow.side
    chance = sum(each.probability for each in forecast.scenarios if each.hallow.side is side)
    row["hallow_side"] = "either" if forecast.is_toss_up else side.compass.lower()
    row["hallow_side_chance"] = round(chance, 4)
    for risk in forecast.regions:
        row |= {f"{risk.name}_{figure}": round(getattr(risk, figure), 4) for figure in _FIGURES}
    return row


def _cells(row: SeedRow) -> Iterator[Cell]:
    yield from (row[key] or "" for key in ("made_in_words", "game"))
    side = row["hallow_side"] or ""
    is_told = side not in ("", "either")
    yield f"{side.capitalize()} ({percent(row['hallow_side_chance'])})" if is_told else side
    for chance in (row[f"{biome}_{figure}"] for biome in REGIONS for figure in _FIGURES[:2]):
        yield "" if chance is None else Chance(chance)
