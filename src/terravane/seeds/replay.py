"""The first two steps of world generation, replayed from a seed.

They settle the world's id, the dungeon's side, the ground's outline and the layers. Every step of
the game's starts the generator afresh, so nothing in between needs replaying. The kernels make the
draws; what each size, version and secret seed changes about them is here.
"""

import math
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from terravane.game import secrets as secret
from terravane.game.misc import misc_tables
from terravane.game.secrets import Secrets
from terravane.game.seeds import LARGEST_SEED
from terravane.game.units import Layout
from terravane.game.versions import Era
from terravane.seeds.ground_kernel import replay_ground
from terravane.seeds.setup_kernel import replay_setup

FIRST_REPLAYED = Era.V1_4_4

_STYLE_BORDERS = {"small": 1, "medium": 2, "large": 3}
_DUNGEON_DRIFT = 55  # Towards the spawn: the average of the real worlds in docs/accuracy.md.
_GREAT_HEIGHTS_LIFT = 0.08  # As a share of the world's height.

# The generator is linear, so the world id is `(seed / factor + offset) mod LARGEST_SEED`, less one
# where it was rounded down. By the number of draws that are left out before it: (offset, factor).
_ID_TO_SEED = {0: (65212616, 316080314), 2: (1008269081, 381881470)}


class Setup(NamedTuple):
    """What the game settles before it lays a tile. Places are columns."""

    ores: int  # A bit for each pair from copper to gold, set where the world has its second ore.
    crimson: bool  # If the evil is left to chance.
    world_id: int
    dungeon_on_left: bool
    jungle_x: int  # Where the jungle's random walk begins.
    snow_west: int  # At the top of the sky.
    snow_east: int
    west_beach: int  # Where the beaches end.
    east_beach: int
    dungeon_x: int  # Where its digging starts; the entrance ends up some way off.


@dataclass(frozen=True, eq=False)
class Replay:
    setup: Setup
    layout: Layout
    lava: int  # The row from which caves hold lava.
    # For each column, the first row of dirt and the first of stone, before caves and oceans.
    outline: NDArray[np.int16] = field(repr=False)
    next_draw: int  # After the terrain. From 1.4.5 a world's manifest logs it.

    @property
    def world_id(self) -> int:
        return self.setup.world_id

    @property
    def dungeon_on_left(self) -> bool:
        return self.setup.dungeon_on_left

    @property
    def dungeon_x(self) -> int:
        return self.setup.dungeon_x

    @property
    def dungeon_entrance(self) -> int:
        """About where it is."""
        return self.dungeon_x + _DUNGEON_DRIFT * (1 if self.dungeon_on_left else -1)


class TerrainRules(TypedDict):
    """What steers the walks of the ground and of the rock. Limits are rows."""

    width: int
    height: int
    highest: float  # Of the ground between the beaches.
    lowest: float
    highest_beach: float
    lowest_beach: float
    thinnest: float  # Of the dirt, between the ground and the rock.
    thickest: float
    lowest_rock: float
    may_be_rough: bool
    level_east_beach: bool
    deep_rock: bool
    fixed_surface: int  # The row of a ground that does not walk at all; else 0.


def replay_seed(number: int, size: str, era: Era, secrets: Secrets = frozenset()) -> Replay | None:
    """What a game of `era` makes of a seed's number; None where its steps are not known."""
    if era < FIRST_REPLAYED:
        return None
    number = min(abs(number), LARGEST_SEED)
    setup = Setup(**replay_setup(number, setup_rules(size, era, secrets)))
    rules = terrain_rules(size, era, secrets)
    outline = np.empty((rules["width"], 2), np.int16)
    layers = replay_ground(number, rules, setup.west_beach, setup.east_beach, outline)
    if secret.SUCH_GREAT_HEIGHTS in secrets and not rules["fixed_surface"]:
        outline[:, 0] -= int(rules["height"] * _GREAT_HEIGHTS_LIFT)
    layout = Layout(rules["width"], rules["height"], layers["surface"], layers["rock"])
    return Replay(setup, layout, layers["lava"], outline, layers["next_draw"])


