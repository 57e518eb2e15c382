"""Where the Aether is."""

from typing import TYPE_CHECKING

from terravane.aether.finding.directions import Hint, directions_to, hint_at
from terravane.aether.finding.find import Aether, find_aether
from terravane.aether.finding.sites import FIRST_WITH_AETHER, protected_area
from terravane.answers.aether.way import way_sections
from terravane.answers.aether.wording import (
    ADD_ONE,
    KEEP_DRY,
    hint_words,
    next_hint,
    rules_checked,
    what_it_brings,
)
from terravane.answers.answer import Answer, Row, Section
from terravane.answers.cells import Count, Position
from terravane.game.biomes import SHIMMER_NEEDED
from terravane.layers.spoilers import Spoils
from terravane.notices import Remedy, note
from terravane.seeds.sketch import Sketch
from terravane.seeds.stored import confirms_assumed_rules
from terravane.words import counted, listed
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_POOLS_SHOWN = 8


def answer_aether_find(world: World | Sketch, *, hint: int | None = None) -> Answer:
    """`hint` gives away only the side (1), a stretch of 400 feet (2), or the column (3)."""
    if isinstance(world, Sketch):
        from terravane.answers.aether.predicted import answer_from_seed

        return answer_from_seed(world, hint)
    return tell_aether_find(world, find_aether(world), hint=hint)


def tell_aether_find(world: World, aether: Aether, *, hint: int | None = None) -> Answer:
    if aether.center is None:
        return _none(world, aether, with_pools=hint is None)
    if hint is not None:
        return _hinted(world, aether.center[0], hint)
    way = directions_to(world, *aether.center)
    state = ", but its pool is drained" if aether.drained else ""
    refill = [note("", Remedy("fill the pool again", task="aether add", refill=True))]
    confirmed = confirms_assumed_rules(world)
    return Answer(
        headline=f"The Aether is at {world.layout.position(*aether.center)}{state}.",
        sections=[
            *way_sections(world.layout, aether.center, way),
            _what_is_there(world, aether, aether.center),
            *_other_pools(aether),
        ],
        own_notices=[
            *(refill if aether.drained else [KEEP_DRY]),
            *rules_checked(world.made_in, confirmed),
        ],
        facts=aether.to_json()
        | {"side": way.side, "directions": way.to_json(), "rules_confirmed": confirmed},
        about=world,
        layer=lambda: _layer(world, aether),
        spoils=Spoils.AETHER,
    )


def _what_is_there(world: World, aether: Aether, center: tuple[int, int]) -> Section:
    trees = [f"{number} {name.removesuffix(' Tree')}" for name, number in aether.gem_trees.items()]
    pool = counted(aether.shimmer, "tile") if aether.shimmer else "none left"
    rows = [["Shimmer", pool], ["Gem trees", listed(trees) or "none left"]]
    return Section(
        "What is there",
        _biome_words(world, aether),
        [Row(cells, box=protected_area(*center), kind="aether") for cells in rows],
    )


def _biome_words(world: World, aether: Aether) -> list[str]:
    game = world.played_in()
    if aether.shimmer_in_view < SHIMMER_NEEDED:
        return [
            f"It no longer counts as the Aether: that takes {SHIMMER_NEEDED} tiles of shimmer with "
            f"no block, rope or platform in them, and it has {aether.shimmer_in_view:,}.",
            what_it_brings(game, works=False),
        ]
    if not aether.at_biome_depth:
        return ["It is too high or too deep to count as the Aether, so no Faelings appear there."]
    return [what_it_brings(game)]


def _none(world: World, aether: Aether, *, with_pools: bool) -> Answer:
    too_old = world.format < FIRST_WITH_AETHER.format
    first = "Open and save it once in Terraria 1.4.4 or later, so that it can hold shimmer."
    facts = aether.to_json()
    if not with_pools:
        del facts["other_pools"]
    return Answer(
        headline="This world has no Aether.",
        sections=[Section(text=[str(aether.reason)]), *(_other_pools(aether) * with_pools)],
        own_notices=[note(first * too_old, ADD_ONE)],
        facts=facts,
        about=world,
        layer=(lambda: _layer(world, aether)) if with_pools else None,
        spoils=Spoils.AETHER if with_pools else Spoils.NOTHING,
    )


def _other_pools(aether: Aether) -> list[Section]:
    rows = [
        Row(
            [
                Count(pool.tiles, "tile"),
                Position(aether.layout, *pool.center),
                "shaped like an Aether's pool" * pool.aether_shaped,
            ],
            box=pool.box,
            kind="shimmer",
        )
        for pool in aether.other_pools
    ]
    return [Section("Other shimmer", rows=rows, most_shown=_POOLS_SHOWN)] if rows else []


def _hinted(world: World, x: int, degree: int) -> Answer:
    hint = hint_at(world.layout, x, degree)
    return Answer(
        headline=f"The Aether is {hint_words(world.layout, hint)}.",
        own_notices=[next_hint(degree), KEEP_DRY],
        facts=hint.to_json() | {"found": True},
        about=world,
        layer=lambda: _layer(world, hint),
    )


def _layer(world: World, told: Aether | Hint) -> "Layer":
    from terravane.layers.aether import found_layer, hint_layer

    if isinstance(told, Hint):
        return hint_layer(world, [("The Aether is somewhere in here", told)])
    return found_layer(world, told)
