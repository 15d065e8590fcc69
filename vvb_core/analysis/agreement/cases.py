"""From a cell of a confusion table to the images in it, and what each reviewer answered."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from vvb_core.analysis.agreement.groups import members
from vvb_core.analysis.agreement.study_items import StudyItems
from vvb_core.benchmark.dimensions import (
    DIMENSIONS,
    ORIENTATION_BY_KEY,
    ORIENTATIONS,
    Dimension,
    Orientation,
)
from vvb_core.stats.agreement.confusion import confusion_matrix
from vvb_core.stats.agreement.ratings import MISSING
from vvb_core.stats.undefined import Integers, Mask
from vvb_core.studies.decisions import Reference
from vvb_core.studies.questions import JUDGED_KINDS, WRITTEN_KINDS, Question
from vvb_core.studies.record import Reviewer, StudyImage

REVIEWERS = "reviewers"
"""The side that is all reviewers' majority. The others are `judge:KEY` and `group:NAME`."""


class Side(NamedTuple):
    title: str
    labels: Integers


class AnswerRow(NamedTuple):
    heading: str
    text: str
    answers: list[str | None]
    """One for each of the case's reviewers."""


@dataclass(frozen=True, kw_only=True)
class Case:
    image: StudyImage
    about: Orientation | Dimension
    reviewers: list[str]
    """Group by group, if they have groups."""
    groups: list[str | None]
    """The group of each of those reviewers."""
    sides: list[tuple[str, str]]
    """What the majority, each judge and each group said, after its title."""
    decisions: list[AnswerRow]
    evidence: list[AnswerRow]
    written: list[tuple[str, str]]
    """What reviewers added or noted, after who wrote it."""


class Cases:
    """A study's items under one reference, as orientations or as states, and who said what."""

    def __init__(self, study: StudyItems, reference: Reference, *, by_state: bool = False) -> None:
        self._study, self._reference = study, reference
        self._units = DIMENSIONS if by_state else ORIENTATIONS
        self._items = study.by_state(reference) if by_state else study.by_orientation(reference)
        self._places = np.argwhere(study.asked_states if by_state else study.asked)
        items = self._items
        self.labels = items.scale.labels
        self.sides = {
            REVIEWERS: Side("Reviewers", items.reference),
            **{f"judge:{key}": Side(items.title(key), each) for key, each in items.judges.items()},
            **{
                f"group:{name}": Side(name, items.rated_by(within).reference)
                for name, within in members(items).items()
            },
        }

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The sides that are worth setting against each other, the likeliest first."""
        judges = [key for key in self.sides if key.startswith("judge:")]
        groups = [key for key in self.sides if key.startswith("group:")]
        against_people = [(REVIEWERS, judge) for judge in reversed(judges)]
        return [*against_people, *combinations(judges, 2), *combinations(groups, 2)]

    def counts(self, rows: str, columns: str, dimension: Dimension | None = None) -> Integers:
        down = self._within(rows, dimension)
        return confusion_matrix(self.sides[columns].labels, down, len(self.labels))

    def in_cell(
        self, rows: str, columns: str, cell: tuple[int, int], dimension: Dimension | None = None
    ) -> list[int]:
        down, across = self._within(rows, dimension), self.sides[columns].labels
        return np.flatnonzero((down == cell[0]) & (across == cell[1])).tolist()

    def parting(self, first: str, second: str) -> list[int]:
        """The items on which two sides differ."""
        a, b = self.sides[first].labels, self.sides[second].labels
        return np.flatnonzero((a != b) & (a != MISSING) & (b != MISSING)).tolist()

    def split(self, dimension: Dimension | None = None) -> list[int]:
        """The items on which reviewers differ, the most evenly split first."""
        counts = self._items.ratings.counts
        dissent = np.where(self._in(dimension), counts.sum(axis=1) - counts.max(axis=1), 0)
        return list(np.argsort(-dissent, kind="stable")[: np.count_nonzero(dissent)].tolist())

    def examples(self, items: list[int], most: int) -> list[Case]:
        """Some of these items, spread evenly over them and each from another image."""
        first_of_image = {int(self._places[item, 0]): item for item in reversed(items)}
        distinct = [item for item in items if first_of_image[int(self._places[item, 0])] == item]
        return [self.case(item) for item in distinct[:: max(len(distinct) // most, 1)][:most]]

    def _in(self, dimension: Dimension | None) -> Mask:
        of_item = self._items.groups["dimension"].of_item
        return np.asarray(of_item == dimension.index if dimension else of_item >= 0)

    def _within(self, side: str, dimension: Dimension | None) -> Integers:
        return np.where(self._in(dimension), self.sides[side].labels, MISSING)

    def case(self, item: int) -> Case:
        study, (place, unit) = self._study, self._places[item]
        image, about = study.images[place], self._units[unit]
        ends = about.orientations if isinstance(about, Dimension) else (about,)
        showings = np.flatnonzero(study.shown == place).tolist()
        showings.sort(key=lambda at: study.showings[at][0].group or "")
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
            groups=[each.group for each in reviewers],
            sides=[
                (side.title, "undecided" if label == MISSING else self.labels[label])
                for side in self.sides.values()
                for label in (side.labels[item],)
            ],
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
