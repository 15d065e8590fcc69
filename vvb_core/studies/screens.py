"""Everything that a reviewer's browser is sent about their study.

Nothing here may tell the system, the condition, the method, a verdict or another's answer.
The study's name is left out too: organisers name studies after systems.
"""

import random
from typing import Any

from vvb_core.benchmark.dimensions import DIMENSIONS, Dimension
from vvb_core.benchmark.evidence import Candidate
from vvb_core.benchmark.methods import Method
from vvb_core.store.study_tables import ReviewerRow, StudyRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.completion import is_done
from vvb_core.studies.judgments import CurrentAnswer
from vvb_core.studies.questions import RATING_KINDS, Question
from vvb_core.studies.record import Reviewer, StudyImage, StudyRecord, read_study

Json = dict[str, Any]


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
        "images": [_image(record, reviewer, image) for image in reviewer.images],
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


def _image(record: StudyRecord, reviewer: Reviewer, image: StudyImage) -> Json:
    if record.kind == "rating":
        return _rated_image(image)
    again = "" if image.repeat_of is None else "/again"
    rng = random.Random(f"{record.design.seed}/screens/{reviewer.number}/{image.position}{again}")
    return {
        "key": image.key,
        "sentence": image.sentence,
        "flag": image.flag.id,
        "screens": [_screen(record, image, dimension, rng) for dimension in DIMENSIONS],
    }


def _rated_image(image: StudyImage) -> Json:
    subject, ids = image.subject, {question.kind: question.id for question in image.questions}
    cells = [[{"id": ids[kind], "kind": kind}] for kind in RATING_KINDS if kind in ids]
    return {
        "key": image.key,
        "name": subject.name,
        "category": subject.category,
        "photos": [f"{image.key}-{place}" for place in range(len(subject.photos))],
        "flag": image.flag.id,
        "screens": [{"rows": [{"cells": cells}], "note": ids["note"], "confirm": ids["confirm"]}],
    }


def _screen(
    record: StudyRecord, image: StudyImage, dimension: Dimension, rng: random.Random
) -> Json:
    asked = [
        question
        for question in image.questions
        if question.dimension == dimension.code and question.purpose != "imported"
    ]
    ids = {(question.kind, question.orientation): question.id for question in asked}
    sides: list[Method | None] = [None]
    if record.kind == "evidence":
        sides = list(record.methods)
        rng.shuffle(sides)

    def cell(orientation: str, side: Method | None) -> list[Json]:
        questions = [
            question
            for question in asked
            if (question.orientation, question.method) == (orientation, side)
            and question.kind != "addition"
        ]
        rng.shuffle(questions)
        return [_question(record, image, question, rng) for question in questions]

    return {
        "dimension": dimension.code,
        "rows": [
            {
                "orientation": end.key,
                "cells": [cell(end.key, side) for side in sides],
                "addition": ids.get(("addition", end.key)),
            }
            for end in dimension.orientations
        ],
        "note": ids["note", None],
        "confirm": ids["confirm", None],
    }


def _question(
    record: StudyRecord, image: StudyImage, question: Question, rng: random.Random
) -> Json:
    candidates = question.candidates(image.assessments)
    rng.shuffle(candidates)
    cards = [_card(each, audit=record.design.show_verifiers) for each in candidates]
    return {"id": question.id, "kind": question.kind, "cards": cards}


def _card(candidate: Candidate, *, audit: bool) -> Json:
    card: Json = {"observation": candidate.observation, "interpretation": candidate.interpretation}
    if audit:
        card["added_by"] = candidate.authors if candidate.added else ()
        card["verdicts"] = [
            {
                "verifier": each.verifier,
                "accepted": each.accepted,
                "seen": each.seen,
                "reasoning": each.reasoning,
            }
            for each in candidate.verdicts
        ]
    return card
