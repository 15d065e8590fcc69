"""Whether a number at the end of a scale is a rating, or a code for no answer that lies beside it.

A true 0 goes to the items that the other raters put low. A code falls on any item.
"""

from collections.abc import Callable, Sequence

import numpy as np

from vvb_core.errors import some_of
from vvb_core.formats.cells import label_key
from vvb_core.formats.ratings_answers import Answers, as_labels, as_missing
from vvb_core.formats.ratings_labels import Scale
from vvb_core.formats.ratings_layout import Cell
from vvb_core.formats.reading import UnclearReadingError
from vvb_core.stats.undefined import Integers

_FEWEST_LABELS = 4
_MOST_LABELS = 12
_ODDS_IN_DISPUTES = 10
"""Where codes often lie, an end is doubted if the ratings favour a code, or the disputed ones do
by this much."""
_ODDS_ELSEWHERE = 300
"""At any other end, the ratings must favour a code by this much."""
_MANY_UNDISPUTED = 9
"""So many ratings that nobody ever differs from are unlike those of a label."""


def refuse_code_at_an_end(
    cells: Sequence[Cell], answers: Answers, where: Callable[[Cell], str]
) -> None:
    """`cells` are those that hold an answer."""
    scale = answers.scale
    if not scale.values or not _FEWEST_LABELS <= len(scale.values) <= _MOST_LABELS:
        return
    counts = _counts(cells, answers)
    for end, is_usual in _ends(scale.values).items():
        overall, in_disputes = _log_odds_of_a_label(counts, end)
        # Everyone gives the end to a broken image too, so agreeing on it is not enough.
        like_a_code = overall < 0 or in_disputes < -np.log(_ODDS_IN_DISPUTES)
        if like_a_code if is_usual else overall < -np.log(_ODDS_ELSEWHERE):
            texts = [text for text, place in answers.places.items() if place == end]
            first = next(cell for cell in cells if cell.label in texts)
            codes = {label_key(text): text for text in texts}.values()
            proposals = [as_missing(codes), *as_labels(scale.labels)]
            raise UnclearReadingError(
                f"{where(first)}: {_problem(scale, end)}",
                proposals if overall < 0 else proposals[::-1],
            )


def _problem(scale: Scale, end: int) -> str:
    code = scale.labels[end]
    rest = some_of([label for label in scale.labels if label != code], _MOST_LABELS)
    return (
        f"{code!r} beside {rest} may be a label, or a code for no answer. The ratings do not show "
        f"that it goes to the items that others rate {'highest' if end else 'lowest'}."
    )


def _ends(values: tuple[float, ...]) -> dict[int, bool]:
    """The places where a code could lie, and whether it often does on a scale of this shape."""
    low, top = values[0], values[-1]
    ends = {}
    if top > 5 and low >= 0:
        after_a_gap = top == 9 and (8 not in values or not {6, 7} & set(values))
        ends[len(values) - 1] = top == 11 or (low > 0 and (top in (6, 8) or after_a_gap))
    if low == 0 and values[1] >= 1:
        ends[0] = top in (5, 7)
    return ends


def _counts(cells: Sequence[Cell], answers: Answers) -> Integers:
    """Items x labels, for the items that have two ratings or more."""
    row = {item: at for at, item in enumerate(dict.fromkeys(cell.item for cell in cells))}
    width = len(answers.scale.labels)
    flat = [row[cell.item] * width + answers.places[cell.label] for cell in cells]
    counts = np.bincount(flat, minlength=len(row) * width).reshape(len(row), width)
    return np.asarray(counts[counts.sum(axis=1) > 1])


def _log_odds_of_a_label(counts: Integers, end: int) -> tuple[float, float]:
    """How much likelier the ratings that share an item with the end are, if the end is a label.

    The first figure is for all of them, and the second for those that differ from it.
    """
    weighted = counts / (counts.sum(axis=1, keepdims=True) - 1)
    pairs = weighted.T @ counts - np.diag(weighted.sum(axis=0))
    if not pairs[end].any() or not np.delete(pairs, end, axis=0).any():
        return 0.0, 0.0
    places = np.arange(counts.shape[1])
    apart, others = np.abs(places[:, None] - places), places != end
    rest = pairs * np.outer(others, others)
    by_chance = np.outer(rest.sum(axis=0), rest.sum(axis=0)) / max(rest.sum(), 1)
    # How much more often than by chance two other labels meet, by how far apart they are.
    met, expected = (np.bincount(apart.ravel(), each.ravel()) + 1 for each in (rest, by_chance))
    attraction = _falling(met, expected)[apart[end]]

    def log_odds(among: np.ndarray) -> float:
        usual = np.average(attraction[among], weights=pairs.sum(axis=0)[among])
        return float(pairs[end, among] @ np.log(attraction[among] / usual))

    if pairs[end, others].any():
        return log_odds(places), log_odds(others)
    stands_apart = pairs[end, end] >= _MANY_UNDISPUTED and np.trace(rest) < 0.75 * rest.sum()
    return log_odds(places), -np.inf if stands_apart else 0.0


def _falling(met: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The ratios, smoothed so that none is above the one before it."""
    from scipy.optimize import isotonic_regression

    return np.asarray(isotonic_regression(met / expected, weights=expected, increasing=False).x)
