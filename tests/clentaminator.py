"""A sprayer, shot by shot, written from the game's numbers and sharing no code with the planner."""

import numpy as np

# Pixels that a shot moves in one of its updates, its updates, and the size of its conversion.
SPRAYERS = {"Clentaminator": (7, 132, 2), "Terraformer": (11, 132, 3)}
TILE = 16
SHOTS_A_SECOND = 12
FALL_BETWEEN_SHOTS = 50  # Pixels: 10 a tick, and a shot every 5 ticks.


def shots_of(route, degrees):
    """Each pass's or sweep's column, and its shots' heights in pixels and angles from east."""
    for one in route["passes"]:
        heights = np.arange(TILE * one["top"], TILE * one["bottom"] + 1, FALL_BETWEEN_SHOTS)
        yield (
            one["x"],
            heights,
            np.full(len(heights), degrees if one["side"] == "east" else 180 - degrees),
        )
    for one in route["sweeps"]:
        hours = np.linspace(0, one["hours"], SHOTS_A_SECOND * one["seconds"]) + one["start"]
        yield one["x"], np.full(len(hours), TILE * one["y"]), 30 * (hours - 3) + degrees


def sprayed(shape, route, sprayer="Clentaminator", *, degrees=0.0, offset=1.0, lift=0.0):
    """The tiles `[x, y]` that a route's passes and sweeps convert, and the number of shots.

    The player's middle is `offset` tiles east of their `x`, and `lift` tiles above their rows.
    """
    speed, updates, size = SPRAYERS[sprayer]
    flown = speed * np.arange(updates + 1)
    visited = np.zeros(shape, bool)
    shots = 0
    for x, heights, angles in shots_of(route, degrees):
        shots += len(heights)
        xs = TILE * (x + offset) + flown * np.cos(np.radians(angles))[:, None]
        ys = heights[:, None] + TILE * (0.5 - lift) + flown * np.sin(np.radians(angles))[:, None]
        xs, ys = np.broadcast_arrays((xs // TILE).astype(int), (ys // TILE).astype(int))
        inside = (xs >= 0) & (xs < shape[0]) & (ys >= 0) & (ys < shape[1])
        visited[xs[inside], ys[inside]] = True

    xs, ys = np.divmod(np.flatnonzero(visited), shape[1])
    converted = np.zeros((shape[0] + 2 * size, shape[1] + 2 * size), bool)
    for dx in range(-size, size + 1):
        for dy in range(-size, size + 1):
            if abs(dx) + abs(dy) <= 5:
                converted[xs + size + dx, ys + size + dy] = True
    return converted[size:-size, size:-size], shots
