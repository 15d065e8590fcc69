"""Which of several columns hold ratings on one scale, and which only stand beside them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from vvb_core.errors import some_of
from vvb_core.formats.cells import as_number, as_yes_or_no, is_missing_code
from vvb_core.formats.ratings_columns import TableColumns
from vvb_core.formats.ratings_doubts.clues import Clues, DoubtError
from vvb_core.formats.ratings_doubts.worked_out import worked_out
from vvb_core.formats.ratings_layout import Layout
from vvb_core.formats.ratings_names import (
    BOOKKEEPING_WORDS,
    DERIVED_WORDS,
    LABEL_NAMES,
    PERSON_WORDS,
    ends_with_word,
    has_word,
    is_derived,
    is_model_name,
    is_named,
    outside_the_series,
)

_LONGEST_LABEL = 60
_MOST_CENTRES = 20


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
    used = {key for title in scale for key in clues.columns.labels(title)}
    others = [
        title
        for title in titles
        if title not in on_scale and not _is_about(title)
        if could_be_labels(clues.columns, title) or used & clues.columns.labels(title).keys()
    ]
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
        if has_word(text, DERIVED_WORDS)
        or is_derived(text)
        or _is_about(text)
        or is_named(text, LABEL_NAMES)
    ]
    # A word that every column has, as in `ana_correct` and `bo_correct`, is the question.
    reasons = dict.fromkeys(titled if len(titled) < len(scale) else (), "is titled unlike ratings")
    are_items = role == "an item"
    # A column with a model's name is asked about later, when it can be offered as a model.
    models = clues.models | {title for title in scale if not are_items and is_model_name(title)}
    if series := {title: text for title, text in wording.items() if title not in models}:
        apart = outside_the_series(series, fewest=3 if are_items else 2)
        reasons = dict.fromkeys(apart, "is not in the series") | reasons
    people = [title for title in series if title not in reasons]
    keys = sorted({key for title in people for key in clues.columns.labels(title)})
    codes = [clues.columns.places_among(title, keys) for title in people]
    if codes and (found := worked_out(np.column_stack(codes), keys)):
        column, how = found
        # An item that is rated in the middle is the others' median for every rater.
        if not are_items or (how in ("mean", "sum") and column in (0, len(people) - 1)):
            reasons[people[column]] = f"is always the {how} of the others"
    return reasons
