"""Attention checks: a card from another image, which a reviewer who looks will not accept."""

import random
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import msgspec

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY
from vvb_core.benchmark.evidence import Assessment, Candidate
from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.errors import InputError
from vvb_core.studies.design import Design
from vvb_core.studies.questions import Question, question_on


def plan_attention_checks(
    scenario_ids: Sequence[str],
    assessments: Sequence[Mapping[Method, Assessment]],
    asked: Sequence[Collection[str]],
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
            lenders = [assessments[other] for other in rng.sample(others, min(len(others), 10))]
            foreign = (card for card in _borrowed(lenders, rng) if card.orientation in asked[image])
            if check := _plant(foreign, assessments[image], design):
                checks[image] = check
    return checks


def _borrowed(
    lenders: Sequence[Mapping[Method, Assessment]], rng: random.Random
) -> Iterator[Candidate]:
    """IAE's cards first: they describe one picture, where SAE's could be true of another."""
    for method in reversed(METHODS):
        cards = [card for each in lenders if method in each for card in each[method].candidates]
        yield from rng.sample(cards, len(cards))


def _plant(
    foreign: Iterable[Candidate], assessments: Mapping[Method, Assessment], design: Design
) -> Question | None:
    own = {card.observation for each in assessments.values() for card in each.candidates}
    for card in foreign:
        end = ORIENTATION_BY_KEY[card.orientation]
        for method, assessment in assessments.items():
            # Beside real cards it could settle their cell, or be skipped, unless all are asked.
            fits = design.depth == "all" or not assessment.candidates_for(end)
            if fits and card.observation not in own:
                question = question_on(end, "cell" if design.depth == "quick" else "card", method)
                content = msgspec.json.encode(msgspec.structs.replace(card, verdicts=())).decode()
                return question._replace(purpose="attention", content=content)
    return None
