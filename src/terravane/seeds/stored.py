"""The seed that a world's file stores, and whether replaying it gives that world."""

import json

from terravane.game.secrets import secrets_in_header
from terravane.game.seeds import seed_number
from terravane.game.versions import Era
from terravane.seeds.replay import numbers_behind, replay_seed
from terravane.seeds.seed import SIZES
from terravane.world.world import Summary


def generating_numbers(world: Summary) -> list[int]:
    """The numbers that the world may have been generated from: one, but for rare secret seeds."""
    era = world.made_in.era if world.made_in else Era.BEFORE_1_3_4
    secrets = secrets_in_header(world.header, world.made_in)
    was_rolled = secrets and era is Era.V1_4_4
    recovered = numbers_behind(world.header["world_id"], secrets) if was_rolled else []
    stored = seed_number(world.seed or "", era)
    return recovered + ([] if stored is None else [stored])


def replay_matches(world: Summary) -> bool | None:
    """Whether the seed gives the world's own id, layers and dungeon. None if it has no replay."""
    if world.made_in is None or world.size_name not in SIZES:
        return None
    secrets = secrets_in_header(world.header, world.made_in)
    replays = [
        replay
        for number in generating_numbers(world)
        if (replay := replay_seed(number, world.size_name, world.made_in.era, secrets))
    ]
    own = world.header["world_id"], world.layout, world.dungeon_on_left
    logged = logged_draw(world, "Terrain")
    matches = (
        (replay.world_id, replay.layout, replay.dungeon_on_left) == own
        and logged in (None, replay.next_draw)
        for replay in replays
    )
    return any(matches) if replays else None


def confirms_assumed_rules(world: Summary) -> bool | None:
    """`replay_matches`, for a world from a version whose rules are only assumed; else None."""
    return replay_matches(world) if world.made_in and world.made_in.rules_assumed else None


def logged_draw(world: Summary, step: str) -> int | None:
    """The generator's next number after one of its steps, which 1.4.5 logs in the header."""
    try:
        steps = json.loads(world.header["manifest"])["GenPassResults"]
        return next((int(each["RandNext"]) for each in steps if each["Name"] == step), None)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return None  # An older world, or one whose log an editor has rewritten.
