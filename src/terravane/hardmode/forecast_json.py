"""A forecast as scripts are given it."""

from typing import TYPE_CHECKING, Any

from terravane.hardmode.ground import Landing
from terravane.hardmode.scenarios import Scenario, Strike, StripeRange
from terravane.seeds.sketch import Sketch

if TYPE_CHECKING:
    from terravane.hardmode.forecast import Forecast


def forecast_json(forecast: "Forecast") -> dict[str, Any]:
    world, found = forecast.world, forecast.aftermath
    # After the fact, the scenarios are what the forecast would have been.
    told = () if found and not found.stripes else forecast.scenarios
    data: dict[str, Any] = {
        "name": world.name,
        "game": str(forecast.game),
        "hardmode": world.hardmode,
        "strike": forecast.strike,
        "evil": forecast.evil_name.lower(),
        "exact": not found and forecast.strike is not Strike.V,
        "scenarios": [_scenario_json(forecast, scenario) for scenario in told],
        "places": [risk.to_json() for risk in forecast.places],
        "regions": [risk._asdict() for risk in forecast.regions],
    }
    if isinstance(world, Sketch):
        data = world.generation.to_json() | data | {"land": world.land and world.land.to_json()}
    if found:
        landed = {
            key: stripe and stripe._asdict() | {"ground": _landing_json(forecast.landed[stripe])}
            for key, stripe in (("hallow", found.hallow), ("evil", found.evil))
        }
        seed = {"follows_seed": found.follows_seed, "layout": found.layout}
        return data | {"landed": {**landed, **seed}, "evil_in_jungle": forecast.evil_in_jungle}
    is_untold = forecast.strike is Strike.ZONE and not forecast.zone
    return data | {
        "zone": forecast.zone and forecast.zone.box._asdict(),
        "safe_x": () if is_untold else forecast.safe_stretches,
        "start_ranges": forecast.start_ranges,
    }


def _scenario_json(forecast: "Forecast", scenario: Scenario) -> dict[str, Any]:
    def stripe_json(stripe: StripeRange, at: Landing | None) -> dict[str, Any]:
        return {
            "side": stripe.side,
            "start_x": stripe.start_x,
            "width": [min(stripe.widths), max(stripe.widths)],
            "ground": _landing_json(at),
        }

    hallow, evil = forecast.landings(scenario)
    return {
        "probability": scenario.probability,
        "seeded": scenario.seeded,
        "layout": scenario.layout,
        "hallow": stripe_json(scenario.hallow, hallow),
        "evil": stripe_json(scenario.evil, evil),
    }


def _landing_json(at: Landing | None) -> dict[str, Any] | None:
    return None if at is None else {"x": at.x, "y": at.y, "likely_x": at.range}
