"""Finds the column that is worked out from the others, such as their mean or their majority."""

from collections.abc import Sequence

import numpy as np

from vvb_core.formats.cells import as_number
from vvb_core.stats.undefined import Integers

MOST_ROWS = 2_000
"""More rows would add time, and no evidence that is needed."""
_MOST_COLUMNS = 12
_CHANCE = 0.02
"""A column is doubted if a rater would fit the others so well less often than this."""


def worked_out(codes: Integers, labels: Sequence[str]) -> tuple[int, str] | None:
    """A column that is in every row the same thing of the others, too often for chance, and what.

    `codes` is rows x columns, of places among the labels, with -1 for no answer.
    """
    codes, columns = codes[:MOST_ROWS], codes.shape[1]
    if columns < 3:
        return None
    numbers = [as_number(label) for label in labels]
    values = None if None in numbers else np.array([*numbers, np.nan], dtype=np.float64)
    # In a large panel, only a column at either side or with no gap is likely to have been added.
    fullest = np.argsort(-(codes >= 0).sum(axis=0), kind="stable")[:_MOST_COLUMNS].tolist()
    for column in dict.fromkeys([columns - 1, 0, *fullest]):
        others = np.delete(codes, column, axis=1)
        rows = (codes[:, column] >= 0) & ((others >= 0).sum(axis=1) > 1)
        own, others = codes[rows, column], others[rows]
        if not ((others >= 0) & (others != others.max(axis=1, keepdims=True))).any():
            continue
        # Such a column is mostly added last, and to try them all gives chance more tries.
        least = _CHANCE if column == columns - 1 and columns <= _MOST_COLUMNS else _CHANCE / columns
        if values is not None and (how := _arithmetic(values[own], values[others], least)):
            return column, how
        if _chance_of_the_majority(own, others) < least:
            return column, "majority"
    return None


def _arithmetic(own: np.ndarray, others: np.ndarray, least: float) -> str | None:
    mean, given = np.nanmean(others, axis=1), ~np.isnan(others)
    is_off_scale = len(own) > 1 and not np.isin(own, others).all()
    is_graded = len(np.unique(others[given])) > 2
    for name, made, within in (
        ("mean", mean, 0.051),
        ("sum", np.nansum(others, axis=1), 0.051),
        ("median", np.nanmedian(others, axis=1), 0.051),
        ("rounded mean", mean, 0.5 if is_graded and not (own % 1).any() else 0),
    ):
        if not np.allclose(own, made, atol=within):
            continue
        # No rater gives 3.67. A value on the scale may be a rater's, so it takes more rows to show.
        if is_off_scale and (name == "sum" or (own % 1).any()):
            return name
        fitting = (np.abs(others - made[:, None]) <= within).sum(axis=1)
        if is_graded and _chance_of_fitting(fitting, given.sum(axis=1)) < least:
            return name
    return None


def _chance_of_fitting(fitting: Integers, given: Integers) -> float:
    """That one more rater fits in every row, where so many of the others do."""
    usual = max(fitting.sum() / given.sum(), 0.5)
    return float(np.prod((fitting + 2 * usual) / (given + 2)))


def _chance_of_the_majority(own: Integers, others: Integers) -> float:
    """That a rater sides with the others' majority wherever they have one. 1 if this does not."""
    given = (others >= 0).sum(axis=1)
    # Sorted with the gaps first, a majority covers the middle of the answers.
    middle = np.sort(others, axis=1)[np.arange(len(own)), others.shape[1] - 1 - given // 2]
    votes = (others == middle[:, None]).sum(axis=1)
    decided = 2 * votes > given
    if not decided.any() or (own != middle)[decided].any():
        return 1.0
    # Two of the others agree about as often as the square of this share.
    pairwise = (votes.sum() / given.sum()) ** 2
    return float(np.prod(((votes + 2 * pairwise) / (given + 2))[decided]))
