"""How the Hardmode V differs between versions. What it converts is in the biome tables."""

from typing import NamedTuple

from terravane.game.versions import Era

SMALL_WORLD = 4200  # The width by which stripes and patches scale.
DRUNK_EVIL = "In a Drunk world the evil flips at every dawn, and the stripe is that day's."


class HardmodeRules(NamedTuple):
    follows_seed: bool  # Else its random numbers come from the clock.
    # Else it uses the dungeon's side in the last world generated since the game was started.
    reads_own_dungeon: bool
    exact_arithmetic: bool  # Else the width's scale is a whole number and starts are 32-bit floats.
    spared_rows: int  # At the bottom of the world.
    zone_reach: int  # How far Don't dig up's Hallow bleeds beyond the tiles that it picks.
    has_secret_worlds: bool  # Dual dungeons and Skyblock.


HARDMODE_RULES = {
    Era.BEFORE_1_3_4: HardmodeRules(False, False, False, 0, 1, False),
    Era.V1_3_4: HardmodeRules(True, False, False, 0, 1, False),
    Era.V1_4_0: HardmodeRules(True, False, False, 5, 1, False),
    Era.V1_4_4: HardmodeRules(True, False, True, 5, 1, False),
    Era.V1_4_5: HardmodeRules(False, True, True, 5, 0, True),
}
