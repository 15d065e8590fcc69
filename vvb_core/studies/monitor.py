"""How each reviewer is getting on, and the signs of careless answering."""

from collections import Counter
from dataclasses import dataclass

from vvb_core.studies.completion import screens_assigned, screens_done
from vvb_core.studies.decisions import decide_image, references
from vvb_core.studies.questions import JUDGED_KINDS, SUPPORTING_ANSWERS
from vvb_core.studies.record import Reviewer, StudyRecord

TOO_FAST_MS = 700
"""Too little time to read a card and look at the image."""
LONGEST_ACTIVE_MS = 60_000
"""A longer wait before an answer is taken for a break."""


@dataclass(frozen=True)
class ReviewerProgress:
    reviewer: str
    region: str | None
    state: str
    screens_done: int
    screens: int
    active_minutes: float
    answers: dict[str, int]
    """The label mix, over cards, cells, orientations and ratings."""
    too_fast: int
    flags: int
    checks_passed: int
    checks_answered: int
    repeats_same: int
    repeats_decided: int
    last_answer_at: str | None


@dataclass(frozen=True)
class Remark:
    """A flag, a note, or evidence that a reviewer added."""

    reviewer: str
    sample_id: str
    kind: str
    about: str | None
    text: str


def progress_of(record: StudyRecord, reviewer: Reviewer) -> ReviewerProgress:
    answered = [
        (question, reviewer.judgments[question.id])
        for image in reviewer.images
        for question in image.questions
        if question.purpose != "imported" and reviewer.answer(question)
    ]
    judged = [(question, each) for question, each in answered if question.kind in JUDGED_KINDS]
    checks = [each.answer for question, each in judged if question.purpose == "attention"]
    repeats = _repeats_agree(record, reviewer)
    done, screens = screens_done(record, reviewer), screens_assigned(record, reviewer)
    active_ms = sum(min(each.elapsed_ms or 0, LONGEST_ACTIVE_MS) for _, each in answered)
    last = max((each.answered_at for _, each in answered), default=None)
    return ReviewerProgress(
        reviewer=reviewer.pseudonym,
        region=reviewer.region,
        state=_state(reviewer, finished=done == screens),
        screens_done=done,
        screens=screens,
        active_minutes=round(active_ms / 60_000, 1),
        answers=dict(Counter(str(each.answer) for q, each in judged if q.purpose == "main")),
        too_fast=sum(e.elapsed_ms is not None and e.elapsed_ms < TOO_FAST_MS for _, e in judged),
        flags=sum(question.kind == "flag" for question, _ in answered),
        checks_passed=sum(answer not in SUPPORTING_ANSWERS for answer in checks),
        checks_answered=len(checks),
        repeats_same=sum(repeats),
        repeats_decided=len(repeats),
        last_answer_at=last.isoformat(timespec="seconds") if last else None,
    )


def flagged_most(reviewer: Reviewer) -> bool:
    """Whether they flagged more than half of their images, and so did not do the task."""
    flags = [reviewer.answer(image.flag) for image in reviewer.images if image.repeat_of is None]
    return 2 * sum(map(bool, flags)) > len(flags)


def _state(reviewer: Reviewer, *, finished: bool) -> str:
    if reviewer.erased_at:
        return "erased"
    if not reviewer.counts:
        return "excluded"
    if reviewer.declined_at:
        return "declined consent"
    if finished:
        return "flagged most images" if flagged_most(reviewer) else "finished"
    if reviewer.token is None:
        return "link revoked"
    return "under way" if reviewer.started_at or reviewer.judgments else "not started"


def _repeats_agree(record: StudyRecord, reviewer: Reviewer) -> list[bool]:
    """For each orientation decided on both showings of an image: was it decided alike?"""
    images = {image.id: image for image in reviewer.images}
    alike = []
    for again in reviewer.images:
        if again.repeat_of is not None:
            primary = references(record)[0]
            first = decide_image(record, images[again.repeat_of], reviewer)
            for key, second in decide_image(record, again, reviewer).items():
                if key[0] == primary and None not in (first[key], second):
                    alike.append(first[key] == second)
    return alike


def remarks(record: StudyRecord) -> list[Remark]:
    return [
        Remark(
            reviewer=reviewer.pseudonym,
            sample_id=image.sample.sample_id,
            kind=question.kind,
            about=question.orientation or question.dimension,
            text=reviewer.judgments[question.id].text or answer,
        )
        for reviewer in record.reviewers
        for image in reviewer.images
        for question in image.questions
        if question.kind in ("flag", "note", "addition") and (answer := reviewer.answer(question))
    ]
