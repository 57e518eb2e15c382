"""How much of a barrier is dug, and whether it holds."""

from dataclasses import replace

import numpy as np

from terravane.areas.parsing import Areas
from terravane.biomes.pockets import infected_ids
from terravane.defence.barriers import enclosing
from terravane.defence.barriers.barrier import Barrier
from terravane.defence.barriers.materials import DEFAULT_LINING
from terravane.defence.barriers.planner import Planner
from terravane.defence.barriers.stakes import InfectionAhead
from terravane.defence.leaks.crossings import LeakReason
from terravane.defence.leaks.find import inspect, protected_areas
from terravane.defence.leaks.report import Leak
from terravane.defence.reach.threat import Threat
from terravane.defence.watching.compare import InfectionChanges
from terravane.defence.watching.progress import PlanProgress, StepLeft
from terravane.game.biomes import Biome, biome_tables
from terravane.game.ids import Block, id_table
from terravane.game.versions import GameVersion
from terravane.spread.cells import EDGE
from terravane.world.area import Area, Box, Coordinates, Mask
from terravane.world.world import World


def barrier_progress(
    changes: InfectionChanges, areas: list[Area], contain: Areas | bool, *, bombs: bool
) -> PlanProgress:
    """On the barrier that `plan_quarantine` gives for the older save."""
    old, new, game = changes.old, changes.new, changes.game
    areas = areas and protected_areas(old, areas)
    ahead = InfectionAhead(Threat(old, game))
    planner = Planner(ahead.threat, Block.id(DEFAULT_LINING), bombs=bombs, progress=lambda: None)
    shut_in, held_in = enclosing.enclose(planner, ahead, areas, contain)[0]
    now = Threat(new, game)
    progress = _work_left(planner.barrier, changes)
    if areas:
        progress = replace(progress, check=inspect(now, new, areas))
    if held_in:
        outside = enclosing.rest_of_the_world(old, shut_in, planner.barrier)
        progress = replace(progress, escapes=_escapes(ahead, now, outside, held_in))
    return progress


def _escapes(
    then: InfectionAhead, now: Threat, outside: Area, held_in: tuple[Biome, ...]
) -> tuple[Leak, ...]:
    """Where those biomes can get out, and where one has that was not out there before."""
    old, living = then.world, outside.within(then.world.tiles.box.grown(-EDGE))
    loose = {biome for biome in held_in if old.tiles.count_in(then.sources(old, (biome,)), living)}
    return tuple(
        leak
        for leak in inspect(now, now.world, [outside], find_yards=False, only=held_in).worst_first
        if leak.is_crossing or (leak.reason is LeakReason.INSIDE and set(leak.biomes) - loose)
    )


def _work_left(barrier: Barrier, changes: InfectionChanges) -> PlanProgress:
    at_first, left = (_undone(barrier, world, changes.game) for world in (changes.old, changes.new))
    steps_left = []
    for number, step in enumerate(barrier.steps, 1):
        xs, ys = left[step.work]
        own = np.logical_or.reduce([each.box.holds_each(xs, ys) for each in step.pieces or [step]])
        if count := int(own.sum()):
            counts = (count, 0) if step.work == "dig" else (0, count)
            steps_left.append(StepLeft(number, Box.of_cells(xs[own], ys[own]), *counts))
    return PlanProgress(
        kind="barrier",
        steps=len(barrier.steps),
        steps_left=tuple(steps_left),
        blocks=Area.of_cells(*np.hstack([*at_first.values(), *left.values()])).size,
        left=Area.of_cells(*np.hstack([*left.values()])),
    )


def _undone(barrier: Barrier, world: World, game: GameVersion) -> dict[str, Coordinates]:
    """Any block that cannot carry infection does as well as the plan's lining, or as a gap."""
    tiles, blocks = world.tiles, world.tiles.palette["block"]
    carries, solid = _carriers(game)[blocks], Block.having("solid")[blocks]

    def among(cells: tuple[Coordinates, Coordinates], wanted: Mask) -> Coordinates:
        return np.array(cells)[:, wanted.take(tiles.indices_at(*cells))]

    return {
        "dig": among(barrier.work.dug_cells, solid & carries),
        "line": among(barrier.work.placed_cells, ~solid | carries),
    }


def _carriers(game: GameVersion) -> Mask:
    """An `id_table` of the blocks that are infected, or may be one day."""
    spread = biome_tables(game.era).spread
    takeable = (id_ for targets in spread.targets.values() for id_ in targets)
    soil = Block.DIRT, Block.MUD
    return id_table([*infected_ids(*Biome), *takeable, *spread.taken_like_stone, *soil])
