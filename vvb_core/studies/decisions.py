"""From judgments to decisions: each reviewer's, and the majority's, for each reference."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY, ORIENTATIONS
from vvb_core.benchmark.methods import Method
from vvb_core.stats.agreement.ratings import is_majority
from vvb_core.studies.completion import finished_screens
from vvb_core.studies.kinds import kind_of
from vvb_core.studies.kinds.base import Reference as Reference
from vvb_core.studies.questions import JUDGED_KINDS, SUPPORTING_ANSWERS, Question
from vvb_core.studies.record import Reviewer, StudyImage, StudyRecord, Unit

Panel = dict[int, bool | None]
"""The decision of every reviewer who is assigned and not excluded, by id. None is missing."""


def references(record: StudyRecord) -> tuple[Reference, ...]:
    """The primary one first."""
    return kind_of(record).references(record)


def panels(
    record: StudyRecord, *, unsure_is_missing: bool = False
) -> dict[Reference, dict[Unit, Panel]]:
    """Every unit that is asked, under every reference. Repeats and checks take no part."""
    units = [Unit(image.id, key) for image in record.images for key in image.asked]
    result: dict[Reference, dict[Unit, Panel]] = {
        reference: {unit: {} for unit in units} for reference in references(record)
    }
    for reviewer in record.reviewers:
        for image in reviewer.images if reviewer.counts else ():
            if image.repeat_of is None:
                decided = decide_image(record, image, reviewer, unsure_is_missing=unsure_is_missing)
                for (reference, orientation), decision in decided.items():
                    if orientation in image.asked:
                        result[reference][Unit(image.id, orientation)][reviewer.id] = decision
    return result


def decide_image(
    record: StudyRecord, image: StudyImage, reviewer: Reviewer, *, unsure_is_missing: bool = False
) -> dict[tuple[Reference, str], bool | None]:
    """One reviewer's decision for each reference and orientation of one image.

    It is None where it is missing, and for every orientation that is not asked.
    """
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

    finished = finished_screens(image, reviewer, record.design.depth)
    return {
        (reference, end.key): decision(
            answers[reference, end.key]
            if end.dimension in finished and end.key in image.asked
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
    return next((d for d in (True, False) if is_majority(decisions.count(d), len(decisions))), None)


class Masks(NamedTuple):
    """Bit n is about orientation n."""

    supported: int
    known: int


def majority_masks(record: StudyRecord, group: str | None = None) -> dict[str, Masks]:
    """The majority of all reviewers, or of one group, under the primary reference, by sample id.

    An orientation that was not asked, or that has no majority, is not known.
    """
    voters = {each.id for each in record.reviewers if group in (None, each.group)}
    sample_ids = {image.id: image.sample.sample_id for image in record.images}
    supported, known = dict.fromkeys(sample_ids, 0), dict.fromkeys(sample_ids, 0)
    for unit, panel in panels(record)[references(record)[0]].items():
        decision = majority({seat: said for seat, said in panel.items() if seat in voters})
        if decision is not None:
            bit = 1 << ORIENTATION_BY_KEY[unit.orientation].index
            known[unit.image_id] |= bit
            supported[unit.image_id] |= bit * decision
    return {
        sample_id: Masks(supported=supported[image_id], known=known[image_id])
        for image_id, sample_id in sample_ids.items()
    }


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
            finished = finished_screens(image, reviewer, record.design.depth)
            for question in image.questions:
                asked = question.kind in JUDGED_KINDS and question.purpose == "main"
                answer = reviewer.answer(question)
                if asked and answer and question.dimension in finished:
                    yield EvidenceAnswer(reviewer, image, question, answer)
