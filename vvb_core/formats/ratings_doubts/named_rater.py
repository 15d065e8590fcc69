"""The layout of a table in which one column names the rater, or in which nobody is named."""

from dataclasses import replace

from vvb_core.errors import some_of
from vvb_core.formats.ratings_doubts.clues import Clues, DoubtError, Titles
from vvb_core.formats.ratings_doubts.scale import could_be_labels, one_scale, rating_columns
from vvb_core.formats.ratings_layout import Layout
from vvb_core.formats.ratings_names import (
    ASSIGNED_COLUMN,
    BOOKKEEPING_WORDS,
    ITEM_NAMES,
    ITEM_PART_WORDS,
    KEY,
    LABEL_NAMES,
    PERSON_WORDS,
    PLACE,
    ends_with_word,
    has_word,
    is_named,
    look_like_items,
)

_MOST_SEARCHED = 40
"""How many columns are tried as part of an item's name."""
_NO_PART = ("date", "timestamp", "notes", "comment", "annotator_origin", ASSIGNED_COLUMN, PLACE)


def with_rater_column(clues: Clues, rater: Titles) -> Layout:
    clues = replace(clues, rater=rater)
    if clues.item is not None:
        return _with_item(clues)
    items = _items_of_export(clues) if clues.export.items else _items_of_table(clues, rater)
    if len(items) > 1:
        options = (" with ".join(item) or "each question" for item in items)
        raise DoubtError(
            f"an item could be named by {' or by '.join(options)}.",
            clues.attempts(_with_item, [{"item": item} for item in items]),
        )
    if not items:
        raise DoubtError(no_such_columns(clues, "the item"))
    (item,) = items
    if item and not clues.export.items and (parts := further_parts(clues, item, rater)):
        raise DoubtError(
            f"the rows of one {' with '.join(item)} differ in {' and '.join(parts)}, so they may "
            "be ratings of different things.",
            clues.attempts(_with_item, [{"item": (*item, *parts)}, {"item": item}]),
        )
    return _with_item(replace(clues, item=item))


def no_such_columns(clues: Clues, role: str) -> str:
    return (
        f"no column is known to give {role}. Expected the columns item, rater and label, or an "
        f"item column and one column for each rater. Found: {some_of(clues.columns.titles, 20)}. "
        "Rename them, or choose them (--item-column, --rater-column, --label-column)."
    )


def named_items(clues: Clues) -> list[Titles]:
    """Each column titled as an item, with the orientation where that is a column of its own."""
    orientation = clues.named(("orientation",))[:1]
    titles = clues.named((*ITEM_NAMES, KEY))
    return [
        (title,) if is_named(title, ("item",)) else (title, *orientation)
        for title in titles
        if any(clues.columns.values(title))
    ]


def _items_of_export(clues: Clues) -> list[Titles]:
    columns = clues.columns
    found: list[Titles] = []
    for item in clues.export.items:
        if not any(columns.same_partition(item, other) for other in found):
            found.append(item)
    # One HIT that asks every question is a survey.
    several = len(clues.label or clues.export.questions) > 1
    is_survey = several and clues.export.tool == "an MTurk export"
    return [() if is_survey and columns.distinct(*item) == 1 else item for item in found]


def _items_of_table(clues: Clues, rater: Titles) -> list[Titles]:
    columns = clues.columns
    named = named_items(clues)
    several_raters = not rater or columns.distinct(*rater) > 1
    # A row's id, or the id of one rater's sitting, is shared by no two raters.
    shared = [item for item in named if _is_shared(clues, item, rater) or not several_raters]
    if shared:
        return [max(shared, key=lambda item: columns.distinct(*item))]
    labelled = len(clues.label) == 1 or bool(not clues.label and clues.named(LABEL_NAMES))
    row_each = bool(rater) and columns.unique(*rater)
    unnamed: list[Titles] = [
        (title,)
        for title in clues.unclaimed(*clues.named(LABEL_NAMES))[:_MOST_SEARCHED]
        if all(columns.values(title)) and columns.distinct(title) > 1
        if not has_word(title, PERSON_WORDS) and not is_named(title, _NO_PART)
        if _is_shared(clues, (title,), rater) or not several_raters
    ]
    if not labelled and (row_each or len(clues.label) > 1 or not unnamed):
        return [()] if not named or row_each else named[:1]
    if not labelled:
        unnamed = [item for item in unnamed if item[0] not in _scale_of_several(clues)]
    fitting = [item for item in unnamed if columns.unique(*item, *rater)] or unnamed
    fitting.sort(
        key=lambda item: (
            not look_like_items(columns.values(item[0])[:50]),
            -columns.distinct(*item),
        )
    )
    return [*fitting[:3], *named[:1]] or ([] if labelled else [()])


