"""From judgments to decisions: each reviewer's, and the majority's, for each reference."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.methods import Method
from vvb_core.studies.completion import finished_dimensions
from vvb_core.studies.questions import JUDGED_KINDS, SUPPORTING_ANSWERS, Question
from vvb_core.studies.record import Reviewer, StudyImage, StudyRecord, Unit

Reference = Literal["pooled", "sae", "iae", "direct"]

Panel = dict[int, bool | None]
"""The decision of every reviewer who is assigned and not excluded, by id. None is missing."""


def references(record: StudyRecord) -> tuple[Reference, ...]:
    """The primary one first."""
    return ("direct",) if record.kind == "direct" else ("pooled", *record.methods)


def panels(
    record: StudyRecord, *, unsure_is_missing: bool = False
) -> dict[Reference, dict[Unit, Panel]]:
    """Every unit of the sample under every reference. Repeats and checks take no part."""
    units = [Unit(image.id, end.key) for image in record.images for end in ORIENTATIONS]
    result: dict[Reference, dict[Unit, Panel]] = {
        reference: {unit: {} for unit in units} for reference in references(record)
    }
    for reviewer in record.reviewers:
        for image in reviewer.images if reviewer.counts else ():
            if image.repeat_of is None:
                decided = decide_image(record, image, reviewer, unsure_is_missing=unsure_is_missing)
                for (reference, orientation), decision in decided.items():
                    result[reference][Unit(image.id, orientation)][reviewer.id] = decision
    return result


def decide_image(
    record: StudyRecord, image: StudyImage, reviewer: Reviewer, *, unsure_is_missing: bool = False
) -> dict[tuple[Reference, str], bool | None]:
    """One reviewer's decision for each reference and orientation of one image."""
    wanted = references(record)
    primary = wanted[0]
    answers: dict[tuple[Reference, str | None], set[str]] = defaultdict(set)
    imported: dict[tuple[Reference, str | None], set[str]] = {}
    for question in image.questions:
        if (answer := reviewer.answer(question)) is None or question.orientation is None:
            continue
        if question.purpose == "imported":
            imported[question.method or primary, question.orientation] = {answer}
        elif question.purpose == "main":
            answers[primary, question.orientation].add(answer)
            if method := _set_of(question):
                answers[method, question.orientation].add(answer)

    def decision(given: set[str] | None) -> bool | None:
        if given is None:
            return None
        if not given.isdisjoint(SUPPORTING_ANSWERS):
            return True
        return None if unsure_is_missing and "unsure" in given else False

    finished = finished_dimensions(image, reviewer, record.design.depth)
    return {
        (reference, end.key): decision(
            answers[reference, end.key]
            if end.dimension in finished
            else imported.get((reference, end.key))
        )
        for reference in wanted
        for end in ORIENTATIONS
    }


def _set_of(question: Question) -> Method | None:
    """What a reviewer adds counts with IAE's set, as a verifier's additions do."""
    return "iae" if question.kind == "addition" else question.method


def majority(panel: Mapping[int, bool | None]) -> bool | None:
    """The decision of more than half of the panel, those who have not answered included."""
    decisions = list(panel.values())
    return next((d for d in (True, False) if 2 * decisions.count(d) > len(decisions)), None)


def adjudicated(record: StudyRecord, primary: Mapping[Unit, Panel]) -> dict[Unit, bool | None]:
    """A reference of its own: the primary majority, but for the units that were adjudicated."""
    ruled = {unit: row.supported for unit, row in record.adjudications.items()}
    return {unit: ruled.get(unit, majority(panel)) for unit, panel in primary.items()}


class EvidenceAnswer(NamedTuple):
    reviewer: Reviewer
    image: StudyImage
    question: Question
    answer: str


def counted_answers(record: StudyRecord) -> Iterator[EvidenceAnswer]:
    """The answers on cards, cells and orientations that decisions rest on."""
    for reviewer in record.reviewers:
        for image in reviewer.images if reviewer.counts else ():
            if image.repeat_of is not None:
                continue
            finished = finished_dimensions(image, reviewer, record.design.depth)
            for question in image.questions:
                asked = question.kind in JUDGED_KINDS and question.purpose == "main"
                answer = reviewer.answer(question)
                if asked and answer and question.dimension in finished:
                    yield EvidenceAnswer(reviewer, image, question, answer)
