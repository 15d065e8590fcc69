"""The signs of careless answering among the reviewers who count, which a reader should know."""

from collections.abc import Mapping
from dataclasses import dataclass

from vvb_core.analysis.agreement.study_items import StudyItems
from vvb_core.studies.monitor import TOO_FAST_MS, flagged_most
from vvb_core.studies.questions import JUDGED_KINDS, SUPPORTING_ANSWERS
from vvb_core.studies.record import Reviewer


@dataclass(frozen=True, kw_only=True)
class Care:
    timed_answers: int
    too_fast: int
    images: int
    flagged: int
    checks: int
    checks_failed: int
    flagged_through: bool
    """Whether they flagged most of their images, and so never judged them."""


def care_of_reviewers(study: StudyItems) -> dict[str, Care]:
    judged = {
        question.id: question.purpose
        for image in study.images
        for question in image.questions
        if question.kind in JUDGED_KINDS and question.purpose != "imported"
    }
    return {study.name(each): _care(each, judged) for each in study.reviewers}


def _care(reviewer: Reviewer, judged: Mapping[str, str]) -> Care:
    answers = [
        (judged[question], each)
        for question, each in reviewer.judgments.items()
        if each.answer and question in judged
    ]
    times = [each.elapsed_ms for _, each in answers if each.elapsed_ms is not None]
    checks = [each.answer for purpose, each in answers if purpose == "attention"]
    images = [image for image in reviewer.images if image.repeat_of is None]
    return Care(
        timed_answers=len(times),
        too_fast=sum(time < TOO_FAST_MS for time in times),
        images=len(images),
        flagged=sum(reviewer.answer(image.flag) is not None for image in images),
        flagged_through=flagged_most(reviewer),
        checks=len(checks),
        checks_failed=sum(answer in SUPPORTING_ANSWERS for answer in checks),
    )
