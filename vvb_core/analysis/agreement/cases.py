"""From a cell of a confusion table to the images in it, and what each reviewer answered."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from vvb_core.analysis.agreement.study_items import StudyItems
from vvb_core.benchmark.dimensions import (
    DIMENSIONS,
    ORIENTATION_BY_KEY,
    ORIENTATIONS,
    Dimension,
    Orientation,
)
from vvb_core.benchmark.methods import Method
from vvb_core.stats.agreement.confusion import confusion_matrix
from vvb_core.stats.agreement.ratings import MISSING
from vvb_core.studies.decisions import Reference
from vvb_core.studies.questions import JUDGED_KINDS, WRITTEN_KINDS, Question
from vvb_core.studies.record import Reviewer, StudyImage

Side = Method | Literal["reviewers"]


class AnswerRow(NamedTuple):
    heading: str
    text: str
    answers: list[str | None]
    """One for each of the case's reviewers."""


@dataclass(frozen=True)
class Case:
    image: StudyImage
    about: Orientation | Dimension
    reviewers: list[str]
    decisions: list[AnswerRow]
    evidence: list[AnswerRow]
    written: list[tuple[str, str]]
    """What reviewers added or noted, after who wrote it."""


class Confusion:
    """`rows` against `columns`, over one dimension or all."""

    def __init__(
        self,
        study: StudyItems,
        reference: Reference,
        rows: Side,
        columns: Side,
        *,
        by_state: bool = False,
        dimension: Dimension | None = None,
    ) -> None:
        self._study, self._reference = study, reference
        self._units = DIMENSIONS if by_state else ORIENTATIONS
        items = study.by_state(reference) if by_state else study.by_orientation(reference)
        sides = {"reviewers": items.reference, **items.judges}
        self._rows, self._columns = sides[rows], sides[columns]
        if dimension:
            within = items.groups["dimension"].of_item == dimension.index
            self._rows = np.where(within, self._rows, MISSING)
        self.labels = items.scale.labels
        self.counts = confusion_matrix(self._columns, self._rows, len(self.labels))

    @property
    def commonest_disagreement(self) -> tuple[int, int]:
        apart = np.where(np.eye(len(self.labels), dtype=bool), -1, self.counts)
        return divmod(int(apart.argmax()), len(self.labels))

    def items_in(self, row: int, column: int, hidden: Collection[str] = ()) -> list[int]:
        """`hidden` are sample ids to leave out."""
        found = np.flatnonzero((self._rows == row) & (self._columns == column)).tolist()
        return [item for item in found if self._image(item).sample.sample_id not in hidden]

    def _image(self, item: int) -> StudyImage:
        return self._study.images[item // len(self._units)]

    def case(self, item: int) -> Case:
        study, image, about = self._study, self._image(item), self._units[item % len(self._units)]
        ends = about.orientations if isinstance(about, Dimension) else (about,)
        showings = [at for at, (_, shown) in enumerate(study.showings) if shown.id == image.id]
        reviewers = [study.showings[at][0] for at in showings]
        decided = study.decisions[showings, study.references.index(self._reference)]
        words = {0: "no", 1: "yes", MISSING: None}
        keys = (None, *(end.key for end in ends))
        questions = [
            each
            for each in image.questions
            if each.purpose == "main" and each.dimension == ends[0].dimension
            if each.orientation in keys
        ]
        return Case(
            image=image,
            about=about,
            reviewers=[study.name(each) for each in reviewers],
            decisions=[
                AnswerRow(end.name, "", [words[label] for label in decided[:, end.index]])
                for end in ends
            ],
            evidence=[
                _answers(question, image, reviewers)
                for question in questions
                if question.kind in JUDGED_KINDS and question.method
            ],
            written=[
                (f"{study.name(each)} {judgment.answer}", judgment.text or "")
                for question in questions
                for each in (reviewers if question.kind in WRITTEN_KINDS else ())
                if (judgment := each.judgments.get(question.id)) and judgment.answer
            ],
        )


def _answers(question: Question, image: StudyImage, reviewers: list[Reviewer]) -> AnswerRow:
    text = " / ".join(each.observation for each in question.candidates(image.assessments))
    end = ORIENTATION_BY_KEY[str(question.orientation)].short_name.lower()
    heading = f"{str(question.method).upper()}, {end}:"
    return AnswerRow(heading, text, [r.answer(question) for r in reviewers])
