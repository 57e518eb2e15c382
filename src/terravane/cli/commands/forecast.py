"""`terravane forecast`."""

from typing import Any

import click

from terravane.cli.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.options import GAME, LAYOUT, RESTARTED
from terravane.cli.seeds import on_a_sketch
from terravane.cli.terminal import table
from terravane.game.units import Layout, percent
from terravane.hardmode.aftermath import Aftermath
from terravane.hardmode.forecast import SAFE_BELOW, ColumnRange, Forecast, Landing, PlaceRisk
from terravane.hardmode.forecast import forecast as forecast_world
from terravane.hardmode.scenarios import Scenario, Strike, StripeRange
from terravane.hardmode.stripe import Side
from terravane.hardmode.verdict import (
    caveats,
    evil_name,
    restarting_helps,
    verdict,
    warning,
    why_unseeded,
)
from terravane.seeds.sketch import Sketch
from terravane.world.world import World


def forecast(world: World, **options: Any) -> Answer:
    outlook = forecast_world(world, **options)

    def picture() -> Any:
        from terravane.layers.hardmode import forecast_layer

        return forecast_layer(outlook)

    if outlook.aftermath:
        return Answer(
            _aftermath_lines(outlook, outlook.aftermath),
            _aftermath_data(outlook, outlook.aftermath),
            picture,
        )
    return Answer(_lines(outlook), _data(outlook), picture)


def _lines(outlook: Forecast) -> list[str]:
    lines = [f"{verdict(outlook)} {warning(outlook)}".strip()]
    if outlook.strike is Strike.NONE:
        return [*lines, *caveats(outlook)]
    layout = outlook.world.layout
    lines += [*_spot_lines(outlook), ""]
    if outlook.zone:
        box = outlook.zone.box
        lines += [
            f"It covers {_stretch(layout, ColumnRange(box.left, box.right - 1))}. "
            "In the inner third it takes only evil."
        ]
    else:
        lines += _scenario_lines(outlook)
        lines += ["", f"Safe ground (under {percent(SAFE_BELOW)}):"]
        lines += [f"  {_stretch(layout, stretch)}" for stretch in outlook.safe_stretches] or [
            "  none"
        ]
    lines += ["", *_place_lines(outlook)]
    if outlook.regions:
        rows = [
            [r.name.capitalize(), *map(percent, (r.hallow, r.evil, r.converted))]
            for r in outlook.regions
        ]
        heading = [
            "Expected share of",
            "in the Hallow",
            f"in the {evil_name(outlook.world)}",
            "blocks lost at once",
        ]
        lines += ["", *table([heading, *rows], right=[1, 2, 3], indent="")]
    return [*lines, "", *caveats(outlook), _further_options(outlook)]


def _spot_lines(outlook: Forecast) -> list[str]:
    world = outlook.world
    return [
        f"At {world.layout.position(risk.place.x, risk.place.y)}: "
        f"{percent(risk.hallow)} chance of Hallow, {percent(risk.evil)} of {evil_name(world)}."
        for risk in outlook.places
        if risk.place.kind == "spot"
    ]


def _scenario_lines(outlook: Forecast) -> list[str]:
    seeded = [scenario for scenario in outlook.scenarios if scenario.seeded]
    several_layouts = len({scenario.layout for scenario in outlook.scenarios}) > 1
    lines = []
    # Without a seed each scenario has a twin, with the same stripes and the biomes swapped.
    for scenario in seeded or [s for s in outlook.scenarios if s.hallow.side is Side.LEFT]:
        which = f", in the {scenario.layout} layout" if several_layouts else ""
        if seeded:
            lines.append(f"{percent(scenario.probability)}: as the seed says{which}.")
            names = "Hallow", evil_name(outlook.world).capitalize()
        else:
            share = f"{percent(2 * scenario.probability)}: " if several_layouts else ""
            lines.append(f"{share}Each stripe has an even chance of being the Hallow{which}.")
            names = "West stripe", "East stripe"
        landings = zip(names, outlook.landings(scenario), strict=True)
        lines += table(
            [_landing_row(outlook.world.layout, name, at) for name, at in landings if at]
        )
    if seeded:
        rest = 1 - sum(scenario.probability for scenario in seeded)
        lines.append(f"{percent(rest)}: the game ignores the seed, and rolls the sides and starts.")
    return lines


def _landing_row(layout: Layout, name: str, at: Landing) -> list[str]:
    return [
        name,
        f"meets the ground around {layout.compass(at.x)},",
        f"likely within {_stretch(layout, at.range)}",
    ]


def _place_lines(outlook: Forecast) -> list[str]:
    risks = sorted(
        (r for r in outlook.places if r.place.kind != "spot"), key=lambda r: -round(r.worst, 2)
    )
    layout = outlook.world.layout
    rows = [
        [
            r.place.name,
            layout.position(r.place.x, r.place.y),
            percent(r.hallow),
            percent(r.evil),
            _effect(r),
        ]
        for r in risks
    ]
    heading = ["Place", "Where", "Hallow", evil_name(outlook.world).capitalize(), ""]
    return table([heading, *rows], right=[2, 3], indent="") if rows else []


def _effect(risk: PlaceRisk) -> str:
    if risk.homes_lost is not None:
        return f"{percent(risk.homes_lost)} a home is lost"
    if risk.pylon_stops is not None:
        return (
            f"{percent(risk.pylon_stops)} it stops working"
            if risk.pylon_works_now
            else "does not work now"
        )
    return ""


