"""Every task of the app, with its form. To add one, add it here: the page needs no change."""

from dataclasses import replace
from typing import Any

from terravane.app.controls import Control, Kind, Shown, Subject, choice, on_remedy
from terravane.app.task import Task
from terravane.game.biomes import Biome
from terravane.game.hardmode_rules import HARDMODE_RULES
from terravane.world.places import places
from terravane.world.world import World


def _is_a_file(subject: Subject) -> bool:
    return isinstance(subject, World)


def _is_a_seed(subject: Subject) -> bool:
    return not _is_a_file(subject)


def _before_hardmode(subject: Subject) -> bool:
    return not subject.hardmode


def _in_hardmode(subject: Subject) -> bool:
    return subject.hardmode


def _may_mistake_the_dungeon(subject: Subject) -> bool:
    era = subject.played_in().era
    return not (subject.hardmode or HARDMODE_RULES[era].reads_own_dungeon)


def _home(world: World) -> list[str]:
    return ["towns" if any(place.kind == "town" for place in places(world)) else "spawn"]


_VERSIONS = {name: name for name in ("1.4.6", "1.4.5", "1.4.4", "1.4.3", "1.3.5")}
_SIDES = {"left": "West", "right": "East"}
_BIOMES = {biome.value: biome.label for biome in Biome}

_GAME = choice(
    "game",
    "Terraria version",
    {None: "As the world says", **_VERSIONS},
    place=Shown.MORE,
    shared=True,
)
_LAYOUT = choice(
    "layout",
    "Side that the game takes the dungeon to be on",
    {None: "Not sure", **_SIDES},
    place=Shown.MORE,
    shared=True,
)
_RESTARTED = Control(
    "restarted",
    Kind.SWITCH,
    "I will restart the game before the fight",
    shared=True,
    fits=_may_mistake_the_dungeon,
)
_DICE = Control("random_seed", Kind.DICE, "Random seed", place=Shown.MORE)
_ALLOW_MODDED = on_remedy("allow_modded", "Skip the mods' own Hardmode steps")
_PROTECT = Control("protect", Kind.AREAS, "Protect", default=_home, shared=True)
_CONTAINED: dict[Any, str] = {
    None: "Nothing",
    "all": "All infection",
    "evil": "The evil",
    **_BIOMES,
}
_BOMBS = Control("bombs", Kind.SWITCH, "I will dig with Bombs", shared=True)
_WHAT_TO_CLEAN = (
    choice("only", "Remove", {None: "All infection", "evil": "The evil", **_BIOMES}),
    Control("area", Kind.AREAS, "Where", hint="Everywhere"),
)
_ROUTE = (
    *_WHAT_TO_CLEAN,
    Control("keep", Kind.AREAS, "Leave as it is", hint="Nothing"),
    Control("terraformer", Kind.SWITCH, "I have the Terraformer"),
)


def _your_v(place: Shown, **more: Any) -> list[Control]:
    def start(side: str) -> Control:
        label = f"{_SIDES[side]} stripe starts at"
        return Control(
            f"{side}_start", Kind.COLUMN, label, hint="Drag its handle", place=Shown.MORE, **more
        )

    hallow = choice("hallow", "Hallow in the", {None: "Either", **_SIDES}, place=place, **more)
    return [hallow, *map(start, _SIDES)]


SEED_CONTROLS = (
    choice(
        "size",
        "World size",
        {None: "As the seed says", "small": "Small", "medium": "Medium", "large": "Large"},
        place=Shown.MORE,
    ),
    choice("made_in", "Created in Terraria", {None: "Not sure", **_VERSIONS}, place=Shown.MORE),
    on_remedy("literal", "Take it exactly as typed"),
)

_BASE = Control("base", Kind.SPOT, "My base is at", hint="Such as 300 west", shared=True)

