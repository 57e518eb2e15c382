"""What the infection takes while a player is at work on a plan."""

from terravane.spread.rules import Rules
from terravane.spread.run import Events, Run
from terravane.world.world import World

# The game rolls other dice than ours, so this is longer than any plan promises to hold.
_DAYS_SIMULATED = 3
_RANDOM_SEED = 0


def spread_ahead(world: World, rules: Rules) -> Events:
    run = Run(world, rules, _RANDOM_SEED, walls=False)
    events = run.advance(_DAYS_SIMULATED)
    run.stop()
    return events
