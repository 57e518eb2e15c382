"""Seeds that meet a player's wishes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from terravane.answers.answer import Answer, Row, Section
from terravane.game.units import depth_words
from terravane.game.versions import LAST_1_4_4, Era
from terravane.notices import ASK, Notice, Remedy, note
from terravane.seeds.search.candidate import FoundSeed
from terravane.seeds.search.run import Ending, SeedSearch, search_seeds
from terravane.seeds.search.v_wishes import v_wishes
from terravane.seeds.search.wish import SeedWish
from terravane.words import capitalised, counted, listed

if TYPE_CHECKING:
    from terravane.layers.layer import Layer


def answer_seeds(**options: Any) -> Answer:
    """Runs `search_seeds`, whose keywords it takes, to its end."""
    return tell_seeds(deque(search_seeds(**options), maxlen=1).pop())


def tell_seeds(search: SeedSearch) -> Answer:
    """Of any step: one that has not ended counts as stopped."""
    rows = [seed_row(found) for found in search.found]
    return Answer(
        headline=_headline(search),
        sections=[Section(rows=rows, columns=("Seed", "Why it fits"))] * bool(rows),
        own_notices=list(_notices(search)),
        facts=search.to_json(),
        rules=search.wish.game,
        problem_found=not rows,
    )


def seed_row(found: FoundSeed) -> Row:
    return Row((str(found.seed), capitalised("; ".join(map(str, found.reasons)))), kind="seed")


def seed_map(found: FoundSeed, *, restarted: bool = False) -> "Layer":
    """A map to pick by: its biomes, its V and, if that was asked about, its Aether."""
    from terravane.hardmode.forecast import forecast
    from terravane.layers.colours import PINK
    from terravane.layers.hardmode import forecast_layer
    from terravane.layers.layer import Pin, Spoils

    layer = forecast_layer(forecast(found.sketch, game=found.game, restarted=restarted))
    if found.aether is None:
        return layer
    depth = found.sketch.layout.depth(found.aether[1])
    aether = Pin(*found.aether, "aether", "Aether", depth, PINK, spoils=Spoils.NOTHING)
    return replace(layer, marks=[*layer.marks, aether])


def wish_in_words(wish: SeedWish) -> str:
    """Such as "a small world in Terraria 1.4.4 where the evil misses the jungle"."""
    parts = [
        f"{doing} {listed(f'the {each.biome}' for each in alike)}"
        for doing, alike in groupby(wish.crossings, lambda crossing: crossing.doing)
    ]
    parts += [each.wanted for each in v_wishes(replace(wish, crossings=()))]
    aether = [f"in the {wish.aether.compass}"] if wish.aether else []
    depths = ("above", wish.aether_above), ("below", wish.aether_below)
    aether += [f"{word} {depth_words(feet)}" for word, feet in depths if feet is not None]
    parts += [f"the Aether is {', '.join(aether)}"] * bool(aether)
    parts += [f"the dungeon is in the {wish.dungeon.compass}"] if wish.dungeon else []
    parts += [f"the evil is {wish.evil.label}"] if wish.evil else []
    parts += [f"the ores include {listed(wish.ores)}"] * bool(wish.ores)
    game = "1.4.5 or later" if wish.game.era >= Era.V1_4_5 else wish.game.short_name
    return f"a {wish.size} world in Terraria {game} where {listed(parts)}"


def progress_in_words(search: SeedSearch) -> str:
    return f"{len(search.found):,} of {search.count:,} found, {search.tested:,} tested"


def _headline(search: SeedSearch) -> str:
    world, found = wish_in_words(search.wish), len(search.found)
    if search.ending is Ending.ALL_TESTED:
        seeds = f"only {counted(found, 'seed')}" if found else "no seed"
        return f"Of all {search.tested:,}, the search found {seeds} for {world}."
    if found:
        return (
            f"{'Found' if search.ending else 'Stopped with'} {counted(found, 'seed')} for {world}."
        )
    return f"None of the {search.tested:,} seeds tested gives {world}."


def _notices(search: SeedSearch) -> Iterator[Notice]:
    wish = search.wish
    if search.ending is Ending.GAVE_UP:
        easier = [Remedy("settle for a smaller chance", sure=ASK)] * wish.asks_of_the_v
        if wish.asks_of_the_v and not wish.restarted:
            easier.append(Remedy("count on a restart before the fight", restarted=True))
        yield note(
            "Such seeds are very rare, or there are none: ask for less.",
            *easier,
            Remedy("search on through all of them", keep_going=True),
        )
    if not search.found:
        return
    yield note(_how_to_use(wish))
    if not wish.game_given:
        other = Remedy("search for 1.4.4 and tModLoader", game=LAST_1_4_4.short_name)
        yield note("An older game makes other worlds of the same seeds.", other)
    elif wish.game.era is LAST_1_4_4.era:
        yield note("Mods that change how a world is made can undo any of this.")
    if wish.restarted and wish.asks_of_the_v:
        yield note("Restart the game between creating the world and fighting the Wall of Flesh.")
    yield note("", Remedy("get the same seeds again", random_seed=search.random_seed))


def _how_to_use(wish: SeedWish) -> str:
    if wish.game.era < Era.V1_4_0:
        return f"Type one in as the seed when you create a {wish.size} world."
    return "Paste one whole as the seed when you create a world: it sets the size and the evil too."
