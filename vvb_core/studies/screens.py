"""Everything that a reviewer's browser is sent about their study.

Nothing here may tell the system, the condition, the method, a verdict or another's answer.
The study's name is left out too: organisers name studies after systems.
"""

from vvb_core.store.study_tables import ReviewerRow, StudyRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.completion import is_done
from vvb_core.studies.judgments import CurrentAnswer
from vvb_core.studies.kinds import kind_of
from vvb_core.studies.kinds.base import Json
from vvb_core.studies.record import Reviewer, StudyRecord, read_study


def review_plan(workspace: Workspace, reviewer_id: int) -> Json:
    record, reviewer = _own_part(workspace, reviewer_id)
    design = record.design
    shown = {q.id for image in reviewer.images for q in image.questions if q.purpose != "imported"}
    return {
        "form": record.kind,
        "depth": design.depth,
        "audit": design.show_verifiers,
        "practice": design.practice,
        "instructions": design.instructions,
        "consent": design.consent,
        "closed": record.closed_at is not None,
        "simulated": record.simulated,
        "started": reviewer.started_at is not None,
        "region": reviewer.region,
        "images": [kind_of(record).layout(record, reviewer, image) for image in reviewer.images],
        "answers": {
            question: CurrentAnswer(judgment.entry_id, judgment.answer, judgment.text)
            for question, judgment in reviewer.judgments.items()
            if question in shown
        },
    }


def completion_for(workspace: Workspace, reviewer_id: int) -> Json:
    """The code and the link are given out only once every answer is stored."""
    record, reviewer = _own_part(workspace, reviewer_id)
    if not is_done(record, reviewer):
        return {"done": False}
    return {"done": True, "code": reviewer.completion_code, "url": record.design.completion_url}


def _own_part(workspace: Workspace, reviewer_id: int) -> tuple[StudyRecord, Reviewer]:
    with workspace.studies.read() as session:
        row = session.get_one(ReviewerRow, reviewer_id)
        record = read_study(session, session.get_one(StudyRow, row.study_id), only=row)
    return record, record.reviewers[0]
