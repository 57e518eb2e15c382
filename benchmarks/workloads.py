"""What is timed, and on which worlds."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import terravane as tv

WORLDS = {
    "small": "../cases/third-candidate-v279.wld",
    "medium": "../cases/spread-v279.later.wld",
    "large": "v279-large-stitched.wld",
    "1.3": "v194-small-corruption-a.pre.wld",
    "1.4.6": "../cases/laid-out-as-329.wld",
    "modded": "v279-small-corruption-c.pre.wld",
    "much built": "v248-small-crimson-hm-a.wld",
}
SIDECARS = {
    "small": WORLDS["modded"],
    "medium": WORLDS["medium"],
    "with 20 million values": "../cases/big-sidecar-v279.wld",
}


class Subject:
    """A world, as it is before Hardmode and after."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self.path = path
        self.scratch = scratch

    @cached_property
    def world(self) -> tv.World:
        return tv.load(self.path)

    @cached_property
    def before(self) -> tv.World:
        return self.world.with_header(hardmode=False)

    @cached_property
    def after(self) -> tv.World:
        if self.world.hardmode:
            return self.world
        return tv.start_hardmode(self.world, allow_modded=True, random_seed=1)

    @cached_property
    def contents(self) -> bytes:
        return self.path.read_bytes()

    def anew(self) -> "Subject":
        """With its worlds worked out, but with nothing that an earlier call has learnt of them."""
        fresh = Subject(self.path, self.scratch)
        fresh.contents = self.contents
        for stage in ("world", "before", "after"):
            world = getattr(self, stage)
            setattr(fresh, stage, replace(world, tiles=replace(world.tiles)))
        return fresh

    def file(self, word: str) -> Path | str:
        """A word of a command line, with the file in the place of "{before}" or "{after}"."""
        if word not in ("{before}", "{after}"):
            return word
        stage = word.strip("{}")
        is_as_given = stage == ("after" if self.world.hardmode else "before")
        return self.path if is_as_given else self._saved(getattr(self, stage), stage)

    def _saved(self, world: tv.World, stage: str) -> Path:
        path = self.scratch / f"{self.path.stem}-{stage}.wld"
        return path if path.exists() else tv.save(world, path).path

    def save(self) -> None:
        saved = tv.save(self.after, self.scratch / "saved.wld")
        for file in filter(None, (saved.path, saved.sidecar)):
            file.unlink()


def edit_every_column(world: tv.World) -> bytes:
    edited = tv.replace_tiles(world, blocks={"Stone": "Ebonstone", "Dirt": "Mud", "Ash": "Silt"})
    assert edited.tiles.stored.edited.mean() > 0.99
    return tv.encode(edited)


# Those that change a world write it, to a file that is not there yet.
_OUT = "-o out.wld"
COMMANDS = {
    "info": "info {before}",
    "map": "map {before}",
    "forecast": "forecast {before}",
    "forecast --map": "forecast {before} --map out.png",
    "forecast, afterwards": "forecast {after}",
    "hardmode": f"hardmode {{before}} --allow-modded --random-seed 1 {_OUT}",
    "hardmode --avoid": "hardmode {before} --allow-modded --random-seed 1 --avoid jungle "
    f"--avoid spawn --least-harmful {_OUT}",
    "hardmode --before": f"hardmode {{after}} --before {{before}} --random-seed 2 {_OUT}",
    "prepare": "prepare {before}",
    "changes": "changes {before} {after}",
    "aether find": "aether find {before}",
    "aether zones": "aether zones {before}",
    "aether add": f"aether add {{before}} --another {_OUT}",
    "spread": "spread {after} --days 100 --random-seed 1",
    "spread, written": f"spread {{after}} --days 100 --random-seed 1 {_OUT}",
    "leaks": "leaks {after} --protect spawn",
    "leaks, jungle": "leaks {after} --protect jungle",
    "quarantine": "quarantine {after} --protect spawn",
    "quarantine, jungle": "quarantine {after} --protect jungle",
    "spray": "spray {after}",
    "purify": f"purify {{after}} {_OUT}",
    "freeze": f"freeze {{after}} {_OUT}",
    "report": "report {before} --random-seed 1 --no-open -o out.html",
}
# The most time that each may take on the large world, in the peer's bare loads of it.
TARGETS = {
    "info": 1 / 3,
    "aether find": 0.5,
    "forecast --map": 0.5,
    "hardmode": 0.5,
    "aether add": 0.5,
    "purify": 0.5,
    "leaks": 0.5,
    "leaks, jungle": 0.5,
    "spread": 1,
    "spread, written": 1.3,
    "quarantine, jungle": 1,
    "spray": 1,
    "prepare": 2,
    "changes": 1,
    "hardmode --before": 1,
    "report": 1.5,
}
# To save minutes, these variants of other commands are not run on ten times the tiles.
NOT_AT_SCALE = (
    "forecast",
    "hardmode --avoid",
    "aether zones",
    "spread, written",
    "leaks",
    "quarantine",
)


def _whole_forecast(subject: Subject) -> object:
    outlook = tv.forecast(subject.before)
    return outlook.places, outlook.regions, outlook.safe_stretches


FUNCTIONS: dict[str, Callable[[Subject], object]] = {
    "load": lambda s: tv.load(s.path),
    "decode": lambda s: tv.decode(s.contents),
    "encode": lambda s: tv.encode(s.after),
    "save": Subject.save,
    "set_tiles": lambda s: tv.set_tiles(s.world, wires=1),
    "replace_tiles": lambda s: tv.replace_tiles(s.world, blocks={"Stone": "Ebonstone"}),
    "parse_area": lambda s: tv.parse_area(s.world, "jungle+30"),
    "places": lambda s: tv.places(s.world),
    "draw_map": lambda s: tv.draw_map(s.world),
    "dryad": lambda s: tv.dryad(s.after),
    "biomes_at": lambda s: tv.biomes_at(s.world, *tv.parse_position(s.world, "center")),
    "find_pockets": lambda s: tv.find_pockets(s.after),
    "forecast": _whole_forecast,
    "forecast().hallow": lambda s: tv.forecast(s.before).hallow,
    "start_hardmode": lambda s: tv.start_hardmode(s.before, allow_modded=True, random_seed=1),
    "find_aether": lambda s: tv.find_aether(s.world),
    "aether_zones": lambda s: tv.aether_zones(s.world),
    "add_aether": lambda s: tv.add_aether(s.before, another=True),
    "predict_aether": lambda s: tv.predict_aether(s.world.seed, size=s.world.size_name),
    "sketch_world": lambda s: tv.sketch_world(s.world.seed, s.world.size_name),
    "simulate_spread": lambda s: tv.simulate_spread(s.after, 100, random_seed=1),
    "find_leaks": lambda s: tv.find_leaks(s.after, "spawn"),
    "plan_quarantine": lambda s: tv.plan_quarantine(s.after, "spawn"),
    "plan_spray": lambda s: tv.plan_spray(s.after),
    "purify": lambda s: tv.purify(s.after),
    "freeze": lambda s: tv.freeze(s.world),
    "write_report": lambda s: tv.write_report(s.before, s.scratch / "out.html", random_seed=1),
}
