"""The starts of a V, as handles on the map."""

from terravane.answers.answer import Answer
from terravane.app.controls import Options, Subject
from terravane.areas.parsing import parse_column
from terravane.hardmode.forecast import forecast
from terravane.hardmode.plan import HardmodePlan
from terravane.hardmode.stripe import SLOPE
from terravane.layers.colours import AMBER, BIOME_COLOURS
from terravane.web.parcel import Json, colour_number

# On the stripe, below the names of the towns and above that of the stripe.
_DEPTH = 0.4


def start_handles(subject: Subject, options: Options, answer: Answer) -> list[Json]:
    """Each is named for the option that it sets, and keeps to what the game could roll."""
    stripes = answer.plan.stripes if isinstance(answer.plan, HardmodePlan) else None
    if stripes is None and subject.hardmode:
        return []
    how = {name: options[name] for name in ("game", "layout", "restarted") if name in options}
    the_forecast = forecast(subject, **how)
    handles, y = [], int(subject.height * _DEPTH)
    for side, (least, most) in the_forecast.start_ranges.items():
        option = f"{side}_start"
        if stripes is None:
            likeliest = the_forecast.scenarios[0].on_side(side).start_x
            x = parse_column(subject.layout, options.get(option, sum(likeliest) // len(likeliest)))
            name, colour = f"The {side.compass} stripe", AMBER
        elif stripe := next((each for each in stripes if each.side is side), None):
            x, name, colour = stripe.start_x, stripe.biome.label, BIOME_COLOURS[stripe.biome]
        else:
            continue
        reach = {"x": x, "y": y, "least": min(least, x), "most": max(most, x)}
        reach["shift"] = round(side.lean * SLOPE * y)
        handles.append({"id": option, "name": name, "colour": colour_number(colour), **reach})
    return handles
