"""Which screens a reviewer has finished. The browser's session.js keeps the same rule."""

from collections import defaultdict

from vvb_core.studies.design import Depth
from vvb_core.studies.questions import JUDGED_KINDS
from vvb_core.studies.record import Reviewer, StudyImage, StudyRecord


def finished_screens(image: StudyImage, reviewer: Reviewer, depth: Depth) -> set[str | None]:
    """Screens that are confirmed, with nothing left to ask. A flagged image has none.

    A screen is named by its dimension, or by None if it is about the whole image. Changing a card
    from "holds" reopens the rest of its cell, so a confirmation is not enough.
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
    return finished


def screens_done(record: StudyRecord, reviewer: Reviewer) -> int:
    """Finished screens, and those of flagged images, which are not asked again."""
    return sum(
        image.screens
        if reviewer.answer(image.flag)
        else len(finished_screens(image, reviewer, record.design.depth))
        for image in reviewer.images
    )


def screens_assigned(record: StudyRecord, reviewer: Reviewer) -> int:
    return sum(image.screens for image in reviewer.images)


def is_done(record: StudyRecord, reviewer: Reviewer) -> bool:
    return screens_done(record, reviewer) == screens_assigned(record, reviewer)
