"""What a plan says that it costs, whichever edit it is."""

from dataclasses import replace

import pytest
from support import flat_world

import terravane
from terravane import Block, Box, Wall, replace_tiles, set_tiles
from terravane.answers.answer import Answer
from terravane.edits.plan import Plan
from terravane.notices import Level, warning

DEMO = terravane.demo_world()
TO_EVIL = {"Stone Block": Block.EBONSTONE, Block.SAND: Block.EBONSAND}


def plan_of(before, after):
    return Plan(before=before, after=after, game=before.played_in(), suffix="edited")


def warnings(plan):
    return [notice.text for notice in plan.notices if notice.level is Level.WARNING]


def test_a_harmless_edit_has_none():
    plan = plan_of(DEMO, replace_tiles(DEMO, Box(2000, 600, 2010, 610), blocks=TO_EVIL))
    assert plan.changes.count
    assert (plan.consequences.summary, plan.notices) == ("", ())


def test_homes_and_the_pylon_that_needs_them():
    plan = plan_of(DEMO, replace_tiles(DEMO, "Nurse's town+60", blocks=TO_EVIL))
    assert plan.consequences.summary == (
        "The Arms Dealer, Nurse and Dye Trader each lose a home. The Desert Pylon stops working."
    )
    assert "The Desert Pylon stops working." in warnings(plan)
    assert plan.to_json()["consequences"]["homes_lost"][0] == "Arms Dealer"


@pytest.mark.parametrize(
    ("name", "block"),
    [("jungle", Block.JUNGLE_GRASS), ("mushroom biome", 70), ("snow", 161), ("desert", 53)],
)
def test_the_share_of_a_biome(name, block):
    world = set_tiles(flat_world(1200, 300), Box(512, 128, 640, 192), block=block)
    world = set_tiles(world, Box(0, 100, 100, 110), block=Block.SAND)  # A beach is no desert.
    after = set_tiles(world, Box(0, 100, 544, 192), block=Block.STONE)
    assert plan_of(world, after).consequences.biomes == ((name, 32 * 64, 0.25),)


def test_evil_in_the_jungle_counts_though_it_takes_no_grass():
    plan = plan_of(DEMO, replace_tiles(DEMO, "jungle", blocks=TO_EVIL))
    assert "evil gets into the jungle" in plan.consequences.summary.lower()


@pytest.mark.parametrize(("game", "is_told"), [("1.3.5", True), ("1.4.4", False)])
def test_how_much_evil_is_a_biome_goes_by_the_version(game, is_told):
    world = set_tiles(flat_world(1200, 300), Box(512, 128, 640, 192), block=Block.JUNGLE_GRASS)
    world = set_tiles(world, patch := Box(560, 150, 585, 160), block=Block.STONE)
    after = set_tiles(world, patch, block=Block.EBONSTONE)
    plan = Plan(before=world, after=after, game=world.played_in(game), suffix="edited")
    assert ("jungle" in plan.consequences.summary) == is_told


def test_an_answer_does_not_repeat_its_headline():
    plan = plan_of(DEMO, replace_tiles(DEMO, "Nurse's town+60", blocks=TO_EVIL))
    told = Answer(headline=plan.consequences.summary, plan=plan)
    assert "Pylon" not in str(told.notices)
    assert "Pylon" in str(Answer(headline="Done.", plan=plan).notices)


def test_a_floating_island_is_no_build():
    world = set_tiles(flat_world(), Box(50, 20, 70, 30), block=Block.STONE, wall=Wall.CLOUD)
    world = set_tiles(world, Box(55, 15, 65, 20), wall="Disc Wall")  # Its house.
    assert plan_of(world, replace_tiles(world, blocks=TO_EVIL)).consequences.builds == ()


def test_the_aether():
    x, y = terravane.find_aether(DEMO).center
    infected = plan_of(DEMO, replace_tiles(DEMO, Box.around(x, y, 20), blocks=TO_EVIL))
    assert (infected.consequences.aether_tiles, warnings(infected)) == (infected.changes.count, [])
    drained = plan_of(DEMO, set_tiles(DEMO, Box.around(x, y + 5, 1), liquid="none"))
    assert drained.consequences.shimmer_lost == 9


def test_painted_blocks_and_houses_with_their_places():
    world = set_tiles(flat_world(), Box(50, 95, 60, 100), wall="Wood Wall")
    world = set_tiles(world, Box(300, 200, 302, 202), block_paint=3)
    world = set_tiles(world, Box(150, 200, 160, 205), block="air", wall="Planked")  # A cabin.
    plan = plan_of(world, replace_tiles(world, blocks=TO_EVIL))
    assert [(build.box, build.tiles) for build in plan.consequences.builds] == [
        (Box(50, 100, 60, 101), 10),
        (Box(300, 200, 302, 202), 4),
    ]


def test_a_refused_plan_can_be_looked_at_and_never_saved():
    world = flat_world()
    plan = plan_of(world, replace(terravane.freeze(world), refusal=warning("Not this one.")))
    assert plan.after.frozen
    for route in (
        plan.apply,
        lambda: terravane.save(plan.world, "a.wld"),
        lambda: terravane.encode(plan.after.with_header(name="Another")),
    ):
        with pytest.raises(terravane.RefusedError, match="Not this one"):
            route()
