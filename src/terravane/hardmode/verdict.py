"""A forecast in a sentence or two, for the terminal, the picture and the page alike."""

from terravane.game.hardmode_rules import HARDMODE_RULES
from terravane.game.units import percent
from terravane.hardmode.aftermath import SEED_TOLERANCE, Aftermath
from terravane.hardmode.forecast import LIKELY_FROM, Forecast
from terravane.hardmode.scenarios import Strike
from terravane.hardmode.stripe import Side
from terravane.seeds.sketch import Sketch
from terravane.world.world import World

DRUNK_NOTE = "This is a Drunk world, whose evil flips at every dawn. This is today's."


def evil_name(world: World | Sketch) -> str:
    return "evil" if isinstance(world, Sketch) and not world.evil_known else world.evil.label


def verdict(outlook: Forecast) -> str:
    """Where Hardmode will strike, or has struck."""
    world = outlook.world
    if outlook.strike is Strike.NONE:
        return "This world's secret seed gives it no V: Hardmode adds only some cave walls."
    if outlook.strike is Strike.ZONE:
        side = "East" if world.dungeon_on_left else "West"
        takes = "took" if world.hardmode else "will take"
        return f"This world gets no V: the Hallow {takes} its {side} end, below the surface."
    if outlook.aftermath:
        return _after_the_fact(outlook, outlook.aftermath)

    likeliest = outlook.scenarios[0]
    landings = outlook.landings(likeliest)
    if not all(landings):
        return "The V does not reach the ground on both sides of this world."
    hallow, evil = (world.layout.compass(landing.x) for landing in landings if landing)
    if likeliest.seeded:
        return (
            f"The Hallow will most likely meet the ground at {hallow} and the {evil_name(world)} "
            f"at {evil} ({percent(likeliest.probability)} chance)."
        )
    west, east = (hallow, evil) if likeliest.hallow.side.lean > 0 else (evil, hallow)
    return (
        f"The V is a dice roll: one stripe lands around {west}, one around {east}, "
        "and either may be the Hallow."
    )


def warning(outlook: Forecast) -> str:
    """The place that is most at risk, or that none is."""
    risks = [risk for risk in outlook.places if risk.place.kind in ("spawn", "town", "pylon")]
    if outlook.world.hardmode or not risks:
        return ""
    worst = max(risks, key=lambda risk: risk.harm)
    if worst.harm < LIKELY_FROM:
        worst = max(risks, key=lambda risk: risk.hallow)
    name = worst.place.name
    if worst.worst < LIKELY_FROM and len(risks) == 1:
        return f"{name} has under a {percent(LIKELY_FROM)} chance of being hit."
    if worst.worst < LIKELY_FROM:
        return (
            f"No town, pylon or spawn has more than a {percent(LIKELY_FROM)} chance of being hit."
        )
    evil = evil_name(outlook.world)
    chances = {
        f"of {evil}": worst.evil,
        "of losing a home": worst.homes_lost or 0,
        "of ceasing to work": worst.pylon_stops or 0,
    }
    danger = max(chances, key=lambda key: round(chances[key], 2))
    if chances[danger] < LIKELY_FROM:
        return f"Most at risk: {name}, with a {percent(worst.hallow)} chance of Hallow."
    return f"Most at risk: {name}, with a {percent(chances[danger])} chance {danger}."


def caveats(outlook: Forecast) -> list[str]:
    """How sure the verdict is, and what it rests on."""
    world = outlook.world
    rules = f"by the rules of Terraria {outlook.game}"
    if outlook.strike is not Strike.V:
        return [f"This is exact to a tile or so, {rules}."]
    if world.hardmode:
        return [
            f"This is an estimate from the infected rock, good to about {SEED_TOLERANCE} tiles, "
            f"{rules}."
        ]
    notes = [f"These are probabilities, {rules}."]
    if outlook.is_toss_up:
        notes.append(f"{why_unseeded(outlook)}, so only the ranges are known.")
    dungeon = Side.LEFT if world.dungeon_on_left else Side.RIGHT
    reads_dungeon = HARDMODE_RULES[outlook.game.era].reads_own_dungeon and not isinstance(
        world, Sketch
    )
    if reads_dungeon and outlook.scenarios[0].layout is not dungeon:
        notes.append(
            f"The layout asked for cannot happen: Terraria {outlook.game} goes by the dungeon, "
            f"which is on the {dungeon}."
        )
    if restarting_helps(outlook):
        notes.append(
            "Restart the game, and create no world before the fight: that makes the left layout "
            "certain."
        )
    if isinstance(world, Sketch):
        ground = (
            "The ground is its first outline: no caves, oceans or biomes."
            if world.dungeon_known
            else "This seed does not tell the dungeon's side or the ground."
        )
        notes.append(f"From the seed alone, for a world created in {world.made_in}. {ground}")
    if world.flag("drunk"):
        notes.append(DRUNK_NOTE)
    return [*notes, "No trench stops the V itself: it passes through gaps, bricks and sunflowers."]


def restarting_helps(outlook: Forecast) -> bool:
    several_layouts = len({scenario.layout for scenario in outlook.scenarios}) > 1
    return several_layouts and not HARDMODE_RULES[outlook.game.era].reads_own_dungeon


def why_unseeded(outlook: Forecast) -> str:
    if HARDMODE_RULES[outlook.game.era].follows_seed:
        return f"Terraria {outlook.game} turns this seed's text into a number that cannot be known"
    return f"In Terraria {outlook.game} the V does not follow the seed"


def _after_the_fact(outlook: Forecast, aftermath: Aftermath) -> str:
    if not aftermath.stripes:
        return "This world is in Hardmode, but no V can be made out in it."
    layout = outlook.world.layout
    surface = int(layout.surface)
    where = " and ".join(
        f"the {stripe.biome.label} near {layout.compass(stripe.centre(surface))}"
        for stripe in aftermath.stripes
    )
    seed = {True: ", as its seed said", False: ", which is not where its seed said", None: ""}
    return f"This world is in Hardmode. Its V put {where}{seed[aftermath.follows_seed]}."
