"""A forecast's first lines: where the V lands, what is most at risk, and what that turns on."""

from terravane.game.biomes import Biome, biome_tables
from terravane.game.hardmode_rules import HARDMODE_RULES
from terravane.game.versions import LAST_1_4_4
from terravane.hardmode.forecast import LIKELY_FROM, Forecast
from terravane.hardmode.risks import PlaceRisk
from terravane.hardmode.scenarios import NO_V, Scenario, Strike
from terravane.hardmode.stripe import Side
from terravane.seeds.sketch import Sketch
from terravane.words import capitalised, counted, listed, percent


def headline(forecast: Forecast) -> str:
    if forecast.spots and (forecast.foretells or forecast.landed):
        sentences = [_under_its_version(forecast, _of_the_spots(forecast))]
    else:
        sentences = [verdict(forecast), dangers(forecast)]
    return " ".join(filter(None, (*sentences, _in_other_versions(forecast))))


def verdict(forecast: Forecast) -> str:
    """Where Hardmode will strike, or has struck."""
    world = forecast.world
    if forecast.strike is Strike.NONE:
        return f"{NO_V}: Hardmode adds only some cave walls."
    if forecast.strike is Strike.ZONE:
        side = "East" if world.dungeon_on_left else "West"
        end = f"its {side} end" if forecast.zone else "the end opposite the dungeon"
        takes = "took" if world.hardmode else "will take"
        return f"{NO_V}: the Hallow {takes} {end}, below the surface."
    if isinstance(world, Sketch) and world.hardmode:
        return (
            'No V is still to come: with "too easy", a world starts in Hardmode and already has '
            "one. Only the world's file can tell where it lies."
        )
    if world.hardmode:
        return _where_it_landed(forecast)
    return _under_its_version(forecast, _where_it_will_land(forecast))


def dangers(forecast: Forecast) -> str:
    """The jungle if it is threatened, and the place that is most at risk."""
    if forecast.world.hardmode:
        return _jungle_today(forecast)
    if not forecast.foretells:
        return ""
    return f"{_jungle_at_risk(forecast)} {_place_most_at_risk(forecast)}".strip()


def scenario_name(forecast: Forecast, scenario: Scenario) -> str:
    """Tells one of `forecast.scenarios` from the others."""
    hallow = f"Hallow in the {scenario.hallow.side.compass}"
    if forecast.whole and not forecast.narrowed_to:
        return f"Your V, with the {hallow}"
    # Both stripes start further towards the side that the game takes the dungeon to be on.
    is_open = len({each.layout for each in (forecast.whole or forecast).scenarios}) > 1
    further = f" further {scenario.layout.compass}" * is_open
    if scenario.seeded:
        return ("The seed's V" if forecast.world.seed else "The usual V") + further
    return f"A random V{further}, with the {hallow}"


def loss_in_words(risk: PlaceRisk) -> str:
    """Such as "94% chance that an NPC loses a home"."""
    what = "an NPC loses a home" if risk.homes_lost else "it stops working"
    return f"{percent(risk.loss)} chance that {what}"


def stripe_over(forecast: Forecast, risk: PlaceRisk) -> str:
    """After the fact: the biome whose stripe a place lies in, if any."""
    found = forecast.aftermath
    if risk.evil and found and found.evil:
        return found.evil.biome.label
    return Biome.HALLOW.label if risk.hallow else ""


def _where_it_will_land(forecast: Forecast) -> str:
    likeliest = forecast.scenarios[0]
    landings = [landing for landing in forecast.landings(likeliest) if landing]
    if len(landings) < len(Side):
        return "the V does not reach the ground on both sides of this world."
    hallow, evil = (forecast.world.layout.compass(landing.x) for landing in landings)
    if forecast.is_toss_up:
        west, east = (hallow, evil) if likeliest.hallow.side is Side.LEFT else (evil, hallow)
        lead = "with those starts," if forecast.whole else "the V is a dice roll:"
        return (
            f"{lead} one stripe lands around {west}, one around {east}, "
            "and either may be the Hallow."
        )
    both = f"around {hallow} and the {forecast.evil_name} around {evil}"
    if forecast.narrowed_to:
        return f"{scenario_name(forecast, forecast.narrowed_to)}: the Hallow lands {both}."
    if forecast.whole:
        likely = " most likely" * (len({s.hallow.side for s in forecast.scenarios}) > 1)
        return f"with your V, the Hallow{likely} lands {both}."
    return f"the Hallow will most likely land {both} ({percent(likeliest.probability)} chance)."


def _where_it_landed(forecast: Forecast) -> str:
    layout = forecast.world.layout
    where = listed(
        f"the {stripe.biome.label} near {layout.compass(at.x if at else stripe.start_x)}"
        for stripe, at in forecast.landed.items()
    )
    if not (where and forecast.aftermath):
        return "This world is in Hardmode, but no V can be made out in it."
    seed = {True: ", as its seed said", False: ", which is not where its seed said", None: ""}
    return f"This world is in Hardmode. Its V put {where}{seed[forecast.aftermath.follows_seed]}."


