"""The built-in world: small, format 279, on the eve of Hardmode, and the same every time."""

import uuid
from dataclasses import replace

from terravane.aether.building.add import add_aether
from terravane.aether.finding.predict import predict_aether
from terravane.demo import geography
from terravane.demo.canvas import Canvas
from terravane.demo.landmarks import raise_landmarks
from terravane.demo.plants import grow_plants
from terravane.demo.terrain import lay_terrain, turf
from terravane.demo.towns import Settlement
from terravane.game.ids import Block
from terravane.wld.blank import new_world
from terravane.world.area import Box
from terravane.world.world import World

_CREATED = 638_396_640_000_000_000  # .NET ticks: the first of January, 2024.


def demo_world() -> World:
    """A world to try Terravane on. Of its four towns, one lies squarely in the Corruption's way."""
    canvas = Canvas(geography.WIDTH, geography.HEIGHT)
    lay_terrain(canvas)
    raise_landmarks(canvas)
    turf(canvas, Box(0, 0, geography.WIDTH, geography.SURFACE), Block.DIRT, Block.GRASS)

    draft = canvas.tiles().draft()
    settlement = Settlement(draft)
    settlement.build()
    grow_plants(draft)

    ground = geography.ground()
    world = new_world(
        draft.finish(),
        name="Demo",
        seed=geography.SEED,
        guid=uuid.uuid5(uuid.NAMESPACE_OID, "Terravane demo").bytes,
        world_id=int(geography.SEED),
        creation_time=_CREATED,
        world_surface=float(geography.SURFACE),
        rock_layer=float(geography.ROCK),
        spawn_x=geography.SPAWN_X,
        spawn_y=int(ground[geography.SPAWN_X]),
        dungeon_x=geography.DUNGEON_X,
        dungeon_y=int(ground[geography.DUNGEON_X]),
        downed_eye=True,
        downed_queen_bee=True,
        downed_goblins=True,
        saved_goblin=True,
        saved_golfer=True,
    )
    settled = replace(
        world,
        chests=tuple(settlement.chests),
        signs=tuple(settlement.signs),
        npcs=tuple(settlement.npcs),
        rooms=tuple(settlement.rooms),
        entities=tuple(settlement.entities),
    )
    return add_aether(
        settled, at=predict_aether(geography.SEED, size="small", made_in="1.4.4").center
    )
