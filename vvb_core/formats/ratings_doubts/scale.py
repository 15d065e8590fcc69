"""Which of several columns hold ratings on one scale, and which only stand beside them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from vvb_core.errors import some_of
from vvb_core.formats.cells import as_number, as_yes_or_no, is_missing_code
from vvb_core.formats.ratings_columns import TableColumns
from vvb_core.formats.ratings_doubts.clues import Clues, DoubtError
from vvb_core.formats.ratings_layout import Layout
from vvb_core.formats.ratings_names import (
    BOOKKEEPING_WORDS,
    DERIVED_WORDS,
    LABEL_NAMES,
    PERSON_WORDS,
    ends_with_word,
    has_word,
    is_named,
    look_like_raters,
    outside_the_series,
)

_LONGEST_LABEL = 60
_MOST_CENTRES = 20
_CHANCE = 0.01
"""A column is doubted if a rater would match the others' majority so well less often than this."""


@dataclass(frozen=True, kw_only=True)
class _Values:
    labels: Counter[str]
    median: float | None
    """None unless most of the values are numbers."""
    width: float

    @classmethod
    def of(cls, labels: Counter[str]) -> "_Values":
        numbers = {
            number: count for key, count in labels.items() if (number := as_number(key)) is not None
        }
        is_numeric = 2 * sum(numbers.values()) > labels.total()
        ordinary = {n: count for n, count in numbers.items() if not is_missing_code(n)}
        if 2 * sum(ordinary.values()) < sum(numbers.values()):
            ordinary = numbers
        merged = Counter[str]()
        for key, count in labels.items():
            merged[key if (said := as_yes_or_no(key)) is None else str(said)] += count
        if not is_numeric:
            return cls(labels=merged, median=None, width=0)
        spread = np.repeat(list(ordinary), list(ordinary.values()))
        return cls(labels=merged, median=float(np.median(spread)), width=float(np.ptp(spread)))

    def mostly_among(self, known: Counter[str]) -> bool:
        shared = sum(count for key, count in self.labels.items() if key in known)
        return 2 * shared >= self.labels.total()

    def goes_with(self, other: "_Values") -> bool:
        if self.median is None or other.median is None:
            return self.mostly_among(other.labels) or other.mostly_among(self.labels)
        narrow, wide = sorted((self.width, other.width))
        return abs(self.median - other.median) <= max(4, narrow) and wide <= max(10, 4 * narrow)


def could_be_labels(columns: TableColumns, title: str) -> bool:
    """Not prose, not a different name in every row, and not the rows' numbers."""
    labels, rows = columns.labels(title), len(columns)
    if sum(len(key) * count for key, count in labels.items()) > _LONGEST_LABEL * labels.total():
        return False
    if rows < 4 or len(labels) < rows:
        return True
    numbers = [as_number(text) for text in columns.values(title)]
    first = numbers[0]
    return None not in numbers and numbers != [(first or 0) + step for step in range(rows)]


