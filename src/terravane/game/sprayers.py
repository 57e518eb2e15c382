"""The Clentaminator and the Terraformer, and what spraying costs. No version differs."""

from typing import NamedTuple

SILVER_PER_SOLUTION = 15
SHOTS_PER_SECOND = 12
ROWS_FALLEN_PER_SHOT = 3.125  # At top speed, with the button held.


class Sprayer(NamedTuple):
    name: str
    flight: float  # Tiles that a shot flies, through blocks and liquids.
    brush: int  # All along its way it converts this far to each side.
    shots_per_solution: int


CLENTAMINATOR = Sprayer("Clentaminator", flight=57.75, brush=2, shots_per_solution=6)
TERRAFORMER = Sprayer("Terraformer", flight=90.75, brush=3, shots_per_solution=9)
