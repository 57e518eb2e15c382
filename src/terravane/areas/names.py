"""The names that stand for a position or an area."""

from terravane.areas.landmarks import LANDMARKS, OCEANS, find_landmark
from terravane.errors import InputError
from terravane.game.ids import squash
from terravane.world.places import Place, housed_npcs, places
from terravane.world.world import World

_KINDS = {"spawn": "spawn", "town": "towns", "pylon": "pylons", "dungeon": "dungeon"}
_OTHER_NAMES = {
    "aether": ("shimmer",),
    "temple": ("jungle temple", "lihzahrd temple"),
    "mushroom": ("mushrooms", "glowing mushroom"),
    "west ocean": ("left ocean", "western ocean", "ocean west", "ocean left"),
    "east ocean": ("right ocean", "eastern ocean", "ocean east", "ocean right"),
}
_LANDMARKS_NAMED: dict[str, tuple[str, ...]] = {"ocean": OCEANS, "oceans": OCEANS} | {
    squash(name): (landmark,)
    for landmark in LANDMARKS
    for name in (landmark, *_OTHER_NAMES.get(landmark, ()))
}


def area_names(world: World) -> list[str]:
    """The names of this world's areas, for a menu. `parse_area` reads each of them."""
    found = places(world)
    kinds = {place.kind for place in found}
    landmarks = [name for name in LANDMARKS if find_landmark(world, name)]
    landmarks.insert(landmarks.index(OCEANS[0]), "ocean")
    names = [
        *(name for kind, name in _KINDS.items() if kind in kinds),
        *landmarks,
        *(place.name for place in found if place.kind in ("town", "pylon")),
        *(npc.kind for npc in housed_npcs(world)),
    ]
    return list(dict.fromkeys(names))


def landmarks_named(text: str) -> tuple[str, ...]:
    return _LANDMARKS_NAMED.get(_key(text).removesuffix("biome"), ())


def places_named(world: World, text: str) -> list[Place] | None:
    """None if it is no name; empty if it is that of a kind of place which this world lacks."""
    name = _key(text)
    if (kind := name.removesuffix("s")) in _KINDS:
        return [place for place in places(world) if place.kind == kind]
    matches = [place for place in places(world) if squash(place.name) == name]
    if matches:
        return matches
    for npc in housed_npcs(world):
        names = {squash(npc.kind), squash(npc.name)} - {""}
        if name in names:
            matches.append(Place.at("town", f"{npc.kind}'s home", npc.home_x, npc.home_y))
        elif name.removesuffix("town") in names or name.removesuffix("stown") in names:
            matches += [place for place in places(world) if npc in place.npcs]
    return matches or None


def not_an_area(world: World, text: str, typed: str) -> InputError:
    if any(_key(text) in (squash(npc.kind), squash(npc.name)) for npc in world.npcs):
        return InputError(f'"{typed}" has no home in this world. Give a box or another name.')
    return InputError(
        f'"{typed}" is not an area of this world.\nGive a box such as "900 west, 100 up to '
        f'700 west, 200 deep", or one of: {", ".join(area_names(world))}.'
    )


def _key(text: str) -> str:
    return squash(text.removeprefix("the "))
