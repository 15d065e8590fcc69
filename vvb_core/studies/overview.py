"""What other pages need to know about the studies in a workspace."""

from dataclasses import dataclass
from typing import cast

from sqlmodel import col, select

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY
from vvb_core.store.study_tables import ReviewerRow, StudyImageRow, StudyRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.decisions import panels, references
from vvb_core.studies.design import StudyKind
from vvb_core.studies.kinds import KINDS
from vvb_core.studies.record import load_study


@dataclass(frozen=True, kw_only=True)
class StudySummary:
    name: str
    kind: StudyKind
    evaluation: str | None
    companion: str | None
    simulated: bool
    """Whether its evaluation, its images or any of its reviewers are."""
    is_open: bool
    open_token: str | None

    @property
    def label(self) -> str:
        marks = list(filter(None, (KINDS[self.kind].mark, "simulated" * self.simulated)))
        return f"{self.name} ({', '.join(marks)})" if marks else self.name


def all_studies(workspace: Workspace) -> list[StudySummary]:
    """The studies of orientations, then those of the companions. Newest first within each."""
    in_order = select(StudyRow).order_by(
        col(StudyRow.companion).is_not(None), col(StudyRow.id).desc()
    )
    with workspace.studies.read() as session:
        scripted = set(session.exec(select(ReviewerRow.study_id).where(ReviewerRow.simulated)))
        return [
            StudySummary(
                name=row.name,
                kind=cast(StudyKind, row.kind),
                evaluation=row.evaluation,
                companion=row.companion,
                simulated=row.simulated or row.id in scripted,
                is_open=row.closed_at is None,
                open_token=row.open_token,
            )
            for row in session.exec(in_order)
        ]


def list_studies(workspace: Workspace, *, companion: str | None = None) -> list[StudySummary]:
    """The studies of orientations, or those of one companion instead. Newest first."""
    return [study for study in all_studies(workspace) if study.companion == companion]


def samples_under_review(workspace: Workspace, *, companion: str | None = None) -> set[str]:
    """The samples of open studies, whose verdicts a reviewer in the audience must not see."""
    in_open = (
        select(StudyImageRow.sample_id)
        .join(StudyRow)
        .where(col(StudyRow.closed_at).is_(None), StudyRow.companion == companion)
    )
    with workspace.studies.read() as session:
        return set(session.exec(in_open))


def samples_where_people_disagree(workspace: Workspace, dimension: str | None = None) -> set[str]:
    """Samples on which, in some study, one reviewer found support and another did not."""
    found = set()
    for study in list_studies(workspace):
        record = load_study(workspace, study.name)
        sample_ids = {image.id: image.sample.sample_id for image in record.images}
        for unit, panel in panels(record)[references(record)[0]].items():
            wanted = dimension in (None, ORIENTATION_BY_KEY[unit.orientation].dimension)
            if wanted and {True, False} <= set(panel.values()):
                found.add(sample_ids[unit.image_id])
    return found
