"""A study's answers as a table, one row for each."""

from collections.abc import Iterator
from typing import NamedTuple

from vvb_core.store.workspace import Workspace
from vvb_core.studies.kinds import kind_of
from vvb_core.studies.questions import Question
from vvb_core.studies.record import (
    Judgment,
    Reviewer,
    StudyImage,
    StudyRecord,
    load_history,
    load_study,
)


class _Row(NamedTuple):
    reviewer: str
    question: str
    kind: str
    sample_id: str
    dimension: str | None
    orientation: str | None
    method: str | None
    text: str
    interpretation: str
    answer: str
    simulated: str
    purpose: str
    excluded: str
    current: str
    answered_at: str
    elapsed_ms: int | None
    region: str | None
    region_confirmed: str | None
    group: str | None


HEADER = _Row._fields


def judgment_rows(workspace: Workspace, name: str, *, history: bool = False) -> list[_Row]:
    """Current answers in the study's order; with `history`, each after those that it replaced."""
    record = load_study(workspace, name)
    earlier = load_history(workspace, record) if history else {}
    return [
        _row(record, reviewer, image, question, judgment)
        for reviewer, image, question in _asked(record)
        for judgment in earlier.get((reviewer.id, question.id))
        or ([reviewer.judgments[question.id]] if reviewer.answer(question) else [])
    ]


def _asked(record: StudyRecord) -> Iterator[tuple[Reviewer, StudyImage, Question]]:
    for reviewer in record.reviewers:
        for image in sorted((*reviewer.images, *record.left_out), key=lambda each: each.id):
            for question in image.questions:
                yield reviewer, image, question


def _row(
    record: StudyRecord,
    reviewer: Reviewer,
    image: StudyImage,
    question: Question,
    judgment: Judgment,
) -> _Row:
    cards = kind_of(record).cards(image, question)
    return _Row(
        reviewer=reviewer.pseudonym,
        question=question.id,
        kind=question.kind,
        sample_id=image.sample.sample_id,
        dimension=question.dimension,
        orientation=question.orientation,
        method=question.method,
        text=judgment.text or "\n".join(card.observation for card in cards),
        interpretation="\n".join(card.interpretation for card in cards),
        answer=judgment.answer or "withdrawn",
        simulated=_flag(record.simulated),
        purpose=question.purpose if image.repeat_of is None else "repeat",
        excluded=_flag(not reviewer.counts or image.left_out_reason is not None),
        current=_flag(judgment == reviewer.judgments.get(question.id)),
        answered_at=judgment.answered_at.isoformat(timespec="milliseconds"),
        elapsed_ms=judgment.elapsed_ms,
        region=reviewer.region,
        region_confirmed=reviewer.region and _flag(reviewer.region_confirmed_at is not None),
        group=reviewer.group,
    )


def _flag(value: bool) -> str:
    return "true" if value else "false"
