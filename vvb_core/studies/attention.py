"""Attention checks: a card from another image, which a reviewer who looks will not accept."""

import random
from collections.abc import Mapping, Sequence

import msgspec

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY
from vvb_core.benchmark.evidence import Assessment, Candidate
from vvb_core.benchmark.methods import Method
from vvb_core.errors import InputError
from vvb_core.studies.design import Design
from vvb_core.studies.questions import Question, question_on


def plan_attention_checks(
    scenario_ids: Sequence[str],
    assessments: Sequence[Mapping[Method, Assessment]],
    loads: Sequence[Sequence[int]],
    design: Design,
) -> dict[int, Question]:
    """At most one planted card for each image, and enough for every reviewer to meet the quota."""
    rng = random.Random(f"{design.seed}/attention")
    checks: dict[int, Question] = {}
    for load in loads if design.attention_checks else ():
        unused = [image for image in rng.sample(load, len(load)) if image not in checks]
        while sum(image in checks for image in load) < design.attention_checks:
            if not unused:
                raise InputError(
                    "There are too few cards from other scenarios for that many attention checks. "
                    "Ask for fewer, or draw images from more scenarios."
                )
            image = unused.pop()
            others = [i for i, each in enumerate(scenario_ids) if each != scenario_ids[image]]
            foreign = [
                card
                for other in rng.sample(others, min(len(others), 10))
                for card in _specific_cards(assessments[other])
            ]
            if check := _plant(rng.sample(foreign, len(foreign)), assessments[image], design):
                checks[image] = check
    return checks


def _specific_cards(assessments: Mapping[Method, Assessment]) -> tuple[Candidate, ...]:
    """IAE's cards describe one picture; SAE's are general enough to be true of another."""
    return (assessments.get("iae") or assessments["sae"]).candidates


def _plant(
    foreign: Sequence[Candidate], assessments: Mapping[Method, Assessment], design: Design
) -> Question | None:
    own = {card.observation for each in assessments.values() for card in each.candidates}
    places = [
        (card, method, bool(assessment.candidates_for(ORIENTATION_BY_KEY[card.orientation])))
        for card in foreign
        if card.observation not in own
        for method, assessment in assessments.items()
    ]
    # In an empty cell it is always asked. Depth `quick` has no other place for it, since one
    # answer there covers a whole cell.
    card, method, occupied = min(places, key=lambda place: place[2], default=(None, None, True))
    if card is None or (occupied and design.depth == "quick"):
        return None
    end = ORIENTATION_BY_KEY[card.orientation]
    question = question_on(end, "cell" if design.depth == "quick" else "card", method)
    content = msgspec.json.encode(msgspec.structs.replace(card, verdicts=())).decode()
    return question._replace(purpose="attention", content=content)
