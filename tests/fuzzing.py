"""Feeds the reader damaged files: python tests/fuzzing.py CASES SEED. See .ci/fuzz."""

import gzip
import sys
import warnings
from collections import Counter
from contextlib import suppress
from random import Random

import numpy as np
from specimens import NEW_BLOCK, POWERS, Later, sidecar, specimen, with_sidecar

import terravane
from terravane.wld.codec import decode_summary, reads_back_as
from terravane.wld.container import read_prelude, wrap

_EXTREMES = [
    b"\x00",
    b"\xff",
    b"\x7f",
    b"\x80",
    b"\xff\x7f",
    b"\xff\xff",
    b"\xff\xff\xff\x7f",
    bytes(4),
]


def mutated(data, dice, start=0, stop=None):
    data = bytearray(data)
    for _ in range(dice.choice([1, 1, 1, 2, 4, 16])):
        at = dice.randrange(start, stop or len(data) + 1) % (len(data) + 1)
        kind = dice.random()
        if kind < 0.4 and at < len(data):
            data[at] ^= 1 << dice.randrange(8)
        elif kind < 0.9:
            patch = dice.choice(_EXTREMES) if kind < 0.65 else dice.randbytes(dice.randint(1, 4))
            data[at : at + len(patch)] = patch
        elif kind < 0.97:
            data[at : at + dice.randrange(4)] = dice.randbytes(dice.randrange(4))
        else:
            del data[at:]
    return bytes(data)


def damaged_files(dice):
    """Endless damaged worlds. Half have only their tiles damaged, so as to reach the kernel."""
    formats = (88, 102, 120, 156, 179, 194, 248, 279, 319, 329)
    files = [terravane.encode(specimen(f, seed=f).with_header(**_lean(f))) for f in formats]
    later = _later_files()
    while True:
        data = dice.choice(files)
        kind = dice.random()
        if dice.random() < 0.05:  # Each takes a search, so there are fewer of them.
            data = dice.choice(later)
            pointers = (*read_prelude(data).pointers, len(data))
            section = dice.choice([0, dice.randrange(len(pointers) - 1)])
            yield mutated(data, dice, *pointers[section : section + 2])
        elif kind < 0.5:
            yield mutated(data, dice, *read_prelude(data).pointers[1:3])
        elif kind < 0.95:
            yield mutated(data, dice)
        else:
            yield mutated(wrap(data), dice) if kind < 0.975 else wrap(mutated(data, dice))


def _later_files():
    world = specimen(329)
    data = terravane.encode(world)
    draft = world.tiles.draft()
    draft.set(terravane.Box(0, 0, 3, 3), block=NEW_BLOCK)
    inventions = (
        Later(data).field(b"after").field(b"\1", before="manifest"),
        Later(data).field(bytes(8), before="sandstorm").entity(),
        Later(data).tiles(draft.finish()).insert(POWERS, -1, b"\1\x0f\0new"),
        Later(data).section(bytes(4), before=7).section(b"new", before=1),
    )
    return [invention.file() for invention in inventions]


def _sidecar_tags():
    item = {"mod": "A", "name": "Sword", "slot": 3, "data": {"lists": [[1.5], [], ["text"]]}}
    cells = np.arange(12 * 40).reshape(12, 40)
    more = {"chests": [{"x": 1, "y": 2, "items": [item]}], "modData": [{"list": [1, 2], "of": {}}]}
    return gzip.decompress(sidecar(cells % 4 * (cells % 50 < 9), **more))


def _lean(format_):
    return {"kill_counts": (1, 2)} if format_ >= 109 else {}


def fuzz(cases, seed):
    """Returns how many were read and how many refused. Anything else raises."""
    dice = Random(seed)
    host = terravane.decode(terravane.encode(specimen()))
    nbt = _sidecar_tags()
    outcomes = Counter()
    for case, data in zip(range(cases), damaged_files(dice), strict=False):
        try:
            with warnings.catch_warnings(action="ignore", category=terravane.NewerFormatWarning):
                if case % 5 == 0:
                    packed = gzip.compress(mutated(nbt, dice, 0, dice.choice([300, None])), 1)
                    with_sidecar(host, packed if case % 100 else mutated(packed, dice))
                else:
                    if case % 8 == 2:
                        decode_summary(lambda _, data=data: data)
                    world = terravane.decode(data)
                    if case % 8 == 1 or world.format_problem:
                        _check_saving(world, data)
            outcomes["read"] += 1
        except terravane.WorldFileError:
            outcomes["refused"] += 1
    return outcomes


def _check_saving(world, data):
    assert terravane.encode(world) == data
    edited = terravane.set_tiles(world, wires=1)
    with suppress(terravane.SaveError):  # The damage may have made what the format cannot hold.
        assert reads_back_as(terravane.encode(edited), edited)


if __name__ == "__main__":
    print(dict(fuzz(int(sys.argv[1]), int(sys.argv[2]))))
