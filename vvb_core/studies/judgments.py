"""Recording answers: once each, in order, and never over a newer one."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated, Literal, NamedTuple

import msgspec
from sqlalchemy import Integer, String, bindparam
from sqlmodel import Session, col, insert, select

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
from vvb_core.studies.kinds import ANSWERS
from vvb_core.studies.questions import WRITTEN_KINDS

_TEN_YEARS_MS = 10 * 365 * 24 * 3600 * 1000
_Id = Annotated[str, msgspec.Meta(min_length=1, max_length=64)]
_Milliseconds = Annotated[int, msgspec.Meta(ge=0, le=_TEN_YEARS_MS)]

Refusal = Literal["closed", "invalid", "revoked"]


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


class _Standing(NamedTuple):
    id: str
    answer: str | None
    text: str | None
    answered_at: datetime


# Built once, and run without the ORM: every answer of every reviewer waits for these.
_REVIEWER = bindparam("reviewer", type_=Integer)
_QUESTIONS = bindparam("questions", type_=String, expanding=True)
_CLOSED_AT = select(StudyRow.closed_at).join(ReviewerRow).where(ReviewerRow.id == _REVIEWER)
_TOKEN = select(ReviewerRow.token).where(ReviewerRow.id == _REVIEWER)
_OWN_QUESTIONS = select(QuestionRow.id, QuestionRow.kind).where(
    col(QuestionRow.id).in_(_QUESTIONS),
    QuestionRow.purpose != "imported",
    QuestionRow.image_id == AssignmentRow.image_id,
    AssignmentRow.reviewer_id == _REVIEWER,
)
_ALREADY_STORED = select(JudgmentRow.entry_id).where(
    JudgmentRow.reviewer_id == _REVIEWER,
    col(JudgmentRow.entry_id).in_(bindparam("entries", expanding=True)),
)
_STANDING = (
    select(JudgmentRow.question_id, JudgmentRow.entry_id, JudgmentRow.answer, JudgmentRow.text)
    .add_columns(col(JudgmentRow.answered_at))
    .where(col(JudgmentRow.reviewer_id) == _REVIEWER, ~col(JudgmentRow.superseded))
    .where(col(JudgmentRow.question_id).in_(_QUESTIONS))
    .order_by(col(JudgmentRow.id))
)
_INSERT = insert(JudgmentRow)


def record_judgments(
    workspace: Workspace, reviewer_id: int, entries: Sequence[Entry], *, token: str | None = None
) -> Receipt:
    """Stores entries, and returns only after the commit, so what the receipt names is on the disk.

    With `token`, nothing is stored unless that is still the reviewer's link: the seat may have been
    revoked, erased or handed on while the request waited.
    """
    arrived = now()  # Before any wait for the lock, which would make old answers look newer.
    timed = [(entry, arrived - timedelta(milliseconds=entry.age_ms)) for entry in entries]
    with workspace.studies.write() as session:
        if token and token != session.connection().scalar(_TOKEN, {"reviewer": reviewer_id}):
            return Receipt(refused={entry.id: "revoked" for entry in entries})
        return store_entries(session, reviewer_id, timed)


def store_entries(
    session: Session, reviewer_id: int, timed: Sequence[tuple[Entry, datetime]]
) -> Receipt:
    """Adds entries to a transaction, each with the time at which it was given.

    An entry counts if it replaces the answer that stands, or else if it was given later.
    """
    receipt, rows = Receipt(), []
    asked = {
        "reviewer": reviewer_id,
        "questions": [entry.question for entry, _ in timed],
        "entries": [entry.id for entry, _ in timed],
    }
    run = session.connection().execute
    is_closed = run(_CLOSED_AT, asked).scalar_one() is not None
    kinds = dict(run(_OWN_QUESTIONS, asked).all())
    seen = set(run(_ALREADY_STORED, asked).scalars())
    current = {
        row.question_id: _Standing(
            id=row.entry_id, answer=row.answer, text=row.text, answered_at=row.answered_at
        )
        for row in run(_STANDING, asked)
    }
    for entry, answered_at in timed:
        if entry.id in seen:
            receipt.stored.append(entry.id)
            continue
        if is_closed or not _is_valid(entry, kinds.get(entry.question)):
            receipt.refused[entry.id] = "closed" if is_closed else "invalid"
            continue
        standing, superseded = current.get(entry.question), False
        if standing and standing.id != entry.replaces:
            receipt.conflicts.append(entry.question)
            superseded = (answered_at, entry.id) < (standing.answered_at, standing.id)
        if not superseded:
            current[entry.question] = _Standing(
                id=entry.id, answer=entry.answer, text=entry.text, answered_at=answered_at
            )
        rows.append(_row(reviewer_id, entry, answered_at, superseded))
        seen.add(entry.id)
        receipt.stored.append(entry.id)
    if rows:
        run(_INSERT, rows)
    receipt.current = {
        question: CurrentAnswer(id=each.id, answer=each.answer, text=each.text)
        for question, each in current.items()
    }
    return receipt


def _row(reviewer_id: int, entry: Entry, at: datetime, superseded: bool) -> dict[str, object]:
    return {
        "reviewer_id": reviewer_id,
        "question_id": entry.question,
        "entry_id": entry.id,
        "answer": entry.answer,
        "text": entry.text,
        "elapsed_ms": entry.elapsed_ms,
        "superseded": superseded,
        "answered_at": at,
        "received_at": now(),
    }


def _is_valid(entry: Entry, kind: str | None) -> bool:
    if kind is None or len(entry.text or "") > MAX_TEXT_CHARACTERS:
        return False
    if entry.answer is None:
        return True
    needs_text = kind in WRITTEN_KINDS
    return entry.answer in ANSWERS[kind] and (not needs_text or bool((entry.text or "").strip()))
