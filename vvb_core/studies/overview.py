"""What other pages need to know about the studies in a workspace."""

from dataclasses import dataclass

from sqlmodel import col, select

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY
from vvb_core.store.study_tables import StudyImageRow, StudyRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.decisions import panels, references
from vvb_core.studies.record import load_study


@dataclass(frozen=True)
class StudySummary:
    name: str
    evaluation: str
    simulated: bool
    is_open: bool
    open_token: str | None

    @property
    def label(self) -> str:
        return f"{self.name} (simulated)" if self.simulated else self.name


def list_studies(workspace: Workspace) -> list[StudySummary]:
    """Newest first."""
    with workspace.studies.read() as session:
        return [
            StudySummary(
                row.name, row.evaluation, row.simulated, row.closed_at is None, row.open_token
            )
            for row in session.exec(select(StudyRow).order_by(col(StudyRow.id).desc()))
        ]


def samples_under_review(workspace: Workspace) -> set[str]:
    """The samples of open studies, whose verdicts a reviewer in the audience must not see."""
    in_open = (
        select(StudyImageRow.sample_id).join(StudyRow).where(col(StudyRow.closed_at).is_(None))
    )
    with workspace.studies.read() as session:
        return set(session.exec(in_open))


def samples_where_people_disagree(
    workspace: Workspace, evaluation: str, dimension: str | None = None
) -> set[str]:
    """Samples on which, in some study, one reviewer found support and another did not."""
    found = set()
    for study in list_studies(workspace):
        if study.evaluation != evaluation:
            continue
        record = load_study(workspace, study.name)
        sample_ids = {image.id: image.sample.sample_id for image in record.images}
        for unit, panel in panels(record)[references(record)[0]].items():
            wanted = dimension in (None, ORIENTATION_BY_KEY[unit.orientation].dimension)
            if wanted and {True, False} <= set(panel.values()):
                found.add(sample_ids[unit.image_id])
    return found