def _of_the_spots(forecast: Forecast) -> str:
    spots = forecast.places[: len(forecast.spots)]
    risk = max(spots, key=lambda spot: spot.either)
    position = forecast.world.layout.position(risk.place.x, risk.place.y)
    where = f"the spot at {position}"
    if forecast.world.hardmode:
        biome = stripe_over(forecast, risk)
        if spots[1:]:
            hit = sum(bool(spot.either) for spot in spots)
            return f"the V's stripes cover {hit or 'none'} of your {len(spots)} spots."
        return f"{where} lies in {f'the {biome} stripe' if biome else 'neither stripe of the V'}."
    if spots[1:]:
        where = f"the riskiest of your {len(spots)} spots, at {position},"
    if not risk.either:
        return f"the V will miss {f'all {len(spots)} of your spots' if spots[1:] else where}."
    return (
        f"{where} has {_a(risk.either)} chance of being hit: {percent(risk.hallow)} by the "
        f"Hallow, {percent(risk.evil)} by the {forecast.evil_name}."
    )


def _jungle_at_risk(forecast: Forecast) -> str:
    chance = next((r.chance_of_evil for r in forecast.regions if r.name == "jungle"), 0)
    if chance < LIKELY_FROM:
        # A seed has no towns to tell of, so its player's first question is about the jungle.
        is_asked = isinstance(forecast.world, Sketch) and forecast.regions
        return f"The {forecast.evil_name} will very likely miss the jungle." if is_asked else ""
    return f"The {forecast.evil_name} has {_a(chance)} chance of cutting into the jungle."


def _jungle_today(forecast: Forecast) -> str:
    a_biome = biome_tables(forecast.game.era).biome.threshold[forecast.world.evil]
    if forecast.evil_in_jungle < a_biome:
        return ""
    blocks = counted(forecast.evil_in_jungle, "block")
    goes_on = "" if forecast.terrain.frozen else ", and it will keep spreading there"
    return f"Evil is in the jungle ({blocks}){goes_on}."


def _place_most_at_risk(forecast: Forecast) -> str:
    for base in (risk for risk in forecast.places if risk.place is forecast.base):
        if not base.either:
            return "The V will miss your base."
        return (
            f"Your base has {_a(base.either)} chance of being hit, "
            f"{percent(base.evil)} by the {forecast.evil_name}."
        )
    risks = [r for r in forecast.places_by_risk if r.place.kind in ("spawn", "town", "pylon")]
    worst = next((risk for risk in risks if risk.harm >= LIKELY_FROM), None)
    worst = worst or max(risks, key=lambda risk: risk.worst, default=None)
    if worst is None:
        return ""
    name = worst.place.name
    if round(worst.worst, 2) < LIKELY_FROM:
        who = "Your spawn, towns and pylons each have" if risks[1:] else f"{name} has"
        return f"{who} under {_a(LIKELY_FROM)} chance of being hit."
    # A loss matters more than a hit, unless it is far less likely.
    if worst.loss >= max(LIKELY_FROM, worst.either / 2):
        return f"Most at risk: {name}, with {_article(worst.loss)} {loss_in_words(worst)}."
    return f"Most at risk: {name}, with {_a(worst.either)} chance of being hit."


def _under_its_version(forecast: Forecast, sentence: str) -> str:
    if forecast.narrowed_to or not _in_other_versions(forecast):
        return capitalised(sentence)
    if not HARDMODE_RULES[forecast.game.era].follows_seed:
        return f"In Terraria 1.4.5 and later, {sentence}"
    or_older = " or older" * (forecast.game.era < LAST_1_4_4.era)
    return f"If you play Terraria {LAST_1_4_4.short_name}{or_older}, {sentence}"


def _in_other_versions(forecast: Forecast) -> str:
    """Where the version that will be played is only a guess, and the answer turns on it."""
    world = forecast.world
    if forecast.game_given or forecast.whole or world.hardmode or not forecast.scenarios:
        return ""
    if forecast.scenarios[0].seeded:
        # tModLoader stays on 1.4.4, whatever the game itself is updated to.
        is_settled = not isinstance(world, Sketch) and world.is_modded
        return "" if is_settled else "In 1.4.5 or later the V is a dice roll."
    if may_be_for_1_4_4(forecast):
        return f"In {LAST_1_4_4.short_name} and tModLoader the seed decides it."
    return ""


def may_be_for_1_4_4(forecast: Forecast) -> bool:
    """Whether a bare seed, taken for the newest game's, could as well be played in 1.4.4."""
    world = forecast.world
    if not isinstance(world, Sketch) or world.version_given or forecast.game_given:
        return False
    return world.pasted.parts == 1 and bool(forecast.scenarios)


def _a(chance: float) -> str:
    if (figure := percent(chance))[0] in "<>":
        return f"{'under' if figure[0] == '<' else 'over'} a {figure[1:]}"
    return f"{_article(chance)} {figure}"


def _article(chance: float) -> str:
    return "an" if percent(chance).startswith(("8", "11%", "18%")) else "a"
