"""Raters who may be no people: a model, the truth, or the majority of the others."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from vvb_core.errors import some_of
from vvb_core.formats.ratings_doubts.worked_out import MOST_ROWS, worked_out
from vvb_core.formats.ratings_layout import Layout
from vvb_core.formats.ratings_names import NONE, PLACE, ROW, is_derived, is_model_name
from vvb_core.formats.ratings_options import ReadingOptions
from vvb_core.formats.reading import Reading, UnclearReadingError

_MOST_RATERS = 500


def refuse_models_among_people(name: str, people: Sequence[str], options: ReadingOptions) -> None:
    """Unless the user has said who the models are, or which columns are the raters'."""
    if options.models or len(options.rater_column) > 1:
        return
    machines = [rater for rater in people if is_model_name(rater) and "," not in rater]
    if 0 < len(machines) < len(people):
        raise UnclearReadingError(
            f"{name}: by the name, {some_of(machines, 12)} may be a model, which must not count "
            "among the people.",
            [
                Reading(layout="people and models", options=[("--models", ",".join(machines))]),
                Reading(layout="people only", options=[("--models", NONE)]),
            ],
        )


def refuse_rows_that_are_nobodys(
    name: str,
    ratings: Mapping[tuple[str, str], int],
    *,
    labels: Sequence[str],
    people: Sequence[str],
    layout: Layout,
    options: ReadingOptions,
) -> None:
    """Where a column names the rater, the truth or the majority may be entered as one."""
    if layout.is_wide or layout.rater[0] in (ROW, PLACE) or NONE in options.leave_out:
        return
    (title,) = layout.rater
    doubted = [rater for rater in people if is_derived(rater)]
    why = "is named unlike a person"
    if not 0 < len(doubted) < len(people):
        if len(people) > _MOST_RATERS or not (found := worked_out(_codes(ratings, people), labels)):
            return
        doubted, why = [people[found[0]]], f"always gives the {found[1]} of the others"
    raise UnclearReadingError(
        f"{name}: the rater {doubted[0]!r} {why}, so those rows may be nobody's ratings.",
        [
            Reading(
                layout="the other raters",
                options=[("--leave-out", f"{title}={rater}") for rater in doubted],
            ),
            Reading(layout="all its rows", options=[("--leave-out", NONE)]),
        ],
    )


def _codes(ratings: Mapping[tuple[str, str], int], people: Sequence[str]) -> np.ndarray:
    items = islice(dict.fromkeys(item for item, _ in ratings), MOST_ROWS)
    return np.array([[ratings.get((item, rater), -1) for rater in people] for item in items])
