"""Which screens a reviewer has finished. The browser's session.js keeps the same rule."""

from collections import defaultdict

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS
from vvb_core.studies.design import Depth
from vvb_core.studies.questions import JUDGED_KINDS
from vvb_core.studies.record import Reviewer, StudyImage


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


def screens_done(reviewer: Reviewer, depth: Depth) -> int:
    """Finished screens, and those of flagged images, which are not asked again."""
    return sum(
        len(
            DIMENSIONS
            if reviewer.answer(image.flag)
            else finished_dimensions(image, reviewer, depth)
        )
        for image in reviewer.images
    )


def screens_assigned(reviewer: Reviewer) -> int:
    return len(DIMENSIONS) * len(reviewer.images)


def is_done(reviewer: Reviewer, depth: Depth) -> bool:
    return screens_done(reviewer, depth) == screens_assigned(reviewer)
