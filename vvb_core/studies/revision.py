"""A cheap sign that a study has changed, for caches of what is computed from it."""

from collections.abc import Hashable

from sqlmodel import col, func, select

from vvb_core.store.study_tables import AdjudicationRow, JudgmentRow, ReviewerRow, StudyEventRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.record import find_study


def study_revision(workspace: Workspace, name: str) -> Hashable:
    """Judgments, rulings and events are only ever added, so their last ids tell."""
    with workspace.studies.read() as session:
        study = find_study(session, name)
        own = ReviewerRow.study_id == study.id
        seats = select(
            ReviewerRow.name,
            ReviewerRow.participant_id,
            ReviewerRow.simulated,
            ReviewerRow.group_name,
        )
        answers = col(JudgmentRow.reviewer_id).in_(select(ReviewerRow.id).where(own))
        events = StudyEventRow.study_id == study.id
        return (
            study.created_at,
            tuple(map(tuple, session.exec(seats.where(own)))),
            session.exec(select(func.max(JudgmentRow.id)).where(answers)).one(),
            session.exec(select(func.max(StudyEventRow.id)).where(events)).one(),
            session.exec(select(func.max(AdjudicationRow.id))).one(),
        )
