"""The search for seeds, which the page drives in short steps so that finds show as they come."""

import time
from collections.abc import Iterable
from dataclasses import replace

from terravane.answers.answer import Answer
from terravane.answers.seeds import progress_in_words, seed_map, seed_row, tell_seeds
from terravane.app.controls import Control, Kind, Options, Shown, choice, on_remedy
from terravane.errors import InputError
from terravane.seeds.search.run import USUAL_COUNT, search_seeds
from terravane.seeds.search.wish import CHOICES, USUAL_SIZE, USUALLY_SURE
from terravane.web.exhibit import Exhibit
from terravane.web.parcel import Json, Parcel

_SECONDS_A_STEP = 0.1


def _named(values: Iterable[str]) -> dict[str, str]:
    return {value: value.capitalize() for value in values}


def _either(name: str, label: str, place: Shown = Shown.MORE) -> Control:
    return choice(name, label, {None: "Either"} | _named(CHOICES[name]), place=place)


def _several(name: str, label: str, place: Shown = Shown.MORE) -> Control:
    return Control(name, Kind.SEVERAL, label, choices=[*_named(CHOICES[name]).items()], place=place)


SEARCH_CONTROLS = (
    choice("size", "World size", _named(CHOICES["size"]), default=USUAL_SIZE),
    choice("game", "Terraria version", {None: "The newest", "1.4.4": "1.4.4 or tModLoader"}),
    choice(
        "jungle_risk",
        "Chance that the evil hits the jungle",
        {None: "Any", 25: "Under 25%", 10: "Under 10%"},
        default=10,
    ),
    _either("evil", "Evil", Shown.FRONT),
    _either("aether", "Aether in the", Shown.FRONT),
    Control("aether_above", Kind.TEXT, "Aether no deeper than", hint="Such as 600 deep"),
    _several("ores", "Ores"),
    _either("dungeon", "Dungeon in the"),
    Control(
        "aether_below", Kind.TEXT, "Aether at least", hint="Such as 900 deep", place=Shown.MORE
    ),
    _several("evil_misses", "In 1.4.4, the evil misses"),
    _several("evil_hits", "In 1.4.4, the evil hits"),
    _several("hallow_misses", "In 1.4.4, the Hallow misses"),
    _several("hallow_hits", "In 1.4.4, the Hallow hits"),
    _either("hallow", "In 1.4.4, Hallow in the"),
    Control("from_spawn", Kind.NUMBER, "In 1.4.4, feet from spawn to the V", place=Shown.MORE),
    Control("sure", Kind.NUMBER, "Percent sure of the V", hint=f"{USUALLY_SURE}", place=Shown.MORE),
    Control("restarted", Kind.SWITCH, "I will restart the game before the fight", place=Shown.MORE),
    choice(
        "difficulty",
        "Difficulty",
        _named(CHOICES["difficulty"]),
        default="classic",
        place=Shown.MORE,
    ),
    Control("count", Kind.NUMBER, "Seeds to find", hint=f"{USUAL_COUNT}", place=Shown.MORE),
    Control("random_seed", Kind.NUMBER, "Random seed", place=Shown.MORE),
    on_remedy("keep_going", "Search through all seeds"),
)


class RunningSearch:
    def __init__(self, options: Options) -> None:
        self._steps = search_seeds(**options)
        self._search = next(self._steps)

    @property
    def answer(self) -> Answer:
        """The seeds themselves have been handed out by `advance`."""
        told = tell_seeds(self._search)
        # A button for the same seeds again would do nothing.
        notices = [notice for notice in told.own_notices if notice.text]
        return replace(told, sections=(), own_notices=notices)

    def advance(self) -> Json:
        told, deadline = len(self._search.found), time.monotonic() + _SECONDS_A_STEP
        while not self._search.ending and time.monotonic() < deadline:
            self._search = next(self._steps)
        search = self._search
        return {
            "found": [[*map(str, seed_row(each).cells)] for each in search.found[told:]],
            "game": search.wish.game.short_name,
            "words": progress_in_words(search),
            "hasEnded": bool(search.ending),
        }

    def map_of(self, number: int) -> tuple[Parcel, Parcel]:
        """The world and the layer of one of the seeds found."""
        if number not in range(len(self._search.found)):
            raise InputError("That seed is not among those found.")
        found = replace(self._search.found[number])  # A copy, or every sketch would stay in memory.
        exhibit = Exhibit(found.sketch)
        return exhibit.world(), exhibit.layer(
            seed_map(found, restarted=self._search.wish.restarted)
        )
