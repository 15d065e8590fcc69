"""Works out a table's layout where it has only one, and otherwise refuses with proposals.

Titles may show that there is a doubt, and order the proposals. They never choose between two
layouts that the data allow. What the user has said is not doubted.
"""

from vvb_core.errors import InputError
from vvb_core.formats.ratings_columns import TableColumns
from vvb_core.formats.ratings_doubts.clues import Clues, DoubtError
from vvb_core.formats.ratings_doubts.named_rater import with_rater_column
from vvb_core.formats.ratings_doubts.scale import one_scale
from vvb_core.formats.ratings_doubts.unnamed_rater import (
    of_counts,
    of_named_labels,
    with_raters_across,
    without_rater_column,
)
from vvb_core.formats.ratings_exports.export import Export
from vvb_core.formats.ratings_layout import Layout
from vvb_core.formats.ratings_names import ITEM_NAMES, LABEL_NAMES, RATER_NAMES
from vvb_core.formats.ratings_options import ReadingOptions
from vvb_core.formats.reading import Reading, UnclearReadingError

_MOST_PROPOSALS = 6


def settle_layout(export: Export, columns: TableColumns, options: ReadingOptions) -> Layout:
    clues = Clues.of(export, columns, options)
    try:
        return _layout(clues)
    except DoubtError as doubt:
        given = {flag for flag, _ in options.as_flags()}
        proposals = [
            Reading(
                layout=layout.name,
                fields=layout.fields,
                options=[(flag, title) for flag, title in layout.flags if flag not in given],
            )
            for layout in list(dict.fromkeys(doubt.layouts))[:_MOST_PROPOSALS]
        ]
        proposals = [each for each in proposals if each.options]
        raise UnclearReadingError(f"{export.table.name}: {doubt.problem}", proposals) from None


def _layout(clues: Clues) -> Layout:
    if clues.count:
        if clues.rater or clues.label:
            raise InputError("A table of counts has no --rater-column and no --label-column.")
        return of_counts(clues)
    if clues.rater is not None and len(clues.rater) > 1:
        if clues.label:
            raise InputError(
                "With a --rater-column for each rater, those columns hold the labels. "
                "Give one rater column, or no --label-column."
            )
        return with_raters_across(clues, clues.rater)
    raters = [clues.rater] if clues.rater is not None else _rater_columns(clues)
    if len(raters) > 1:
        raise DoubtError(
            f"several columns could name the rater: {', '.join(title for (title,) in raters)}.",
            clues.attempts(_layout, [{"rater": rater} for rater in raters]),
        )
    if raters:
        return with_rater_column(clues, raters[0])
    return of_named_labels(clues) if clues.label else without_rater_column(clues)


def _rater_columns(clues: Clues) -> list[tuple[str, ...]]:
    """The columns titled as a rater's name, but one of any that tell raters apart alike."""
    if clues.export.rater:
        return [(clues.export.rater,)]
    columns = clues.columns
    found: list[tuple[str, ...]] = []
    for title in clues.named(RATER_NAMES):
        twin = any(columns.same_partition((title,), other) for other in found)
        if any(columns.values(title)) and not twin and not _holds_ratings(clues, title):
            found.append((title,))
    # Whoever checked the work may have a column too. The rater is likelier to differ on an item.
    item = clues.item or tuple(clues.named(ITEM_NAMES)[:1])
    return sorted(found, key=lambda rater: -columns.distinct(*item, *rater))


def _holds_ratings(clues: Clues, title: str) -> bool:
    """In `item, ana, bo, judge`, the last is one more rater's labels."""
    row_each = any(map(clues.columns.unique, clues.item or clues.named(ITEM_NAMES)))
    if not row_each or clues.label or clues.named(LABEL_NAMES) or clues.columns.unique(title):
        return False
    scale = one_scale(clues.columns, clues.open_titles())
    return title in scale and len(scale) > 1