def _further_options(outlook: Forecast) -> str:
    ideas = {
        "--game if you will play another version": True,
        "--restarted for the forecast after a restart": restarting_helps(outlook),
        "--at for the chances at your home": isinstance(outlook.world, Sketch),
        "--made-in if another version created the world": isinstance(outlook.world, Sketch),
        "`terravane hardmode --avoid` to choose your V": outlook.is_toss_up,
    }
    return f"Use {'; '.join(idea for idea, applies in ideas.items() if applies)}."


def _stretch(layout: Layout, stretch: ColumnRange) -> str:
    first, last = stretch
    return f"{layout.compass(first)} to {layout.compass(last)} (tiles {first} to {last})"


def _common_data(outlook: Forecast) -> dict[str, Any]:
    return {
        "name": outlook.world.name,
        "verdict": verdict(outlook),
        "game": str(outlook.game),
        "hardmode": outlook.world.hardmode,
        "strike": outlook.strike,
        "evil": evil_name(outlook.world).lower(),
    }


def _data(outlook: Forecast) -> dict[str, Any]:
    return {
        **_common_data(outlook),
        "exact": outlook.strike is not Strike.V,
        "scenarios": [_scenario_data(outlook, scenario) for scenario in outlook.scenarios],
        "zone": outlook.zone and outlook.zone.box._asdict(),
        "places": [_place_data(risk) for risk in outlook.places],
        "regions": [region._asdict() for region in outlook.regions],
        "safe_x": outlook.safe_stretches,
    }


def _scenario_data(outlook: Forecast, scenario: Scenario) -> dict[str, Any]:
    def stripe_data(stripe: StripeRange, at: Landing | None) -> dict[str, Any]:
        return {
            "side": stripe.side,
            "start_x": stripe.start_x,
            "width": [min(stripe.widths), max(stripe.widths)],
            "ground": at and {"x": at.x, "y": at.y, "likely_x": at.range},
        }

    hallow, evil = outlook.landings(scenario)
    return {
        "probability": scenario.probability,
        "seeded": scenario.seeded,
        "layout": scenario.layout,
        "hallow": stripe_data(scenario.hallow, hallow),
        "evil": stripe_data(scenario.evil, evil),
    }


def _place_data(risk: PlaceRisk) -> dict[str, Any]:
    place = risk.place
    figures = {
        key: value for key, value in vars(risk).items() if key != "place" and value is not None
    }
    data: dict[str, Any] = place.facts
    data |= {
        key: value if isinstance(value, bool) else round(value, 4) for key, value in figures.items()
    }
    if place.npcs:
        data |= {"box": place.box._asdict(), "npcs": [npc.kind for npc in place.npcs]}
    return data


def _aftermath_lines(outlook: Forecast, aftermath: Aftermath) -> list[str]:
    lines = [verdict(outlook)]
    if outlook.strike is not Strike.V:
        return [*lines, *caveats(outlook)]
    if not aftermath.stripes:
        return [
            *lines,
            "It may have been purified or overgrown, or an editor set the flag. "
            "`terravane hardmode --again` places one.",
        ]
    layout = outlook.world.layout
    rows = [
        [
            s.biome.label,
            f"from {layout.compass(s.start_x)} (tile {s.start_x}) at the top of the sky,",
            f"now {s.width:,} tiles wide",
        ]
        for s in aftermath.stripes
    ]
    lines += ["", *table(rows)]
    if len(aftermath.stripes) == 1:
        lines.append("  The other stripe cannot be made out: it is purified, overgrown or in mud.")
    if said := next(
        (s for s in outlook.scenarios if s.seeded and aftermath.layout in (None, s.layout)), None
    ):
        x = said.hallow.starts[0]
        lines.append(
            f"The seed said: Hallow from {layout.compass(x)} (tile {x}), "
            f"in the {said.layout} layout."
        )
    else:
        lines.append(f"{why_unseeded(outlook)}, so there is nothing to compare it with.")
    for risk in outlook.places:
        crossed = [name for name, hit in (("Hallow", risk.hallow), ("evil", risk.evil)) if hit]
        if crossed or risk.place.kind == "spot":
            where = f"in the {crossed[-1]} stripe" if crossed else "in neither stripe"
            lines.append(
                f"{risk.place.name}, at {layout.position(risk.place.x, risk.place.y)}, "
                f"lies {where}."
            )
    return [*lines, "", *caveats(outlook)]


def _aftermath_data(outlook: Forecast, aftermath: Aftermath) -> dict[str, Any]:
    scenarios = outlook.scenarios if aftermath.stripes else ()
    return {
        **_common_data(outlook),
        "exact": False,
        "landed": {
            "hallow": aftermath.hallow and aftermath.hallow._asdict(),
            "evil": aftermath.evil and aftermath.evil._asdict(),
            "follows_seed": aftermath.follows_seed,
            "layout": aftermath.layout,
        },
        # What the forecast would have been.
        "scenarios": [_scenario_data(outlook, scenario) for scenario in scenarios],
        "places": [_place_data(risk) for risk in outlook.places],
    }


command = world_command(
    "forecast",
    forecast,
    """Say where the Hallow and the evil will land, and what is at risk.

    In a world that is already in Hardmode, say where they did.

    \b
    terravane forecast My_World --map forecast.png
    terravane forecast --seed 1.1.1.1395236827
    """,
    [
        click.Option(
            ["--at"],
            metavar="POSITION",
            multiple=True,
            help='Ask about one spot: "1240 west, 310 deep", or a tile.',
        ),
        RESTARTED,
        LAYOUT,
        GAME,
    ],
    draws=True,
    from_seed=on_a_sketch(forecast),
)
