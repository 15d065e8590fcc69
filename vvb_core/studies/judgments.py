"""Recording answers: once each, in order, and never over a newer one."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated, Literal

import msgspec
from sqlmodel import Session, col, select

from vvb_core.store.study_tables import (
    AssignmentRow,
    JudgmentRow,
    QuestionRow,
    ReviewerRow,
    StudyRow,
    now,
)
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import MAX_TEXT_CHARACTERS
from vvb_core.studies.questions import ANSWERS, WRITTEN_KINDS

_TEN_YEARS_MS = 10 * 365 * 24 * 3600 * 1000
_Id = Annotated[str, msgspec.Meta(min_length=1, max_length=64)]
_Milliseconds = Annotated[int, msgspec.Meta(ge=0, le=_TEN_YEARS_MS)]

Refusal = Literal["closed", "invalid"]


class Entry(msgspec.Struct, frozen=True):
    """One answer, as an outbox sends it."""

    id: _Id
    question: _Id
    answer: str | None
    text: str | None = None
    replaces: _Id | None = None
    """The entry that the sender took to be the question's current one."""
    elapsed_ms: _Milliseconds | None = None
    age_ms: _Milliseconds = 0
    """How long ago it was given. An age needs no agreement between the two clocks."""


class CurrentAnswer(msgspec.Struct, frozen=True):
    id: str
    answer: str | None
    text: str | None


class Receipt(msgspec.Struct):
    stored: list[str] = []
    refused: dict[str, Refusal] = {}
    conflicts: list[str] = []
    """Questions that had been answered elsewhere, unknown to the sender."""
    current: dict[str, CurrentAnswer] = {}
    """What now stands, for each question that an entry named."""


def record_judgments(workspace: Workspace, reviewer_id: int, entries: Sequence[Entry]) -> Receipt:
    """Returns only after the commit, so whatever the receipt calls stored is on the disk."""
    arrived = now()  # Before any wait for the lock, which would make old answers look newer.
    receipt = Receipt()
    with workspace.studies.write() as session:
        reviewer = session.get_one(ReviewerRow, reviewer_id)
        is_closed = session.get_one(StudyRow, reviewer.study_id).closed_at is not None
        kinds = _kinds_of_own_questions(session, reviewer_id, entries)
        seen, current = _earlier(session, reviewer_id, entries)
        for entry in entries:
            if entry.id in seen:
                receipt.stored.append(entry.id)
                continue
            if is_closed or not _is_valid(entry, kinds.get(entry.question)):
                receipt.refused[entry.id] = "closed" if is_closed else "invalid"
                continue
            row = _row(reviewer_id, entry, arrived)
            standing = current.get(entry.question)
            if standing and standing.entry_id != entry.replaces:
                receipt.conflicts.append(entry.question)
                row.superseded = row.answered_at < standing.answered_at
            if not row.superseded:
                current[entry.question] = row
            session.add(row)
            seen.add(entry.id)
            receipt.stored.append(entry.id)
    receipt.current = {
        question: CurrentAnswer(row.entry_id, row.answer, row.text)
        for question, row in current.items()
    }
    return receipt


def _row(reviewer_id: int, entry: Entry, arrived: datetime) -> JudgmentRow:
    return JudgmentRow(
        reviewer_id=reviewer_id,
        question_id=entry.question,
        entry_id=entry.id,
        answer=entry.answer,
        text=entry.text,
        elapsed_ms=entry.elapsed_ms,
        answered_at=arrived - timedelta(milliseconds=entry.age_ms),
    )


def _kinds_of_own_questions(
    session: Session, reviewer_id: int, entries: Sequence[Entry]
) -> dict[str, str]:
    rows = session.exec(
        select(QuestionRow.id, QuestionRow.kind).where(
            col(QuestionRow.id).in_({entry.question for entry in entries}),
            QuestionRow.purpose != "imported",
            QuestionRow.image_id == AssignmentRow.image_id,
            AssignmentRow.reviewer_id == reviewer_id,
        )
    )
    return dict(rows.all())


def _earlier(
    session: Session, reviewer_id: int, entries: Sequence[Entry]
) -> tuple[set[str], dict[str, JudgmentRow]]:
    """The ids of entries that are stored already; and the current judgments, by question."""
    own = select(JudgmentRow).where(JudgmentRow.reviewer_id == reviewer_id)
    again = own.where(col(JudgmentRow.entry_id).in_({entry.id for entry in entries}))
    standing = own.where(
        col(JudgmentRow.question_id).in_({entry.question for entry in entries}),
        ~col(JudgmentRow.superseded),
    ).order_by(col(JudgmentRow.id))
    return (
        {row.entry_id for row in session.exec(again)},
        {row.question_id: row for row in session.exec(standing)},
    )


def _is_valid(entry: Entry, kind: str | None) -> bool:
    if kind is None or len(entry.text or "") > MAX_TEXT_CHARACTERS:
        return False
    if entry.answer is None:
        return True
    needs_text = kind in WRITTEN_KINDS
    return entry.answer in ANSWERS[kind] and (not needs_text or bool((entry.text or "").strip()))
