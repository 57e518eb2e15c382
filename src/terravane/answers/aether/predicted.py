"""Where the Aether is, from the seed alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from terravane.aether.finding.directions import Hint, directions_to, hint_at
from terravane.aether.finding.predict import FIRST_SITE_RECORD, AetherPrediction, predict_aether
from terravane.aether.finding.sites import protected_area
from terravane.aether.finding.zones import aether_zones
from terravane.answers.aether.way import way_sections
from terravane.answers.aether.wording import (
    ADD_ONE,
    AWAY_FROM_THE_DUNGEON,
    KEEP_DRY,
    NONE_IN_THIS_SEED,
    hint_words,
    next_hint,
)
from terravane.answers.aether.zones import layer_of_zones, zone_section
from terravane.answers.answer import Answer, Row, Section
from terravane.answers.cells import Position
from terravane.game.versions import LAST_1_4_4
from terravane.layers.spoilers import Spoils
from terravane.notices import ASK, Notice, Remedy, note
from terravane.seeds.sketch import Sketch, sketch_world

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

HOW_OFTEN = note(
    "A seed's likeliest place was right to the tile in {} of {} real worlds.".format(
        *FIRST_SITE_RECORD
    )
)
TOO_OLD = note("A world that was created before 1.4.4 has no Aether at all.")


def answer_from_seed(sketch: Sketch, degree: int | None) -> Answer:
    """For each version that may have created the world, unless the sketch was given one."""
    seed, made_in = sketch.pasted, sketch.generation.made_in
    others = [] if sketch.version_given else [v for v in seed.versions() if v != made_in]
    predictions = [predict_aether(seed, made_in=version) for version in (made_in, *others)]
    each = [_facts(prediction, degree) for prediction in predictions]
    facts = each[0] | {"exact": False, "answers": each}
    if not predictions[0].sites:
        return _no_place(sketch, predictions[0], facts, with_zones=degree is None)

    places = [_place_words(prediction, degree) for prediction in predictions]
    agreed = len(set(places)) == 1
    told = predictions[:1] if agreed else [p for p in predictions if p.sites]
    return Answer(
        headline=_headline(predictions, places),
        spoils=Spoils.NOTHING if degree else Spoils.AETHER,
        sections=[
            section
            for prediction in ([] if degree else told)
            for section in _sections(sketch, prediction, named=not agreed)
        ],
        own_notices=[
            *([] if agreed else [_which_version(predictions)]),
            *([next_hint(degree)] if degree else []),
            KEEP_DRY,
            HOW_OFTEN,
            *([] if sketch.version_given else _older_versions(predictions, degree)),
        ],
        facts=facts,
        about=replace(sketch, version_given=True),  # Every version is told, so none is guessed.
        rules=made_in,
        layer=lambda: _layer(sketch, told, degree),
    )


def predicted_hint(prediction: AetherPrediction, degree: int) -> Hint:
    return hint_at(prediction.generation.layout, prediction.sites[0].x, degree)


def _layer(sketch: Sketch, predictions: Sequence[AetherPrediction], degree: int | None) -> "Layer":
    from terravane.layers.aether import hint_layer, prediction_layer

    names = [each.generation.made_in_or_alike for each in predictions]
    if degree is None:
        return prediction_layer(predictions, names)
    hints = [predicted_hint(each, degree) for each in predictions]
    return hint_layer(
        sketch, [(f"If created in {n}", h) for n, h in zip(names, hints, strict=True)]
    )


def _facts(prediction: AetherPrediction, degree: int | None) -> dict[str, Any]:
    if degree is None or not prediction.sites:
        return prediction.to_json()
    known = prediction.generation.to_json() | {"exists": True, "dungeon": prediction.dungeon_side}
    return predicted_hint(prediction, degree).to_json() | known


def _place_words(prediction: AetherPrediction, degree: int | None) -> str:
    layout = prediction.generation.layout
    if prediction.center is None:
        return "at a place that the seed does not tell"
    if degree is None:
        return f"at {layout.position(*prediction.center)}"
    return hint_words(layout, predicted_hint(prediction, degree))


def _headline(predictions: Sequence[AetherPrediction], places: Sequence[str]) -> str:
    if len(set(places)) == 1:
        return f"The Aether is probably {places[0]}."
    newer, older = (prediction.generation.made_in_or_alike for prediction in predictions)
    return (
        f"The Aether is probably {places[0]} if Terraria {newer} created the world, "
        f"or {places[1]} if {older} did."
    )


def _sections(sketch: Sketch, prediction: AetherPrediction, *, named: bool) -> list[Section]:
    if prediction.made_in != sketch.generation.made_in:
        sketch = sketch_world(prediction.seed, made_in=prediction.made_in)
    first, *later = prediction.sites
    version = f", if created in {prediction.generation.made_in_or_alike}" * named
    way = directions_to(sketch, *first.center)
    return [
        *way_sections(sketch.layout, first.center, way, f"The way there{version}"),
        Section(
            "If it is not there, the Corruption or Crimson was too near. Try these in turn",
            rows=[
                Row([Position(sketch.layout, *at)], box=protected_area(*at), kind="aether")
                for at in (site.center for site in later)
            ],
        ),
    ]


def _which_version(predictions: Sequence[AetherPrediction]) -> Notice:
    newer, older = predictions
    clue = "What counts is the version that created the world, not the one that you play."
    if older.dungeon_side and older.dungeon_side != newer.dungeon_side:
        clue += (
            f" Your dungeon tells which: in the {newer.dungeon_side} it was "
            f"{newer.generation.made_in_or_alike}, and in the {older.dungeon_side} "
            f"{older.generation.made_in_or_alike}."
        )
    return note(clue, Remedy("name the version", made_in=ASK))


def _older_versions(
    predictions: Sequence[AetherPrediction], degree: int | None
) -> Iterator[Notice]:
    if predictions[-1].made_in != LAST_1_4_4:
        return
    if degree is None and predictions[-1].sites:
        yield note(
            "The first patches of 1.4.4 put it as much as 60' higher.",
            Remedy("go by those", made_in="1.4.4.3"),
        )
    yield TOO_OLD


def _no_place(
    sketch: Sketch, prediction: AetherPrediction, facts: dict[str, Any], *, with_zones: bool
) -> Answer:
    answer = Answer(
        headline=f"{AWAY_FROM_THE_DUNGEON} This seed does not tell more.",
        sections=[Section(text=[str(prediction.reason)])],
        facts=facts,
        about=sketch,
        rules=prediction.made_in,
    )
    if not prediction.exists:
        return replace(answer, headline=NONE_IN_THIS_SEED, own_notices=[note("", ADD_ONE)])
    if not with_zones:
        return answer
    zones = aether_zones(sketch)
    return replace(
        answer,
        sections=[*answer.sections, zone_section(zones)],
        facts=facts | {"zones": zones.to_json()["zones"]},
        layer=lambda: layer_of_zones(sketch, zones),
    )