def one_scale(columns: TableColumns, titles: Sequence[str]) -> list[str]:
    """The largest set of these columns whose values go together."""
    for title in titles:
        columns.require_one(title)
    values = {
        title: _Values.of(columns.labels(title))
        for title in titles
        if could_be_labels(columns, title)
    }
    if len({key for each in values.values() for key in each.labels}) <= 2:
        return list(values)
    filled = [each for each in values.values() if each.labels]
    centres = filled[:: -max(1, len(filled) // _MOST_CENTRES)]
    best = max(
        ([each for each in filled if each.goes_with(centre)] for centre in centres),
        key=lambda found: (len(found), -sum(each.width for each in found)),
    )
    known = Counter({key: 1 for each in best for key in each.labels})
    chosen = set(map(id, best))
    return [
        title
        for title, each in values.items()
        if id(each) in chosen or (each.median is None and each.mostly_among(known))
    ]


def rating_columns(
    clues: Clues, titles: Sequence[str], layout: Callable[[tuple[str, ...]], Layout], role: str
) -> Layout:
    """The layout in which each column that holds ratings is a `role`: a rater or an item."""
    scale = one_scale(clues.columns, titles)
    on_scale = set(scale)
    others = [title for title in titles if title not in on_scale and not _is_about(title)]
    reasons = dict.fromkeys(others, "has values that the other columns lack")
    reasons |= _doubtful(clues, scale, role)
    reasons = {title: why for title, why in reasons.items() if title not in clues.models}
    doubted_or_not = tuple(t for t in titles if t in on_scale or t in reasons or t in clues.models)
    if not reasons:
        return layout(doubted_or_not)
    sure = tuple(title for title in doubted_or_not if title not in reasons)
    title, why = next(iter(reasons.items()))
    more = f", and nor may {some_of(list(reasons)[1:], 12)}" if len(reasons) > 1 else ""
    choices = (sure, tuple(scale), doubted_or_not)
    raise DoubtError(
        f"the column {title!r} {why}, so it may not be {role}{more}.",
        [layout(each) for each in choices if len(each) > 1],
    )


def _is_about(title: str) -> bool:
    """Whether the title is that of a fact about the rater, the item or the sitting."""
    return ends_with_word(title, BOOKKEEPING_WORDS) or has_word(title, PERSON_WORDS)


def _doubtful(clues: Clues, scale: list[str], role: str) -> dict[str, str]:
    """The columns whose values fit, but which may still be no ratings, each with the reason."""
    wording = {title: clues.export.wording.get(title, title) for title in scale}
    titled = [
        title
        for title, text in wording.items()
        if has_word(text, DERIVED_WORDS) or _is_about(text) or is_named(text, LABEL_NAMES)
    ]
    # A word that every column has, as in `ana_correct` and `bo_correct`, is the question.
    reasons = dict.fromkeys(titled if len(titled) < len(scale) else (), "is titled unlike ratings")
    if scale and role == "an item":
        reasons = dict.fromkeys(outside_the_series(wording), "is not in the series") | reasons
    people = [title for title in scale if title not in reasons and title not in clues.models]
    if how := _worked_out(clues.columns, people):
        reasons[people[-1]] = f"is always the {how} of the columns before it"
    return reasons


def _worked_out(columns: TableColumns, titles: list[str]) -> str | None:
    """What the last column is of the others, if that holds in every row and is no accident."""
    if len(titles) < 3:
        return None
    keys = sorted({key for title in titles for key in columns.labels(title)})
    numbers = [as_number(key) for key in keys]
    codes = np.column_stack([columns.places_among(title, keys) for title in titles])
    codes = codes[(codes >= 0).all(axis=1)]
    others, last = codes[:, :-1], codes[:, -1]
    contested = (others != others[:, :1]).any(axis=1)
    if not contested.any():
        return None
    if None not in numbers:
        values = np.array(numbers, dtype=np.float64)
        given, claimed = values[others], values[last]
        # A value that no rater gave is evidence. Without one, it takes more rows to show.
        enough = len(codes) > 1 if (~np.isin(claimed, given)).any() else contested.sum() > 3
        for name, made in (("mean", given.mean(axis=1)), ("sum", given.sum(axis=1))):
            if enough and np.allclose(claimed, made, atol=0.051):
                return name
        # A rater often gives the middle answer, but seldom in every row.
        middle_value = np.median(given, axis=1)
        if given.shape[1] > 2 and len(keys) > 2 and np.allclose(claimed, middle_value):
            as_a_rater = float((given == middle_value[:, None]).mean())
            if as_a_rater ** len(codes) < _CHANCE:
                return "median"
    decided = 2 * (others == last[:, None]).sum(axis=1) > others.shape[1]
    middle = np.sort(others, axis=1)[:, others.shape[1] // 2]
    has_majority = 2 * (others == middle[:, None]).sum(axis=1) > others.shape[1]
    if others.shape[1] < 3 or (has_majority & ~decided).any() or not (decided & contested).any():
        return None
    # How often one of the others agrees with the last is how often a rater would.
    usual = float((others[has_majority] == last[has_majority, None]).mean())
    misnamed = look_like_raters(titles[:-1]) and outside_the_series({t: t for t in titles})
    return "majority" if usual ** has_majority.sum() < _CHANCE or misnamed == titles[-1:] else None