def _scale_of_several(clues: Clues) -> list[str]:
    scale = one_scale(clues.columns, clues.open_titles())
    return scale if len(scale) > 1 else []


def _is_shared(clues: Clues, item: Titles, rater: Titles) -> bool:
    return clues.columns.varies(rater[0], item) if rater else not clues.columns.unique(*item)


def further_parts(clues: Clues, item: Titles, rater: Titles) -> Titles:
    """The other columns that seem to tell apart things that `item` gives one name."""
    columns = clues.columns
    labels = clues.label or clues.named(LABEL_NAMES) or _likely_labels(clues, item)
    varying = [
        title
        for title in clues.unclaimed(*item, *rater, *labels, *clues.reserved)[:_MOST_SEARCHED]
        if not is_named(title, _NO_PART) and all(columns.values(title))
        if columns.varies(title, item) and columns.shared(*item, title) >= 0.5
    ]
    parts: Titles = ()
    for title in sorted(varying, key=lambda title: not _is_titled_as_part(title)):
        whole = (*item, *parts)
        if not columns.varies(title, whole) or columns.shared(*whole, title) < 0.5:
            continue
        mends_repeats = bool(rater) and columns.varies(title, (*whole, *rater))
        splits_evenly = (
            columns.shared(*whole, title) >= 0.9
            and 2 * columns.distinct(*whole, title) >= 3 * columns.distinct(*whole)
            and (not has_word(title, PERSON_WORDS) or columns.varies(title, rater))
            and not ends_with_word(title, BOOKKEEPING_WORDS)
        )
        if mends_repeats or splits_evenly or _is_titled_as_part(title):
            parts = (*parts, title)
    return parts


def _is_titled_as_part(title: str) -> bool:
    words = title.removesuffix("_id").removesuffix("_name")
    return ends_with_word(words, ITEM_PART_WORDS) or is_named(title, ITEM_NAMES)


def _likely_labels(clues: Clues, item: Titles) -> list[str]:
    """Where no title says so, any column with few values that is not titled as something else."""
    titles = [t for t in clues.open_titles(*item) if could_be_labels(clues.columns, t)]
    return [title for title in titles if not _is_titled_as_part(title)] or titles[-1:]


def _with_item(clues: Clues) -> Layout:
    assert clues.item is not None
    assert clues.rater is not None
    layout = Layout(item=clues.item, rater=clues.rater, label=clues.label)
    if clues.label:
        return layout
    questions = [title for title in clues.export.questions if any(clues.columns.values(title))]
    questions = [title for title in questions if title not in clues.reserved]
    titles = questions or list(clues.export.questions[:1]) or clues.open_titles()
    if not titles:
        raise DoubtError(no_such_columns(clues, "the label"))
    if not clues.item:
        survey = rating_columns(clues, titles, lambda each: replace(layout, label=each), "an item")
        if not survey.label:
            raise DoubtError(no_such_columns(clues, "the label"))
        return survey
    labels = titles if clues.export.questions else _label_columns(clues, titles)
    if len(labels) == 1:
        return replace(layout, label=tuple(labels))
    together = one_scale(clues.columns, labels)
    pooled = [tuple(together)] if len(together) > 1 and not clues.named(LABEL_NAMES) else []
    raise DoubtError(
        f"several columns could hold the labels: {some_of(labels, 20)}. Choose one "
        "(--label-column), or several that share a scale.",
        [replace(layout, label=each) for each in (*((title,) for title in labels[:4]), *pooled)],
    )


def _label_columns(clues: Clues, titles: list[str]) -> list[str]:
    """The columns that may be the answer. One that raters never differ on may be the truth."""
    columns, item, rater = clues.columns, clues.item or (), clues.rater or ()
    named = [title for title in titles if is_named(title, LABEL_NAMES)]
    others = [
        title
        for title in titles
        if title not in named and could_be_labels(columns, title)
        if not ends_with_word(title, BOOKKEEPING_WORDS) and not has_word(title, PERSON_WORDS)
    ]
    disputed = [title for title in (*named, *others) if columns.varies(title, item)]
    if len(named) == 1 and named[0] in disputed and is_named(named[0], ("label",)):
        return named  # vvb's own word for it, and the raters differ on it.
    if named:
        by_rater = [t for t in disputed if rater and not columns.varies(t, rater)]
        others = [
            t for t in others if t in disputed and t not in by_rater and not _is_titled_as_part(t)
        ]
    found = sorted([*named, *others], key=lambda title: title not in disputed) or titles
    copies = [title for title in found[1:] if columns.values(title) == columns.values(found[0])]
    return [title for title in found if title not in copies]
