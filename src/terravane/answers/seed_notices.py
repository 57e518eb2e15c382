"""What every answer about a seed must say: how it was read, and how far to trust it."""

from collections.abc import Iterator

from terravane.game import secrets as secret
from terravane.game.secrets import SPECIAL_BITS, secret_names
from terravane.game.seeds import whole_number
from terravane.game.versions import NEWEST_GAME, Era
from terravane.notices import Notice, Remedy, note, warning
from terravane.seeds.seed import LONGEST_TYPED, Generation
from terravane.seeds.sketch import Sketch
from terravane.words import listed

# Those that change a replay, and that no real world has been compared with.
_UNMEASURED = {
    secret.FOR_THE_WORTHY,
    secret.CELEBRATION,
    secret.CONSTANT,
    secret.DONT_DIG_UP,
    secret.BRING_A_TOWEL,
    secret.MOLE_PEOPLE,
    secret.SUCH_GREAT_HEIGHTS,
}


def sketch_notices(sketch: Sketch) -> Iterator[Notice]:
    yield from seed_notices(sketch.generation)
    for other in sketch.pasted.versions()[1:] if not sketch.version_given else ():
        if not (sketch.generation.rolled and sketch.pasted.generation(other).rolled):
            yield note(
                f"This takes it that Terraria {sketch.generation.made_in_or_alike} created the "
                "world. Another version makes other land of the same seed.",
                Remedy(f"see what {other.short_name} makes", made_in=other.short_name),
            )


def seed_notices(generation: Generation) -> Iterator[Notice]:
    """The seed as it was read, and every way in which that may not be what was meant."""
    if not _is_words(generation):
        yield note(_as_read(generation))
    yield from seed_doubts(generation)


def seed_doubts(generation: Generation) -> Iterator[Notice]:
    """Nothing, for an ordinary seed that was given cleanly."""
    seed, made_in = generation.seed, generation.made_in
    if _is_words(generation):
        yield warning(_as_read(generation))
    if seed.tidied_from:
        yield note(
            f'What was given, "{seed.tidied_from}", had more to it than a seed.',
            Remedy("take all of that as a text seed", literal=True),
        )
    if generation.text != seed.text:
        yield warning(
            f"The game takes only {LONGEST_TYPED} characters of a typed seed, "
            f'so this one counts as "{generation.text}".'
        )
    if seed.special >> SPECIAL_BITS:
        yield warning(
            f"The {seed.special} in this seed holds a secret seed that Terraria {NEWEST_GAME} does "
            "not know. It is ignored here, as that game would."
        )
    phrases, rest = secret.split_phrases(generation.text, made_in)
    if phrases and seed.parts == 1:
        yield warning(
            "Typed like this, a secret phrase is only text, and does nothing. If the world was "
            "made with it, copy the whole seed from the game's list of worlds."
        )
    elif "|" in rest and seed.parts > 1 and made_in.era >= Era.V1_4_5:
        yield warning(
            f'"{rest.partition("|")[0]}" is no secret phrase of Terraria {made_in.short_name}, '
            "so it and what follows it count as plain text."
        )
    if generation.secrets and generation.replay:
        yield _how_well_measured(generation)


def _is_words(generation: Generation) -> bool:
    """Phrases make any seed text to the game. A slip shows as text where the number should be."""
    if generation.rolled or not generation.is_text:
        return False
    _, own_text = secret.split_phrases(generation.text, generation.made_in)
    return not (generation.seed.parts > 1 and whole_number(own_text) is not None)


def _as_read(generation: Generation) -> str:
    seed, names = generation.seed, listed(secret_names(generation.secrets))
    as_text = ", and taken as text, not as a number" * _is_words(generation)
    return f'Seed read as "{seed}"{as_text}: a {seed.size} world{f" with {names}" * bool(names)}.'


def _how_well_measured(generation: Generation) -> Notice:
    secrets = generation.secrets
    if unmeasured := secret_names(secrets & _UNMEASURED):
        return note(
            f"The land with {listed(unmeasured)} is unmeasured: this follows the game's "
            "rules, but no real world of that kind has been compared with it."
        )
    if secret.DRUNK in secrets:
        return note("A Drunk world's land has been measured on only one real world, from 1.4.4.")
    return note(
        f"By the game's rules, the layers and the dungeon's side stay as they are with "
        f"{listed(secret_names(secrets))}. That is unmeasured, but for one real world with "
        '"jagged rocks".'
    )
