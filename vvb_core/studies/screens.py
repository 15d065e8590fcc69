"""Everything that a reviewer's browser is sent about their study.

Nothing here may tell the system, the condition, the method, a verdict or another's answer.
The study's name is left out too: organisers name studies after systems.
"""

from sqlmodel import Session, col, select

from vvb_core.store.study_tables import JudgmentRow, ReviewerRow, StudyRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.completion import is_done
from vvb_core.studies.crowds import shared_code
from vvb_core.studies.kinds import kind_of
from vvb_core.studies.kinds.base import Json
from vvb_core.studies.monitor import flagged_most
from vvb_core.studies.record import Reviewer, StudyRecord, read_study


def review_plan(workspace: Workspace, reviewer_id: int) -> Json:
    with workspace.studies.read() as session:
        record, reviewer = _own_part(session, reviewer_id)
        history = _history(session, reviewer)
    design = record.design
    is_asked_for_group = reviewer.group is None or reviewer.group_chosen_at is not None
    return {
        "seat": reviewer.pseudonym,
        "form": record.kind,
        "depth": design.depth,
        "audit": design.show_verifiers,
        "practice": design.practice,
        "instructions": design.instructions,
        "consent": design.consent,
        "groups": design.groups if is_asked_for_group else (),
        "group_question": design.group_question,
        "closed": record.closed_at is not None,
        "simulated": record.simulated,
        "region": reviewer.region,
        "images": [kind_of(record).layout(record, reviewer, image) for image in reviewer.images],
        "history": history,
    }


def completion_for(workspace: Workspace, reviewer_id: int) -> Json:
    """The code and the link, once every answer is stored. Flagging most images earns neither."""
    with workspace.studies.read() as session:
        record, reviewer = _own_part(session, reviewer_id)
    if not is_done(record, reviewer):
        return {"done": False}
    if flagged_most(reviewer):
        return {"done": True, "code": None, "url": None}
    code = shared_code(record.design) or reviewer.completion_code
    return {"done": True, "code": code, "url": record.design.completion_url}


def _own_part(session: Session, reviewer_id: int) -> tuple[StudyRecord, Reviewer]:
    row = session.get_one(ReviewerRow, reviewer_id)
    record = read_study(session, session.get_one(StudyRow, row.study_id), only=row)
    return record, record.reviewers[0]


def _history(session: Session, reviewer: Reviewer) -> list[Json]:
    """The entries that have counted, in the order given, so that Undo works after a reload.

    `order` is the time in milliseconds, except that it rises from each entry to the next on the
    same question, whatever the clocks said.
    """
    shown = {q.id for image in reviewer.images for q in image.questions if q.purpose != "imported"}
    own = select(JudgmentRow).where(JudgmentRow.reviewer_id == reviewer.id)
    rows = session.connection().execute(
        own.where(~col(JudgmentRow.superseded)).order_by(col(JudgmentRow.id))
    )
    history, latest = [], dict.fromkeys(shown, 0)
    for row in rows:
        if row.question_id in shown:
            order = max(latest[row.question_id] + 1, round(row.answered_at.timestamp() * 1000))
            latest[row.question_id] = order
            entry = {"id": row.entry_id, "question": row.question_id, "order": order}
            history.append({**entry, "answer": row.answer, "text": row.text})
    return history