_TASKS = (
    Task(
        "forecast",
        "Hardmode",
        "Forecast",
        "Where the Hallow and the evil land when the Wall of Flesh dies.",
        "answers.forecast:answer_forecast",
        [
            Control(
                "at", Kind.SPOT, "Ask about one spot", hint="Such as 1240 west", fits=_is_a_file
            ),
            replace(_BASE, fits=_is_a_seed),
            Control(
                "jungle",
                Kind.TEXT,
                "My jungle runs from",
                hint="Such as 1900 east to 3100 east",
                shared=True,
                fits=_is_a_seed,
            ),
            _RESTARTED,
            *_your_v(Shown.FRONT, fits=_before_hardmode),
            _LAYOUT,
            _GAME,
        ],
        takes_seeds=True,
        has_handles=True,
    ),
    Task(
        "prepare",
        "Hardmode",
        "Get ready",
        "What to move and what to dig before the Wall of Flesh.",
        "answers.prepare:answer_prepare",
        # Without a random seed its plan is the same every time, so there is nothing to roll again.
        [_BASE, _RESTARTED, _LAYOUT, _GAME, replace(_DICE, kind=Kind.NUMBER)],
        checklist=True,
    ),
    Task(
        "hardmode",
        "Hardmode",
        "Choose a V",
        "Start Hardmode with the stripes where you want them. Drag them on the map.",
        "answers.hardmode:answer_hardmode",
        [
            Control(
                "before",
                Kind.WORLD,
                "First take the V back, by a save from before the fight",
                fits=_in_hardmode,
            ),
            Control("avoid", Kind.AREAS, "Steer clear of", hint="Nothing"),
            *_your_v(Shown.FRONT),
            Control("spare", Kind.AREAS, "Leave as it is", hint="Nothing", place=Shown.MORE),
            choice(
                "evil",
                "Evil",
                {None: "The world's own", "corruption": "Corruption", "crimson": "Crimson"},
                place=Shown.MORE,
            ),
            choice(
                "only",
                "Stripes",
                {None: "Both", "hallow": "Hallow", "evil": "Evil"},
                place=Shown.MORE,
            ),
            on_remedy("least_harmful", "Take the V that costs least"),
            on_remedy("again", "Place another V"),
            _ALLOW_MODDED,
            _LAYOUT,
            _GAME,
            _DICE,
        ],
        apply="Start Hardmode",
        has_handles=True,
    ),
    Task(
        "aether find",
        "Aether",
        "Find it",
        "Where the shimmer is, or just a hint.",
        "answers.aether.find:answer_aether_find",
        [
            choice(
                "hint",
                "How much do you want to know?",
                {1: "Which side", 2: "Roughly", 3: "Where to dig", None: "Everything"},
                required=True,
            )
        ],
        takes_seeds=True,
    ),
    Task(
        "aether zones",
        "Aether",
        "Where it can be",
        "All the places where the game could have put it.",
        "answers.aether.zones:answer_aether_zones",
        takes_seeds=True,
    ),
    Task(
        "aether add",
        "Aether",
        "Add or refill",
        "For a world from before 1.4.4, or a pool that ran dry. This shows the underground.",
        "answers.aether.add:answer_aether_add",
        [
            choice(
                "refill",
                "What does your world need?",
                {None: "A new Aether", True: "Its pool refilled"},
                required=True,
            ),
            Control("at", Kind.SPOT, "Build it at", hint="A harmless place", place=Shown.MORE),
            Control("drain", Kind.SWITCH, "Empty the lakes around it", place=Shown.MORE),
            on_remedy("another", "Build a second one"),
            _GAME,
            _DICE,
        ],
        apply="Keep this Aether",
        reveals=("underground", "aether"),
    ),
    Task(
        "spread",
        "Infection",
        "Play the spread",
        "What the infection reaches, and when, if nobody stops it.",
        "app.adapters:spread",
        [
            Control("days", Kind.NUMBER, "Days in the game", default=30),
            Control(
                "hardmode",
                Kind.SWITCH,
                "Start Hardmode first",
                default=True,
                fits=_before_hardmode,
            ),
            Control("runs", Kind.NUMBER, "Times to play it", hint="1", place=Shown.MORE),
            Control("write", Kind.SWITCH, "Let me keep the result", place=Shown.MORE),
            _ALLOW_MODDED,
            _LAYOUT,
            _GAME,
            _DICE,
        ],
        apply="Let it spread",
        reports_progress=True,
    ),
    Task(
        "info",
        "Infection",
        "Where it is",
        "The Dryad's figures, and every pocket that is left.",
        "answers.info:answer_info",
        [_GAME],
    ),
    Task(
        "changes",
        "Infection",
        "What changed",
        "What it gained and lost since an older save, such as the .wld.bak beside your world.",
        "app.adapters:changes",
        [
            Control("old", Kind.WORLD, "The older save", required=True),
            Control("protect", Kind.AREAS, "My progress on a barrier round", hint="Nothing"),
            Control("spray", Kind.SWITCH, "My progress on the spraying route"),
            choice("contain", "My progress on a barrier to hold in", _CONTAINED, place=Shown.MORE),
            *(replace(control, place=Shown.MORE) for control in (_BOMBS, *_ROUTE)),
            _GAME,
        ],
        checklist=True,
    ),
    Task(
        "leaks",
        "Defend",
        "Check a trench",
        "Whether infection can ever get in, and where.",
        "app.adapters:leaks",
        [_PROTECT, _GAME],
    ),
    Task(
        "quarantine",
        "Defend",
        "Plan a barrier",
        "Steps to dig by hand, or a world with the barrier in it.",
        "app.adapters:quarantine",
        [
            _PROTECT,
            choice("contain", "Hold in", _CONTAINED),
            _BOMBS,
            Control("build", Kind.SWITCH, "Build it for me"),
            Control("purify", Kind.SWITCH, "Purify what is inside", place=Shown.MORE),
            Control("lining", Kind.TEXT, "Line it with", hint="Gray Brick", place=Shown.MORE),
            _GAME,
        ],
        apply="Build it",
        checklist=True,
    ),
    Task(
        "spray",
        "Cleanse",
        "Spray it by hand",
        "A Clentaminator route to 0%: where to dig, and where to spray.",
        "answers.spray:answer_spray",
        [*_ROUTE, _GAME],
        checklist=True,
    ),
    Task(
        "purify",
        "Cleanse",
        "Purify",
        "Remove the infection: its blocks, its walls and what grows on them.",
        "answers.purify:answer_purify",
        [
            *_WHAT_TO_CLEAN,
            Control("spare", Kind.AREAS, "Leave as it is", hint="Nothing"),
            _GAME,
        ],
        apply="Purify",
    ),
    Task(
        "freeze",
        "Cleanse",
        "Freeze",
        "Switch the spread off, in any game mode.",
        "answers.freeze:answer_freeze",
        [choice("undo", "Switch the spread", {None: "Off", True: "On"})],
    ),
)
TASKS = {task.id: task for task in _TASKS}


def first_task(subject: Subject) -> str:
    """Before Hardmode the forecast, and afterwards what is at risk."""
    return "spread" if subject.hardmode and _is_a_file(subject) else "forecast"
