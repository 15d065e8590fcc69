"""Which screens a reviewer has finished. The browser's session.js keeps the same rule."""

from collections import defaultdict

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS
from vvb_core.studies.design import Depth
from vvb_core.studies.questions import JUDGED_KINDS, RATING_KINDS
from vvb_core.studies.record import Reviewer, StudyImage, StudyRecord


def finished_dimensions(image: StudyImage, reviewer: Reviewer, depth: Depth) -> set[str]:
    """Screens that are confirmed, with nothing left to ask. A flagged image has none.

    Changing a card from "holds" reopens the rest of its cell, so a confirmation is not enough.
    """
    if reviewer.answer(image.flag):
        return set()
    finished = set()
    cells = defaultdict(list)
    for question in image.questions:
        if question.kind == "confirm" and reviewer.answer(question):
            finished.add(question.dimension)
        elif question.kind in JUDGED_KINDS and question.purpose == "main":
            cell = (question.dimension, question.orientation, question.method)
            cells[cell].append(reviewer.answer(question))
    for (dimension, _, _), answers in cells.items():
        if None in answers and not (depth == "standard" and "holds" in answers):
            finished.discard(dimension)
    return DIMENSION_BY_CODE.keys() & finished


def is_rated(image: StudyImage, reviewer: Reviewer) -> bool:
    """In a rating study an image is one screen: answered, confirmed and not flagged."""
    asked = (each for each in image.questions if each.kind in (*RATING_KINDS, "confirm"))
    return not reviewer.answer(image.flag) and all(map(reviewer.answer, asked))


def screens_done(record: StudyRecord, reviewer: Reviewer) -> int:
    """Finished screens, and those of flagged images, which are not asked again."""
    if record.kind == "rating":
        return sum(
            bool(reviewer.answer(image.flag)) or is_rated(image, reviewer)
            for image in reviewer.images
        )
    return sum(
        len(
            DIMENSIONS
            if reviewer.answer(image.flag)
            else finished_dimensions(image, reviewer, record.design.depth)
        )
        for image in reviewer.images
    )


def screens_assigned(record: StudyRecord, reviewer: Reviewer) -> int:
    return len(reviewer.images) * (1 if record.kind == "rating" else len(DIMENSIONS))


def is_done(record: StudyRecord, reviewer: Reviewer) -> bool:
    return screens_done(record, reviewer) == screens_assigned(record, reviewer)
