"""The rows of a table of ratings, made ready to read: some left out, and lists unpacked."""

from collections import Counter
from dataclasses import replace
from itertools import zip_longest

from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import list_in, name_key
from vvb_core.formats.ratings_columns import TableColumns
from vvb_core.formats.ratings_exports.export import Export, cell_text
from vvb_core.formats.ratings_names import (
    HEADER_NAMES,
    LABEL_NAMES,
    NONE,
    PLACE,
    RATER_NAMES,
    ends_with_word,
    has_word,
    is_named,
    words_of,
)
from vvb_core.formats.ratings_options import ReadingOptions
from vvb_core.formats.reading import Reading, UnclearReadingError
from vvb_core.formats.tables import Row, too_many_rows
from vvb_core.limits import MAX_TABLE_ROWS
from vvb_core.wording import counted

_DISOWNED = (
    *("rejected", "declined", "returned", "timed-out", "timed out", "discarded", "draft", "spam"),
    *("excluded", "invalid", "abgelehnt", "rejeté", "refusé", "rechazado", "rejeitado"),
    *("rifiutato", "отклонено", "拒绝", "已拒绝", "驳回", "无效", "却下", "거부"),
)
_STATUS_WORDS = ("status", "state", "statut", "estado", "stato", "статус", "状态", "状態", "상태")
_CHECK_WORDS = ("attention", "attn", "qc", "screener")
_FLAGS_OF_DISOWNED = ("rejected", "is_rejected", "excluded", "exclude", "was_cancelled", "is_spam")
_FLAGS_OF_ACCEPTED = ("valid", "is_valid", "approved", "is_approved", "accepted", "is_accepted")
_TRUE, _FALSE, _FAILED = ("true", "yes", "1", "x"), ("false", "no", "0"), ("fail", "failed")
_PLURAL_RATERS = tuple(f"{name}s" for name in RATER_NAMES)


def without_unwanted_rows(export: Export, options: ReadingOptions) -> Export:
    table, columns = export.table, TableColumns(export.table)
    if not options.leave_out and not export.tool:
        _refuse_disowned_rows(columns, options)
    unwanted: set[int] = set()
    remarks = list(export.remarks)
    for rule in (rule for rule in options.leave_out if rule != NONE):
        name, equals, value = rule.partition("=")
        if not equals:
            raise InputError(f"Write --leave-out as COLUMN=VALUE, not as {rule!r:.60}.")
        values = columns.values(title := columns.title(name.strip()))
        matching = {text for text in set(values) if name_key(text) == name_key(value)}
        if not matching:
            raise InputError(
                f"No row of {table.name} has {value!r:.60} in {title}. Give --leave-out one of its "
                f"values: {some_of(dict.fromkeys(values), 10)}."
            )
        found = {at for at, text in enumerate(values) if text in matching}
        remarks.append(f"{counted(len(found), 'row')} with {value} in {title} left out")
        unwanted |= found
    rows = (
        [row for at, row in enumerate(table.rows) if at not in unwanted] if unwanted else table.rows
    )
    return replace(export, table=replace(table, rows=rows), remarks=remarks)


def _refuse_disowned_rows(columns: TableColumns, options: ReadingOptions) -> None:
    """Work that a column marks as rejected is neither counted nor dropped unasked."""
    for title in columns.titles:
        if not (marks := _marks_of_disowned(columns, title)):
            continue
        found = {name_key(text): text for text in set(columns.values(title))}
        rules = [f"{title}={found[mark]}" for mark in marks if mark in found]
        if rules and title not in (*options.label_column, *options.count_column):
            raise UnclearReadingError(
                f"{columns.table.name} has rows with {' or '.join(rules)}, which may be work that "
                "should not count.",
                [
                    Reading(layout="the other rows", options=[("--leave-out", r) for r in rules]),
                    Reading(layout="all its rows", options=[("--leave-out", NONE)]),
                ],
            )


def _marks_of_disowned(columns: TableColumns, title: str) -> tuple[str, ...]:
    if is_named(title, _FLAGS_OF_DISOWNED):
        return _TRUE
    if has_word(title, _CHECK_WORDS) and len(columns.labels(title)) == 2:
        return _TRUE if has_word(title, _FAILED) else (*_FALSE, *_FAILED)
    if ends_with_word(title, _STATUS_WORDS):
        return _DISOWNED
    # With no labels elsewhere, a column such as `valid` may be the question that was asked.
    if is_named(title, (*HEADER_NAMES, *LABEL_NAMES)) or not any(
        is_named(t, LABEL_NAMES) for t in columns.titles
    ):
        return ()
    return _FALSE if is_named(title, _FLAGS_OF_ACCEPTED) else _DISOWNED


def with_lists_unpacked(export: Export, options: ReadingOptions) -> Export:
    """A row for each entry, where an item's one row holds a list of its ratings.

    The column `(place)` gives each entry's place, if every list is as long.
    """
    table, columns = export.table, TableColumns(export.table)
    if export.tool or any(is_named(title, RATER_NAMES) for title in columns.titles):
        return export
    lists = [title for title in columns.titles if _holds_lists(columns.values(title))]
    raters = [title for title in lists if is_named(title, _PLURAL_RATERS)]
    answers = [title for title in lists if title in options.label_column] or [
        title
        for title in lists
        if any(word.removesuffix("s") in LABEL_NAMES for word in words_of(title))
    ]
    if not answers and len(lists) - len(raters) == 1 and len(columns.titles) - len(raters) <= 2:
        answers = [title for title in lists if title not in raters]
    named_apart = set(options.rater_column) - {*raters, PLACE, NONE}
    row_each = any(columns.unique(title) for title in columns.titles if title not in lists)
    if not answers or named_apart or not (row_each or lists == columns.titles):
        return export
    places = [columns.titles.index(title) for title in (*answers, *raters)]
    entries = [[list_in(row.cells[at]) or [] for at in places] for row in table.rows]
    lengths = Counter(max(map(len, each)) for each in entries)
    if sum(length * rows for length, rows in lengths.items()) > MAX_TABLE_ROWS:
        raise too_many_rows(table.name)
    rows = []
    for number, (row, each) in enumerate(zip(table.rows, entries, strict=True), start=1):
        if raters and len({len(own) for own in each if own}) > 1:
            raise InputError(
                f"{table.where(row)}: the lists in {some_of([*answers, *raters])} differ in "
                "length. Give each rater one entry in each."
            )
        for place, values in enumerate(zip_longest(*each), start=1):
            cells = row.cells.copy()
            for at, value in zip(places, values, strict=True):
                cells[at] = cell_text(value)
            name = [f"row {number}"] if lists == columns.titles else []
            rows.append(Row(line=row.line, cells=[*name, str(place) * (len(lengths) == 1), *cells]))
    # With one entry to a row, `scores` is a score and `raters` a rater.
    singular = {title: title[:-1] for title in raters}
    header = [
        *(["item"] if lists == columns.titles else []),
        PLACE,
        *(singular.get(t, t) for t in table.header),
    ]
    return replace(export, table=replace(table, header=header, rows=rows), questions=answers)


def _holds_lists(values: list[str]) -> bool:
    return any(values) and all(list_in(text) is not None for text in values[:200] if text)
