"""What a forecast rests on, and what a player can do about it."""

from collections.abc import Iterator

from terravane.answers.forecast_land import what_a_seed_lacks
from terravane.answers.forecast_verdict import may_be_for_1_4_4
from terravane.game import secrets as secret
from terravane.game.hardmode_rules import DRUNK_EVIL, HARDMODE_RULES
from terravane.game.versions import LAST_1_4_4, NEWEST_GAME
from terravane.hardmode.aftermath import SEED_TOLERANCE
from terravane.hardmode.forecast import Forecast
from terravane.hardmode.scenarios import REPLACE_THE_V, Strike
from terravane.hardmode.stripe import Side
from terravane.notices import ASK, Notice, Remedy, note, warning
from terravane.seeds.sketch import Sketch
from terravane.words import listed

_AN_ORDINARY_V = "the V is the usual one, but"
_SECRETS_AND_THE_V = {
    secret.DRUNK: DRUNK_EVIL,
    secret.NOT_THE_BEES: "In a Not the bees world the stripes usually turn hives into stone too.",
    "purify this": f'With "purify this" {_AN_ORDINARY_V} nearly all the world starts out evil.',
    "does that sparkle": f'With "does that sparkle" {_AN_ORDINARY_V} the surface starts hallowed.',
    "fish mox": f'With "fish mox" {_AN_ORDINARY_V} it brings the first evil that the world has.',
}
_TOLD_BY_THE_VERDICT = {secret.DONT_DIG_UP, secret.DUAL_DUNGEONS, secret.SKYBLOCK, secret.TOO_EASY}


def forecast_notices(forecast: Forecast) -> Iterator[Notice]:
    if forecast.world.hardmode:
        yield from _after_the_fact(forecast)
        return
    if forecast.strike is Strike.V:
        yield from _of_the_starts(forecast)
        yield from _of_secrets(forecast)
        if not forecast.spots:
            yield note("No trench stops the V: it passes through gaps, bricks and sunflowers.")
    if isinstance(forecast.world, Sketch) and forecast.strike is not Strike.NONE:
        yield from what_a_seed_lacks(forecast.world, forecast)
    yield version_notice(forecast)


def _after_the_fact(forecast: Forecast) -> Iterator[Notice]:
    if forecast.landed:
        yield note(f"This is read from the infected rock, to within about {SEED_TOLERANCE} tiles.")
        yield note("", Remedy(REPLACE_THE_V, task="hardmode", again=True, before=ASK))
    elif forecast.scenarios:
        yield note(
            "It may have been purified or overgrown, or an editor started Hardmode without one.",
            Remedy("place one", task="hardmode", again=True),
        )


def _of_the_starts(forecast: Forecast) -> Iterator[Notice]:
    world, rules = forecast.world, HARDMODE_RULES[forecast.game.era]
    dungeon = Side.LEFT if world.dungeon_on_left else Side.RIGHT
    if forecast.whole:
        yield from _of_impossible_starts(forecast)
        return
    is_other_side = forecast.scenarios[0].layout is not dungeon
    if rules.reads_own_dungeon and is_other_side and not isinstance(world, Sketch):
        yield warning(
            f"This V cannot happen: Terraria {forecast.game.short_name} goes by the dungeon, which "
            f"is in the {dungeon.compass}.",
            Remedy("go by the dungeon", layout=None),
        )
    yield from restart_notices(forecast)
    if forecast.is_toss_up:
        why = "the V does not follow the seed" if world.seed else "the V is drawn at random"
        if rules.follows_seed:
            why = "the V is different from one computer to the next for a world like this"
        choose = Remedy("choose your own", task="hardmode", avoid=ASK)
        yield note(
            f"In Terraria {forecast.game.short_name} {why}, so only the ranges are known.",
            *([] if isinstance(world, Sketch) else [choose]),
        )


def restart_notices(forecast: Forecast) -> Iterator[Notice]:
    if forecast.restarting_helps:
        yield note(
            "Restart the game before the fight, and create no world in between: that rules out "
            f"the Vs further {Side.RIGHT.compass}.",
            Remedy("see that forecast", restarted=True),
        )


def _of_impossible_starts(forecast: Forecast) -> Iterator[Notice]:
    compass = forecast.world.layout.compass
    for side, (first, last) in forecast.start_ranges.items():
        if not first <= forecast.scenarios[0].on_side(side).starts[0] <= last:
            yield note(
                f"The game would not do this: it starts the {side.compass} stripe between "
                f"{compass(first)} and {compass(last)}."
            )


def _of_secrets(forecast: Forecast) -> Iterator[Notice]:
    world = forecast.world
    if not isinstance(world, Sketch):
        yield from [note(DRUNK_EVIL)] if world.flag(secret.DRUNK) else ()
        return
    secrets = world.generation.secrets
    yield from (note(text) for name, text in _SECRETS_AND_THE_V.items() if name in secrets)
    if names := secret.secret_names(secrets - _SECRETS_AND_THE_V.keys() - _TOLD_BY_THE_VERDICT):
        yield note(f"The V works as usual with {listed(names)}.")


def version_notice(forecast: Forecast) -> Notice:
    text = f"This goes by the rules of Terraria {forecast.game}."
    if may_be_for_1_4_4(forecast):
        other = LAST_1_4_4.short_name
    elif forecast.game_given or forecast.game.era is NEWEST_GAME.era:
        return note(text)
    else:
        other = NEWEST_GAME.short_name
    return note(text, Remedy(f"see the forecast for {other}", game=other))
