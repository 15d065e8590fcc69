"""A study's answers as a table, one row for each."""

from collections.abc import Iterator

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

HEADER = (
    *("reviewer", "question", "kind", "sample_id", "dimension", "orientation", "method"),
    *("text", "interpretation", "answer", "simulated", "purpose", "excluded", "current"),
    *("answered_at", "elapsed_ms", "region", "region_confirmed"),
)


def judgment_rows(workspace: Workspace, name: str, *, history: bool = False) -> list[list[object]]:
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
        for image in sorted(reviewer.images, key=lambda each: each.id):
            for question in image.questions:
                yield reviewer, image, question


def _row(
    record: StudyRecord,
    reviewer: Reviewer,
    image: StudyImage,
    question: Question,
    judgment: Judgment,
) -> list[object]:
    cards = kind_of(record).cards(image, question)
    return [
        *(reviewer.pseudonym, question.id, question.kind, image.sample.sample_id),
        *(question.dimension, question.orientation, question.method),
        judgment.text or "\n".join(card.observation for card in cards),
        "\n".join(card.interpretation for card in cards),
        judgment.answer or "withdrawn",
        _flag(record.simulated),
        question.purpose if image.repeat_of is None else "repeat",
        _flag(not reviewer.counts),
        _flag(judgment == reviewer.judgments.get(question.id)),
        judgment.answered_at.isoformat(timespec="milliseconds"),
        judgment.elapsed_ms,
        reviewer.region,
        reviewer.region and _flag(reviewer.region_confirmed_at is not None),
    ]


def _flag(value: bool) -> str:
    return "true" if value else "false"
