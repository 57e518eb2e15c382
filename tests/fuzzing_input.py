"""Feeds the doors odd seeds, zips and requests: python tests/fuzzing_input.py CASES SEED."""

import io
import json
import sys
from collections import Counter
from random import Random

from fuzzing import mutated
from specimens import specimen
from support import flat_world

import terravane
from terravane.answers.seed_notices import seed_notices
from terravane.app.tasks import SEED_CONTROLS, TASKS
from terravane.app.workspace import Workspace
from terravane.saves.archives import zipped
from terravane.saves.given import read_given
from terravane.seeds.lists import read_seed_list

_PIECES = [
    *("1.", "2.", "3.", "0.", "128.", "9999.", "436095035", "-", "2147483648", "5162020", "|"),
    *("mole people|", "too easy|", "get fixed boi", " ", ",", ";", "\t", "\n", '"', "#", "="),
    *("(small)", "Seed: ", "size", "\0", "\ud800", "\U0001f332", "\u00b2", "\uff14", "x" * 39),
]
_TEXTS = ["spawn", "towns", "jungle+9", "aether", "10,110 to 40,140", "100 west", "1.4.4", "0", "?"]
_ANYTHING = [None, True, -1, 0, 3, 2.5, 10**12, "", "\ud800", {}, [[]], [1], *_TEXTS, _TEXTS[:1]]


def _text(dice):
    return "".join(dice.choices(_PIECES, k=dice.randint(1, 6)))


def seed_text(dice):
    seed = terravane.parse_seed(_text(dice), "small", literal=dice.random() < 0.2)
    for version in seed.versions(dice.choice([None, None, "1.3.5", "1.4.5"])):
        list(seed_notices(seed.generation(version)))
        terravane.predict_aether(seed, made_in=version)


def seed_list(dice):
    text = "\n".join(dice.choice(["seed,size", _text(dice), _text(dice)]) for _ in range(3))
    contents = text.encode(dice.choice(["utf-8", "utf-16"]), "replace")
    read_seed_list(io.BytesIO(mutated(contents, dice) if dice.random() < 0.3 else contents))


_ZIP = zipped({"a.wld": terravane.encode(specimen()), "a.twld": b"\x1f\x8b"})


def archive(dice):
    start, stop = dice.choice([(0, 60), (0, None), (len(_ZIP) - 130, None)])  # Headers, mostly.
    read_given([("a.zip", mutated(_ZIP, dice, start, stop))])


_WORLD = terravane.encode(
    terravane.set_tiles(flat_world(120, 160), terravane.Box(20, 120, 24, 124), block="Ebonstone")
)


def _options(dice, controls):
    def value(control):
        fitting = [choice for choice, _ in control.choices] or [True, 2, *_TEXTS, _TEXTS[:2]]
        return dice.choice(fitting if dice.random() < 0.7 else _ANYTHING)

    return {each.name: value(each) for each in controls if dice.random() < 0.2}


def app_calls(dice):
    """A short session. The call turns our own error into a reply, so nothing may be raised."""
    workspace = Workspace()
    verbs = [name.removeprefix("do_") for name in dir(workspace) if name.startswith("do_")]
    verbs = [*set(verbs) - {"open_demo", "report"}, "nothing"]  # Those two are too slow.
    requests = [{"do": "open_files", "names": ["a.wld"]}] * (dice.random() < 0.9)
    for _ in range(4):
        task = dice.choice(sorted(TASKS))
        options = _options(dice, TASKS[task].controls)
        stray = {dice.choice(["task", "options", "names", "number", "x"]): dice.choice(_ANYTHING)}
        asking = {"do": dice.choice(["ask", "ask", "apply"]), "task": task, "options": options}
        seed = {"do": "open_seed", "seed": _text(dice), "options": _options(dice, SEED_CONTROLS)}
        other = {"do": dice.choice(sorted(verbs))}
        kinds = [asking, asking | stray, seed, other, other | stray, dice.choice(_ANYTHING)]
        requests += dice.choices(kinds, [12, 2, 1, 2, 2, 1])
    for request in requests:
        workspace.call(json.dumps(request), [_WORLD], lambda *_: None)


TARGETS = {seed_text: 1, seed_list: 1, archive: 1, app_calls: 50}  # And how slow each is.


def fuzz(target, cases, seed):
    """Returns how many were taken and how many refused. Anything else raises."""
    dice, outcomes = Random(seed), Counter()
    for _ in range(cases // TARGETS[target]):
        try:
            target(dice)
            outcomes["taken"] += 1
        except terravane.TerravaneError:
            outcomes["refused"] += 1
    return outcomes


if __name__ == "__main__":
    for each in TARGETS:
        print(each.__name__, dict(fuzz(each, int(sys.argv[1]), int(sys.argv[2]))))