def numbers_behind(world_id: int, secrets: Secrets) -> list[int]:
    """The seed numbers that give a 1.4.4 world this id: nearly always one.

    For a secret seed that version rolls a number and does not save it. This gets it back.
    """
    offset, factor = _ID_TO_SEED[_draws_left_out(secrets)]
    numbers = ((world_id + rounding - offset) * factor % LARGEST_SEED for rounding in (0, 1))
    rules = setup_rules("small", Era.V1_4_4, secrets)  # The id comes before the size matters.
    return [n for n in numbers if replay_setup(n, rules)["world_id"] == world_id]


@cache
def setup_rules(size: str, era: Era, secrets: Secrets = frozenset()) -> dict[str, int]:
    """As `SetupRules` in setup_kernel.pxd."""
    is_old = era is Era.V1_4_4
    rain_draws = 2 if secret.BRING_A_TOWEL in secrets else 0
    snow_moves, dungeon_moves = _sides_swapped(era, secrets)
    return {
        "width": misc_tables().world_sizes[size][0],
        "style_borders": _STYLE_BORDERS[size],
        "draws_wind": is_old,
        "idle_draws": (7 if is_old else 12 + rain_draws) - _draws_left_out(secrets),
        "forest_styles": 11 if is_old else 14,
        "snow_styles": 8 if is_old else 9,
        "rerolled_style": -1 if is_old else 5,
        "snow_moves": snow_moves,
        "dungeon_moves": dungeon_moves,
        "widest_beaches": secret.CELEBRATION in secrets and secret.DONT_DIG_UP not in secrets,
    }


@cache
def terrain_rules(size: str, era: Era, secrets: Secrets = frozenset()) -> TerrainRules:
    width, height = misc_tables().world_sizes[size]
    has_moles = secret.MOLE_PEOPLE in secrets
    drop = 0.02 if size == "small" and era >= Era.V1_4_5 else 0  # Its peaks are lower.
    highest = highest_beach = 0.17 + drop
    lowest = 0.26
    if secret.SUCH_GREAT_HEIGHTS in secrets:
        lowest = float(np.float32(0.22))
    elif secret.DRUNK in secrets:
        highest, lowest = 0.15 + drop, 0.28
        highest_beach = highest if era >= Era.V1_4_5 else highest_beach

    thinnest, thickest, lowest_rock = 0.06, 0.35, math.inf
    if has_moles:
        thinnest, thickest = 0.35, 0.45
    elif secret.DONT_DIG_UP in secrets:
        thinnest, thickest, lowest_rock = -math.inf, math.inf, 0.7
    return TerrainRules(
        width=width,
        height=height,
        highest=height * highest,
        lowest=height * lowest,
        highest_beach=height * highest_beach,
        lowest_beach=height * 0.23,
        thinnest=height * thinnest,
        thickest=height * thickest,
        lowest_rock=height * lowest_rock,
        may_be_rough=bool(secrets & {secret.DRUNK, secret.FOR_THE_WORTHY, secret.DONT_DIG_UP}),
        level_east_beach=has_moles or secret.SUCH_GREAT_HEIGHTS not in secrets,
        deep_rock=secret.DONT_DIG_UP in secrets,
        fixed_surface=secret.MOLE_SURFACE if has_moles else 0,
    )


def _sides_swapped(era: Era, secrets: Secrets) -> tuple[bool, bool]:
    """Whether the snow goes to the jungle's side, and whether the dungeon then does."""
    if era >= Era.V1_4_5 and secrets >= {secret.DRUNK, secret.CONSTANT}:
        upside_down = secret.DONT_DIG_UP in secrets
        return upside_down, upside_down != (secret.CELEBRATION in secrets)
    return secret.DRUNK in secrets, False


def _draws_left_out(secrets: Secrets) -> int:
    """The Constant makes two draws fewer before the world id, unless the world is Drunk too."""
    return 2 if secret.CONSTANT in secrets and secret.DRUNK not in secrets else 0
