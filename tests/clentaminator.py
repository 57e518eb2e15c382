"""A sprayer, shot by shot, written from the game's numbers and sharing no code with the planner."""

import math

import numpy as np

# Pixels that a shot moves in one of its updates, its updates, and the size of its conversion.
SPRAYERS = {"Clentaminator": (7, 132, 2), "Terraformer": (11, 132, 3)}
TILE = 16
FALL_BETWEEN_SHOTS = 50  # Pixels: 10 a tick, and a shot every 5 ticks.


def sprayed(shape, passes, sprayer="Clentaminator", *, degrees=0.0, offset=1.0, lift=0.0):
    """The tiles `[x, y]` that the passes convert, and the number of shots.

    The player's middle is `offset` tiles east of a pass's `x`, and `lift` tiles above its rows.
    """
    speed, updates, size = SPRAYERS[sprayer]
    flown = speed * np.arange(updates + 1)
    out, drop = flown * math.cos(math.radians(degrees)), flown * math.sin(math.radians(degrees))
    visited = np.zeros(shape, bool)
    shots = 0
    for one in passes:
        heights = np.arange(TILE * one["top"], TILE * one["bottom"] + 1, FALL_BETWEEN_SHOTS)
        shots += len(heights)
        xs = TILE * (one["x"] + offset) + (out if one["side"] == "east" else -out)
        ys = heights[:, None] + TILE * (0.5 - lift) + drop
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
