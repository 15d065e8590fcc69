"""What an audience may not see: anything that could tell a reviewer a verdict on their images."""

from sqlmodel import col, select

from vvb_core.store.caching import cached_by_revision
from vvb_core.store.study_tables import StudyImageRow, StudyRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import StudySummary, list_studies


def hidden_samples(workspace: Workspace) -> frozenset[str]:
    """The samples of open studies, and any others with one of their images.

    They are left out of totals too: two totals that differ by one image give its verdict away.
    """
    open_studies = [study.name for study in list_studies(workspace) if study.is_open]
    under_review = [each for name in open_studies for each in _images_of(workspace, name)]
    images = frozenset(sha256 for _, sha256 in under_review)
    copies = _samples_showing(workspace, images) if images else frozenset()
    return copies | {sample_id for sample_id, _ in under_review}


def presentable_studies(workspace: Workspace) -> list[StudySummary]:
    """The closed studies that have no image in common with an open one. Newest first."""
    studies = list_studies(workspace)
    images = {each.name: {sha for _, sha in _images_of(workspace, each.name)} for each in studies}
    under_review = {sha256 for each in studies if each.is_open for sha256 in images[each.name]}
    return [each for each in studies if not each.is_open and not under_review & images[each.name]]


def _images_of(workspace: Workspace, study: str) -> list[tuple[str, str]]:
    """Each one's sample id and content hash."""
    query = select(StudyImageRow.sample_id, StudyImageRow.image_sha256).join(StudyRow)
    with workspace.studies.read() as session:
        return list(session.exec(query.where(col(StudyRow.name) == study)))


@cached_by_revision
def _samples_showing(workspace: Workspace, images: frozenset[str]) -> frozenset[str]:
    with workspace.results.read() as connection:
        rows = connection.execute(
            "SELECT sample_id FROM samples WHERE image_sha256 IN (SELECT unnest(?))",
            [sorted(images)],
        ).fetchall()
    return frozenset(sample_id for (sample_id,) in rows)
