"""What the kinds that decide orientations share: one screen for each dimension that is asked."""

import random
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS, Dimension, Orientation
from vvb_core.benchmark.evidence import Assessment
from vvb_core.benchmark.methods import Method
from vvb_core.store.evaluations import evaluation_title
from vvb_core.store.settings import new_key
from vvb_core.studies.design import Depth, Design
from vvb_core.studies.kinds.base import Json, Kind
from vvb_core.studies.questions import Question
from vvb_core.studies.record import Reviewer, StudyImage, StudyRecord
from vvb_core.studies.workload import Effort
from vvb_core.wording import counted

Assessments = Mapping[Method, Assessment]


class DecidingKind(Kind):
    decides = True

    @abstractmethod
    def item_questions(
        self, end: Orientation, assessments: Assessments, depth: Depth
    ) -> Iterable[Question]:
        """What is asked to decide one orientation of one image."""

    @abstractmethod
    def item_effort(self, end: Orientation, assessments: Assessments, depth: Depth) -> Effort:
        """What a reviewer is expected to read and answer on one orientation of one image."""

    @abstractmethod
    def sides(self, record: StudyRecord) -> list[Method | None]:
        """The columns of a screen."""

    @abstractmethod
    def task_in_words(self, design: Design) -> str: ...

    @abstractmethod
    def shown_cards(
        self, record: StudyRecord, image: StudyImage, question: Question, rng: random.Random
    ) -> list[Json]: ...

    def questions(
        self, assessments: Assessments, asked: Mapping[str, float], depth: Depth
    ) -> Iterator[Question]:
        """All of an image's questions. `asked` has the chance with which each item was chosen."""
        for dimension in DIMENSIONS:
            ends = [end for end in dimension.orientations if end.key in asked]
            for end in ends:
                for question in self.item_questions(end, assessments, depth):
                    yield question._replace(chance=asked[end.key])
            if ends:
                yield Question(id=new_key(), kind="note", dimension=dimension.code)
                yield Question(id=new_key(), kind="confirm", dimension=dimension.code)
        yield Question(id=new_key(), kind="flag")

    def effort(self, assessments: Assessments, ends: Iterable[Orientation], depth: Depth) -> Effort:
        """What a reviewer is expected to read and answer on one image, with its confirmations."""
        items = {end: self.item_effort(end, assessments, depth) for end in ends}
        confirmations = len({end.dimension for end in items})
        return Effort(
            answers=confirmations + sum(each.answers for each in items.values()),
            cards=sum(each.cards for each in items.values()),
        )

    def layout(self, record: StudyRecord, reviewer: Reviewer, image: StudyImage) -> Json:
        again = "" if image.repeat_of is None else "/again"
        seed = f"{record.design.seed}/screens/{reviewer.number}/{image.position}{again}"
        rng = random.Random(seed)
        return {
            "key": image.key,
            "sentence": image.sentence,
            "flag": image.flag.id,
            "screens": [
                self._screen(record, image, DIMENSION_BY_CODE[code], rng)
                for code in image.dimensions
            ],
        }

    def _screen(
        self, record: StudyRecord, image: StudyImage, dimension: Dimension, rng: random.Random
    ) -> Json:
        shown = [
            question
            for question in image.questions
            if question.dimension == dimension.code and question.purpose != "imported"
        ]
        ids = {(question.kind, question.orientation): question.id for question in shown}
        sides = self.sides(record)
        rng.shuffle(sides)

        def cell(orientation: str, side: Method | None) -> list[Json]:
            questions = [
                question
                for question in shown
                if (question.orientation, question.method) == (orientation, side)
                and question.kind != "addition"
            ]
            rng.shuffle(questions)
            return [
                {"id": q.id, "kind": q.kind, "cards": self.shown_cards(record, image, q, rng)}
                for q in questions
            ]

        return {
            "dimension": dimension.code,
            "rows": [
                {
                    "orientation": end.key,
                    "cells": [cell(end.key, side) for side in sides],
                    "addition": ids.get(("addition", end.key)),
                }
                for end in dimension.orientations
                if end.key in image.asked
            ],
            "note": ids["note", None],
            "confirm": ids["confirm", None],
        }

    def describe(self, record: StudyRecord) -> str:
        design = record.design
        images = counted(len(record.images), "image")
        if record.evaluation is not None:
            images += f" of {evaluation_title(record.evaluation, record.verifiers)}"
        left_out = f", {len(record.left_out):,} more left out" if record.left_out else ""
        reviewers = counted(sum(each.counts for each in record.reviewers), "reviewer")
        parts = (
            f"{images}, {design.sampling_in_words} (seed {design.seed}){left_out}",
            f"{reviewers}, {design.per_image} to an image" if design.per_image else reviewers,
            self.task_in_words(design),
            "" if design.asks_every_dimension else f"on {design.dimensions_in_words}",
            design.focus_in_words,
        )
        return "; ".join(filter(None, parts)) + "."
