"""What other pages need to know about the studies in a workspace."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY
from vvb_core.store.study_tables import StudyImageRow, StudyRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.decisions import panels, references
from vvb_core.studies.record import load_study


@dataclass(frozen=True)
class StudySummary:
    name: str
    kind: str
    evaluation: str
    simulated: bool
    is_open: bool
    open_token: str | None

    @property
    def label(self) -> str:
        marks = ["ratings"] * (self.kind == "rating") + ["simulated"] * self.simulated
        return f"{self.name} ({', '.join(marks)})" if marks else self.name


def list_studies(workspace: Workspace, *, rating: bool = False) -> list[StudySummary]:
    """Those that check an evaluation, or the rating studies instead. Newest first."""
    newest_first = select(StudyRow).where(_is_rating(rating)).order_by(col(StudyRow.id).desc())
    with workspace.studies.read() as session:
        return [
            StudySummary(
                row.name,
                row.kind,
                row.evaluation,
                row.simulated,
                row.closed_at is None,
                row.open_token,
            )
            for row in session.exec(newest_first)
        ]


def all_studies(workspace: Workspace) -> list[StudySummary]:
    return [*list_studies(workspace), *list_studies(workspace, rating=True)]


def _is_rating(wanted: bool) -> ColumnElement[bool]:
    return col(StudyRow.kind) == "rating" if wanted else col(StudyRow.kind) != "rating"


def samples_under_review(workspace: Workspace, *, rating: bool = False) -> set[str]:
    """The samples of open studies, whose verdicts a reviewer in the audience must not see."""
    in_open = (
        select(StudyImageRow.sample_id)
        .join(StudyRow)
        .where(col(StudyRow.closed_at).is_(None), _is_rating(rating))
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
