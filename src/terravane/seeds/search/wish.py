"""What a player asks of a seed, read from what they typed or chose."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from terravane.areas.readings import read_depth, read_distance
from terravane.errors import InputError, RefusedError
from terravane.game.biomes import EVILS, Biome
from terravane.game.hardmode_rules import HARDMODE_RULES
from terravane.game.misc import misc_tables
from terravane.game.versions import LAST_1_4_4, NEWEST_GAME, Era, GameVersion
from terravane.hardmode.stripe import Side
from terravane.notices import Remedy
from terravane.seeds.land import ORE_PAIRS
from terravane.seeds.replay import FIRST_REPLAYED
from terravane.seeds.seed import SIZES, Seed
from terravane.words import listed
from terravane.world.places import REGIONS

USUAL_SIZE = "medium"
USUALLY_SURE = 90
# A random V mostly misses, and the jungle's place is a guess, so a hit is harder to be sure of.
USUALLY_SURE_OF_A_HIT = 80
_SIDES = "west", "east"
_GAME_MODES = {name.lower(): number for number, name in misc_tables().game_modes.items()}

# For a form: what each keyword that is a choice may be.
CHOICES: Mapping[str, Sequence[str]] = {
    "size": SIZES,
    "difficulty": tuple(_GAME_MODES),
    **dict.fromkeys(("hallow", "aether", "dungeon"), _SIDES),
    **dict.fromkeys(("evil_misses", "evil_hits", "hallow_misses", "hallow_hits"), REGIONS),
    "evil": tuple(map(str, EVILS)),
    "ores": tuple(ore for pair in ORE_PAIRS for ore in pair),
}

Names = str | Iterable[str]


class Crossing(NamedTuple):
    """That a stripe does, or does not, cut into a biome."""

    stripe: str  # "hallow" or "evil"
    hits: bool
    biome: str

    @property
    def keyword(self) -> str:
        return f"{self.stripe}_{'hits' if self.hits else 'misses'}"

    @property
    def doing(self) -> str:
        """Such as "the evil misses"."""
        who = Biome.HALLOW.label if self.stripe == "hallow" else self.stripe
        return f"the {who} {'hits' if self.hits else 'misses'}"


@dataclass(frozen=True, kw_only=True)
class SeedWish:
    """Conditions that make sense together. Distances and depths are feet; chances are fractions."""

    size: str
    game: GameVersion
    game_given: bool
    game_mode: int
    restarted: bool
    sure: float
    sure_of_a_hit: float
    hallow: Side | None
    crossings: tuple[Crossing, ...]
    from_spawn: int | None
    jungle_risk: float | None
    aether: Side | None
    aether_above: int | None
    aether_below: int | None
    dungeon: Side | None
    evil: Biome | None
    ores: tuple[str, ...]

    @property
    def asks_of_the_aether(self) -> bool:
        return self.aether is not None or self.asks_for_a_depth

    @property
    def asks_for_a_depth(self) -> bool:
        return (self.aether_above, self.aether_below) != (None, None)

    @property
    def asks_of_the_v(self) -> bool:
        return bool(self.hallow or self.crossings or self.from_spawn)

    @property
    def dungeon_side(self) -> Side | None:
        return self.dungeon or (self.aether and self.aether.other)

    def seed(self, number: int, evil: Biome = Biome.CORRUPTION) -> Seed:
        """In the form that this game pastes."""
        if self.game.era < Era.V1_4_0:
            return Seed(str(number), self.size)
        parts = 5 if self.game.era >= Era.V1_4_5 else 4
        return Seed(str(number), self.size, parts, self.game_mode, evil)


def read_wish(
    *,
    size: str = USUAL_SIZE,
    game: str | GameVersion | None = None,
    difficulty: str = "classic",
    hallow: str | None = None,
    evil_misses: Names = (),
    evil_hits: Names = (),
    hallow_misses: Names = (),
    hallow_hits: Names = (),
    from_spawn: str | int | None = None,
    jungle_risk: str | float | None = None,
    aether: str | None = None,
    aether_above: str | int | None = None,
    aether_below: str | int | None = None,
    dungeon: str | None = None,
    evil: str | None = None,
    ores: Names = (),
    sure: str | float | None = None,
    restarted: bool = False,
) -> SeedWish:
    """`game` creates the world and is played; by default it is the newest.

    `from_spawn` and the Aether's depths are feet. `jungle_risk`, the most that the chance of evil
    cutting into the jungle may be, is a percentage. So is `sure`, the least chance that each wish
    about the V must have.
    """
    crossed = {
        ("evil", False): evil_misses,
        ("evil", True): evil_hits,
        ("hallow", False): hallow_misses,
        ("hallow", True): hallow_hits,
    }
    wish = SeedWish(
        size=_one_of("size", size),
        game=NEWEST_GAME if game is None else GameVersion.parse(game),
        game_given=game is not None,
        game_mode=_GAME_MODES[_one_of("difficulty", difficulty)],
        restarted=restarted,
        sure=_fraction(USUALLY_SURE if sure is None else sure, least=50),
        sure_of_a_hit=_fraction(USUALLY_SURE_OF_A_HIT if sure is None else sure, least=50),
        hallow=Side.parse_if_given(hallow),
        crossings=tuple(
            Crossing(*kind, biome)
            for kind, names in crossed.items()
            for biome in _some_of("evil_misses", names)
        ),
        from_spawn=None if from_spawn is None else read_distance(str(from_spawn)),
        jungle_risk=None if jungle_risk is None else _fraction(jungle_risk, least=0),
        aether=Side.parse_if_given(aether),
        aether_above=None if aether_above is None else read_depth(str(aether_above)),
        aether_below=None if aether_below is None else read_depth(str(aether_below)),
        dungeon=Side.parse_if_given(dungeon),
        evil=None if evil is None else Biome(_one_of("evil", evil)),
        ores=_some_of("ores", ores),
    )
    _refuse_contradictions(wish)
    _refuse_what_the_game_lacks(wish)
    return wish


def _one_of(keyword: str, typed: str) -> str:
    if (choice := typed.strip().lower()) not in CHOICES[keyword]:
        raise InputError(f'Choose {listed(CHOICES[keyword], "or")}, not "{typed}".')
    return choice


def _some_of(keyword: str, names: Names) -> tuple[str, ...]:
    text = names if isinstance(names, str) else " ".join(names)
    words = (word for word in re.split(r"[\s,]+", text) if word not in ("", "and"))
    return tuple(dict.fromkeys(_one_of(keyword, word) for word in words))


def _fraction(percentage: str | float, least: int) -> float:
    number = re.fullmatch(r"\s*([0-9]{1,3}(?:\.[0-9]*)?)\s*%?\s*", str(percentage))
    # 0.2 may as well mean 20%.
    if not number or not least <= float(number[1]) <= 100 or 0 < float(number[1]) < 1:
        raise InputError(f'"{percentage}" is not a whole percentage from {least} to 100.')
    return float(number[1]) / 100


def _refuse_contradictions(wish: SeedWish) -> None:
    for crossing in wish.crossings:
        if crossing._replace(hits=not crossing.hits) in wish.crossings:
            raise InputError(f"One stripe cannot both hit and miss the {crossing.biome}.")
    for pair in ORE_PAIRS:
        if set(pair) <= set(wish.ores):
            raise InputError(f"A world has {listed(pair, 'or')}, never both.")
    if wish.aether and wish.aether is wish.dungeon:
        raise InputError("The Aether is always on the other side from the dungeon.")
    above, below = wish.aether_above, wish.aether_below
    if above is not None and below is not None and below > above:
        raise InputError(f"The Aether cannot be both above {above:,}' and below {below:,}' deep.")


def _refuse_what_the_game_lacks(wish: SeedWish) -> None:
    name, era = wish.game.short_name, wish.game.era
    in_1_4_4 = Remedy("search for 1.4.4 and tModLoader", game=LAST_1_4_4.short_name)
    needs_the_land = (
        wish.crossings
        or wish.jungle_risk is not None
        or wish.asks_of_the_aether
        or any((wish.dungeon, wish.evil, wish.ores))
    )
    if not (needs_the_land or wish.asks_of_the_v):
        raise InputError(
            "Say what you want of the seed.",
            Remedy("find a shallow Aether, for one", aether_above="400 deep"),
        )
    if era < Era.V1_3_4:
        raise RefusedError(f"Terraria {name} has no seeds.", in_1_4_4)
    if wish.asks_of_the_v and not HARDMODE_RULES[era].follows_seed:
        keywords = [each.keyword for each in wish.crossings]
        keywords += [each for each in ("hallow", "from_spawn") if getattr(wish, each)]
        out_of_reach = Remedy(
            "find a jungle that the V can hardly reach",
            **dict.fromkeys(keywords),
            jungle_risk=10,
        )
        raise RefusedError(
            "In Terraria 1.4.5 and later the V is a dice roll, so no seed decides where it lands.",
            in_1_4_4,
            out_of_reach,
        )
    if needs_the_land and era < FIRST_REPLAYED:
        lack = "has no Aether" if wish.asks_of_the_aether else "makes its land in an unknown way"
        raise RefusedError(
            f"Terraria {name} {lack}. Only the Hallow's side and the V's distance from the spawn "
            "can be searched for it.",
            in_1_4_4,
        )
