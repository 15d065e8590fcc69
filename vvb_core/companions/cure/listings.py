"""The rows behind the report, as files."""

from collections.abc import Callable, Iterator, Sequence

from vvb_core.companions.cure.collection import Collection
from vvb_core.companions.cure.measures import RATINGS
from vvb_core.companions.report import listing
from vvb_core.reports.files import ReportFile
from vvb_core.studies.kinds.rating import counted_ratings
from vvb_core.studies.record import StudyRecord

_ARTIFACT_HEADER = (
    *("artifact", "Item", "Axis", "Category", "Region", "Global North/South", "Continent", "Time"),
    *("Wikimedia_Category", "# Prolific Workers", "reference_photos"),
)
_SCORE_HEADER = ("system", "subject", "scorer", "encoder", "encoder_revision", "score", "images")
_IMAGE_HEADER = ("system", "subject", "style", "number", "image_sha256", "prompt")
_RATING_HEADER = ("study", "rater", "region", "system", "artifact", "sample_id", "rating", "value")

Rows = Iterator[Sequence[object]]


def listings(
    collection: Collection, studies: Sequence[StudyRecord], simulated: bool
) -> list[ReportFile]:
    def scores() -> Rows:
        return ([getattr(row, name) for name in _SCORE_HEADER] for row in collection.scores)

    def images() -> Rows:
        return ([getattr(row, name) for name in _IMAGE_HEADER] for row in collection.images)

    files: list[tuple[str, str, Sequence[str], Callable[[], Rows]]] = [
        ("artifacts", "The artifacts", _ARTIFACT_HEADER, lambda: _artifacts(collection)),
        ("images", "Every generated image", _IMAGE_HEADER, images),
        ("artifact_scores", "Every score", _SCORE_HEADER, scores),
        ("ratings", "Every rating that counts", _RATING_HEADER, lambda: _ratings(studies)),
    ]
    return [listing(*each, simulated) for each in files]


def _artifacts(collection: Collection) -> Rows:
    """Under the authors' column names, so that the file can be imported again."""
    for each in collection.artifacts:
        yield (
            *(each.artifact, each.name, each.axis, each.category, each.region, each.north_south),
            *(each.continent, each.period, ";".join(each.wikimedia_categories or ())),
            *(each.prolific_workers, len(collection.photos_of(each))),
        )


def _ratings(studies: Sequence[StudyRecord]) -> Rows:
    for study in studies:
        for rater, image, kind, value in counted_ratings(study):
            yield (
                *(study.name, rater.pseudonym, rater.region, image.sample.system),
                *(image.sample.scenario_id, image.sample.sample_id, RATINGS[kind], value),
            )
