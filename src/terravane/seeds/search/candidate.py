"""One seed, judged as a forecast or a prediction of the Aether would judge it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from terravane.aether.finding.predict import FIRST_SITE_RECORD, predict_aether
from terravane.game.secrets import specials_named
from terravane.game.versions import GameVersion
from terravane.hardmode.scenarios import scenarios
from terravane.seeds.land import evil_by_chance
from terravane.seeds.search.v_wishes import v_wishes
from terravane.seeds.search.wish import SeedWish
from terravane.seeds.seed import Seed
from terravane.seeds.sketch import Sketch, sketch_world
from terravane.words import listed, percent


class Reason(NamedTuple):
    """How a seed meets one wish."""

    text: str
    chance: float = 1.0  # That the world will bear it out.

    def __str__(self) -> str:
        return self.text + f" ({percent(self.chance)} sure)" * (self.chance < 1)


@dataclass(frozen=True)
class FoundSeed:
    seed: Seed  # `str()` gives it ready to paste.
    game: GameVersion
    reasons: tuple[Reason, ...]
    aether: tuple[int, int] | None = None  # Its likeliest tile, if it was asked about.

    @cached_property
    def sketch(self) -> Sketch:
        return sketch_world(self.seed, made_in=self.game)

    def to_json(self) -> dict[str, Any]:
        return {
            "seed": str(self.seed),
            "number": int(self.seed.text),
            "reasons": [reason._asdict() for reason in self.reasons],
            "aether": self.aether and dict(zip("xy", self.aether, strict=True)),
        }


def judge(wish: SeedWish, number: int) -> FoundSeed | None:
    """None unless it meets every wish."""
    if specials_named(str(number), wish.game):
        return None
    replay = wish.seed(number).generation(wish.game).replay
    seed = wish.seed(number, evil_by_chance(replay.setup)) if replay else wish.seed(number)
    aether = predict_aether(seed, made_in=wish.game).center if wish.asks_of_the_aether else None
    reasons = []
    for holds, reason in _claims(wish, sketch_world(seed, made_in=wish.game), aether):
        if not holds:
            return None
        reasons.append(reason)
    return FoundSeed(seed, wish.game, tuple(reasons), aether)


def _claims(
    wish: SeedWish, sketch: Sketch, aether: tuple[int, int] | None
) -> Iterator[tuple[bool, Reason]]:
    possible = scenarios(sketch, wish.game, restarted=wish.restarted)
    for each in v_wishes(wish):
        doubt = each.doubt(sketch, possible)
        yield doubt <= each.most_doubt, Reason(each.met, 1 - doubt)
    if not (land := sketch.land):
        return

    sides = "East", "West"
    on_its_side = (
        not wish.dungeon_side or wish.dungeon_side.compass == sides[sketch.dungeon_on_left]
    )
    if aether:
        x, y = aether
        depth = sketch.layout.feet_deep(y)
        text = f"the Aether is at {sketch.layout.readings(x, y)}"
        right, tried = FIRST_SITE_RECORD
        yield on_its_side and is_at_its_depth(wish, depth), Reason(text, right / tried)
    if wish.dungeon:
        yield on_its_side, Reason(f"the dungeon is in the {wish.dungeon.compass}")
    if wish.evil:
        yield land.evil is wish.evil, Reason(f"the evil is {wish.evil.label}")
    if wish.ores:
        yield set(wish.ores) <= set(land.ores), Reason(f"the ores are {listed(land.ores)}")


def is_at_its_depth(wish: SeedWish, least: int, most: int | None = None) -> bool:
    """Whether the Aether may be at some depth from `least` to `most`, in feet."""
    return (wish.aether_above is None or least <= wish.aether_above) and (
        wish.aether_below is None or (least if most is None else most) >= wish.aether_below
    )
