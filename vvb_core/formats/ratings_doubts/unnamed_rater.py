"""The layout of a table in which no column is titled as the rater's name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from vvb_core.errors import some_of
from vvb_core.formats.cells import as_number, label_key
from vvb_core.formats.ratings_doubts.clues import Clues, DoubtError, Titles
from vvb_core.formats.ratings_doubts.named_rater import (
    further_parts,
    named_items,
    no_such_columns,
    with_rater_column,
)
from vvb_core.formats.ratings_doubts.scale import could_be_labels, one_scale, rating_columns
from vvb_core.formats.ratings_doubts.sideways import Likeness
from vvb_core.formats.ratings_layout import Layout
from vvb_core.formats.ratings_names import (
    ITEM_NAMES,
    KEY,
    LABEL_NAMES,
    PLACE,
    ROW,
    has_word,
    is_named,
    look_like_items,
    look_like_labels,
    look_like_raters,
)

_OF_A_PERSON = ("email", "age", "gender", "sex", "nationality", "consent", "ip")
_MOST_GUESSED = 12
"""How many columns are tried in each role, where no title says which is which."""
_FEWEST_QUESTIONS = 3


def of_counts(clues: Clues) -> Layout:
    item = clues.item or _row_name(clues, clues.count)
    _require_a_row_each(clues, Layout(item=item, count=clues.count))
    return Layout(item=item, count=clues.count)


def with_raters_across(clues: Clues, raters: Titles) -> Layout:
    """The user has named each rater's column. A model's column need not be named twice."""
    raters = (*raters, *(title for title in clues.unclaimed() if title in clues.models))
    layout = Layout(item=clues.item or _row_name(clues, raters), rater=raters)
    if not clues.item:
        _require_a_row_each(clues, layout)
    return layout


def of_named_labels(clues: Clues) -> Layout:
    """The user has said where the labels are, and nothing names a rater."""
    columns = clues.columns
    items = [clues.item] if clues.item is not None else named_items(clues)
    repeated = [item for item in items if item and not columns.unique(*item)]
    if repeated:
        by_part = columns.part and columns.unique(*repeated[0], columns.part)
        lists = PLACE in columns.titles and all(columns.values(PLACE))
        return with_rater_column(
            clues, (columns.part or "",) if by_part else (PLACE,) if lists else ()
        )
    if clues.item == () or (clues.item is None and len(clues.label) > 1):
        return Layout(item=(), rater=(ROW,), label=clues.label)
    raise DoubtError(
        "no column names the rater, and no item has two rows. If each rater has a column, choose "
        "those as the rater columns (--rater-column), and choose no label column.",
        (each for each in _guesses(clues) if each.label == clues.label),
    )


def without_rater_column(clues: Clues) -> Layout:
    columns = clues.columns
    if clues.item == ():
        return with_rater_column(clues, (ROW,))
    _refuse_missing_header(clues)
    key = clues.item or _row_name(clues, ())
    titles = clues.open_titles(*key)
    if not _a_row_each(clues, key, titles):
        return _of_repeated_items(clues, key, titles)
    scale = one_scale(columns, titles)
    if len(scale) < 2 <= len(titles) and _look_like_counts(clues, titles):
        scale = titles
    if len({*scale, *clues.models}) < 2:
        everything = [Layout(item=key, rater=tuple(titles))] if len(titles) > 1 else []
        raise DoubtError(no_such_columns(clues, "the rater"), [*_guesses(clues), *everything])
    wide = Layout(item=key, rater=tuple(scale))
    if _look_like_counts(clues, scale):
        raise DoubtError(
            f"each of {some_of(scale, 12)} could be a count of the raters who gave that label, or "
            "one rater's labels.",
            [Layout(item=key, count=tuple(scale)), wide, *_as_survey(clues, key)[:1]],
        )
    _refuse_several_questions(key, scale)
    if not clues.item:
        _refuse_either_way_round(clues, key, titles)
    return _wide(clues, key, titles)


def _wide(clues: Clues, key: Titles, titles: list[str]) -> Layout:
    return rating_columns(clues, titles, lambda each: Layout(item=key, rater=each), "a rater")


def _row_name(clues: Clues, answers: Titles) -> Titles:
    """The columns titled as the item, else a first column that holds no ratings, else the row."""
    columns = clues.columns
    if named := named_items(clues):
        return max(named, key=lambda item: columns.distinct(*item))
    first = columns.titles[0]
    if first in answers or first in clues.models or not all(columns.values(first)):
        return (ROW,)
    if answers or first in columns.untitled:
        return (
            (first,) if columns.unique(first) or look_like_items(columns.values(first)) else (ROW,)
        )
    scale = one_scale(columns, [first, *clues.open_titles(first)])
    return (ROW,) if first in scale and len(scale) > 1 else (first,)


def _a_row_each(clues: Clues, key: Titles, answers: list[str] | Titles) -> bool:
    """Whether no item has two answers in one column, but for rows that were pasted twice."""
    columns = clues.columns
    if columns.unique(*key):
        return True
    copies = np.ones(len(columns), dtype=bool)
    # With a single column of answers, equal rows are raters who agree.
    if len(answers) > 1 and not columns.part:
        whole = np.column_stack([columns.codes(title) for title in columns.titles])
        copies[:] = False
        copies[np.unique(whole, axis=0, return_index=True)[1]] = True
    for title in answers:
        items = columns.codes(*key)[
            copies & np.array(columns.values(title), dtype=object).astype(bool)
        ]
        if len(np.unique(items)) < len(items):
            return False
    return True


def _require_a_row_each(clues: Clues, layout: Layout) -> None:
    if not _a_row_each(clues, layout.item, layout.answers):
        keys = [*_completed(clues, layout.item, layout.answers), (ROW,)]
        raise DoubtError(
            f"{' with '.join(layout.item)} cannot name the item: several rows share a value.",
            [replace(layout, item=key) for key in keys],
        )


def _completed(clues: Clues, key: Titles, answers: list[str] | Titles) -> list[Titles]:
    """The key with one more column, or two, such that each row has a name of its own."""
    columns = clues.columns
    others = [t for t in clues.unclaimed(*key, *answers) if all(columns.values(t))][:_MOST_GUESSED]
    others.sort(key=columns.distinct)
    for size in (1, 2):
        found = [
            (*key, *more) for more in permutations(others, size) if columns.unique(*key, *more)
        ]
        if found:
            return found[: 3 - size]
    return []


def _of_repeated_items(clues: Clues, key: Titles, titles: list[str]) -> Layout:
    """An item has a row for each rater, or a row for each thing that was rated under its name."""
    columns, part = clues.columns, clues.columns.part
    scale = one_scale(columns, titles)
    told = replace(clues, item=key)
    across = [Layout(item=whole, rater=tuple(scale)) for whole in _completed(clues, key, scale)]
    across = across if len(scale) > 1 else []
    if PLACE in columns.titles:
        rater = (PLACE,) if all(columns.values(PLACE)) else ()
        return with_rater_column(told, rater)
    if part and columns.unique(*key, part):
        if len(scale) < 2:
            return with_rater_column(told, (part,))
        pooled = [Layout(item=key, rater=(part,), label=tuple(scale))]
        singly = [Layout(item=key, rater=(part,), label=(title,)) for title in scale[:3]]
        ordered = across + pooled if look_like_raters(scale) else pooled + across
        raise DoubtError(
            f"{some_of(dict.fromkeys(columns.values(part)), 10)} have the same items, so each "
            f"{part.strip('()')} could be one rater's work, or be about different things.",
            [*ordered, *singly],
        )
    named = is_named(key[0], ITEM_NAMES) or bool(clues.item)
    if (
        named
        and len(titles) == 1
        and is_named(titles[0], LABEL_NAMES)
        and not further_parts(clues, key, ())
    ):
        return Layout(item=key, label=tuple(titles))
    guesses = [each for each in _guesses(clues) if not named or each.item[0] == key[0]]
    guesses = list(dict.fromkeys([*guesses[:3], *(each for each in guesses if not each.rater)]))[:4]
    likely_wide = look_like_raters(scale) or (len(scale) > 2 and not clues.named(LABEL_NAMES))
    raise DoubtError(
        no_such_columns(clues, "the rater"), across + guesses if likely_wide else guesses + across
    )


def _guesses(clues: Clues) -> Iterator[Layout]:
    """The long layouts that the data allow, the likeliest first."""
    columns = clues.columns
    titles = [title for title in columns.titles if any(columns.values(title))][:_MOST_GUESSED]
    repeating = [
        title for title in titles if all(columns.values(title)) and not columns.unique(title)
    ]

    def item_first(title: str) -> tuple[bool, bool, int]:
        values = columns.values(title)[:50]
        return not is_named(title, ITEM_NAMES), not look_like_items(values), titles.index(title)

    def labels(*claimed: str) -> list[str]:
        free = [t for t in reversed(titles) if t not in claimed and t in clues.open_titles()]
        free = [title for title in free if could_be_labels(columns, title)]
        return list(clues.label) or sorted(
            free, key=lambda t: (not columns.varies(t, claimed[:1]), not is_named(t, LABEL_NAMES))
        )

    items = sorted(repeating, key=item_first)
    for item in items[:2]:
        for rater in titles:
            fits = rater != item and all(columns.values(rater)) and columns.unique(item, rater)
            if (
                fits
                and not is_named(rater, (*LABEL_NAMES, *ITEM_NAMES))
                and (rater in repeating or len(columns) < 4)
            ):
                for label in labels(item, rater)[:2]:
                    yield Layout(item=(item,), rater=(rater,), label=(label,))
    for item in items[:1]:
        for label in labels(item)[:2]:
            parts = further_parts(replace(clues, label=(label,)), (item,), ())
            for whole in dict.fromkeys([(item, *parts), (item,)]):
                yield Layout(item=whole, label=(label,))


def _look_like_counts(clues: Clues, titles: list[str]) -> bool:
    columns = clues.columns
    keys = {key for title in titles for key in columns.labels(title)}
    named = look_like_raters(titles) or look_like_items(titles)
    if named or not all(key.isascii() and key.isdigit() for key in keys):
        return False
    rows = [[as_number(text) for text in columns.values(title)[:1000]] for title in titles]
    written = np.array(rows, dtype=np.float64)
    counts = np.nan_to_num(written)
    sums, spread = counts.sum(axis=0), counts.var(axis=1).sum()
    if counts.max() < 2:
        return False
    if look_like_labels(titles):
        return True
    if np.isnan(written).any():  # A gap is a count of 0, or an item that a rater did not see.
        return bool(len(sums) >= 5 and sums.var() == 0 and (counts > 0).sum(axis=0).var() > 0)
    numbered = all(as_number(title) is not None for title in titles)
    # Raters' columns rise and fall together. Counts go against each other.
    opposed = len(sums) >= 3 and spread > 0 and sums.var() <= 0.35 * spread
    return bool((opposed and sums.var() == 0) or (counts.min() == 0 and (numbered or opposed)))


def _refuse_missing_header(clues: Clues) -> None:
    columns = clues.columns
    titles = columns.titles[1:]
    known = {label_key(cell) for row in columns.table.rows[:200] for cell in row.cells[1:]}
    untold = not clues.item and not clues.named(ITEM_NAMES) and not columns.untitled
    # A frame that was given no titles numbers its columns from 0.
    counting = columns.titles == [str(number) for number in range(len(titles) + 1)]
    if titles and untold and not counting and all(label_key(title) in known for title in titles):
        raise DoubtError(
            f"the first row, {some_of(clues.columns.titles)}, looks like ratings. "
            "Add a header row above it, with a title for each column."
        )


def _refuse_several_questions(key: Titles, titles: list[str]) -> None:
    """`R1_fit, R2_fit, R1_quality, R2_quality` are two raters, not four."""
    for pattern in (r"(.+?)[ _.:-]+(.+)", r"(.+)[ _.:-]+(.+)"):
        halves = {title: found for title in titles if (found := re.fullmatch(pattern, title))}
        by_half: list[dict[str, list[str]]] = [defaultdict(list), defaultdict(list)]
        for title, found in halves.items():
            by_half[0][found[1]].append(title)
            by_half[1][found[2]].append(title)
        sets = [{half: own for half, own in each.items() if len(own) > 1} for each in by_half]
        crossed = set.intersection(*({t for own in each.values() for t in own} for each in sets))
        if min(map(len, sets)) > 1 and len(crossed) >= 4:
            # The half that names the rater is the one that differs within a question.
            numbered = all(half.isdigit() for half in sets[1])
            questions = sets[0] if numbered or look_like_raters(sets[1]) else sets[1]
            raise DoubtError(
                f"the columns seem to hold several questions for each rater: "
                f"{some_of(questions, 12)}. Read one question at a time.",
                [
                    *(Layout(item=key, rater=tuple(own)) for own in questions.values()),
                    Layout(item=key, rater=tuple(titles)),
                ],
            )


def _as_survey(clues: Clues, key: Titles) -> list[Layout]:
    if clues.item:
        return []
    return clues.attempts(lambda told: with_rater_column(told, key[:1]), [{"item": ()}])


def _refuse_either_way_round(clues: Clues, key: Titles, titles: list[str]) -> None:
    """Unless something shows that the rows are the items and the columns the raters."""
    columns = clues.columns
    names = columns.values(key[0])[:200] if key != (ROW,) else []
    scale = one_scale(columns, titles)
    weak = key[0] in columns.untitled or is_named(key[0], ("id", "uid", KEY))
    # A row with an address or an age beside its number is a person's.
    personal = any(
        has_word(title, _OF_A_PERSON) or look_like_raters(columns.values(title)[:50])
        for title in clues.unclaimed(*key, *scale)
    )
    rows_are_raters = look_like_items(scale) or look_like_raters(names)
    rows_are_raters |= weak and personal and not look_like_raters(scale)
    named = look_like_raters(scale) or look_like_items(names) or bool(clues.models)
    if not rows_are_raters and (named or (is_named(key[0], ITEM_NAMES) and not weak)):
        return
    likeness = Likeness.of(columns, scale)
    # Two columns beside an id are hardly a survey. More must show that each row is one thing.
    shown = likeness.rows_are_clearly_alike or len(scale) < _FEWEST_QUESTIONS
    if weak and shown and not rows_are_raters and len(columns) >= len(scale):
        return
    survey = _as_survey(clues, key)
    wide = clues.attempts(lambda told: _wide(told, key, titles), [{}])
    survey_first = rows_are_raters or likeness.of_columns >= likeness.of_rows
    first, second = (survey, wide) if survey_first else (wide, survey)
    raise DoubtError(
        f"nothing settles whether the columns {some_of(scale)} are raters or items.",
        [*first[:1], *second[:1], *first[1:], *second[1:]],
    )
