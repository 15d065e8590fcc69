"""The limits on rated items and labels, and a quick pass that holds large files to them.

The pass takes the layout from each file's start and keeps only the distinct items and answers. It
may count too few, and then the whole reading finds the rest. It must never count too many.
"""

import csv
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, islice
from operator import attrgetter, itemgetter, not_
from pathlib import Path
from typing import Any

import msgspec

from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import column_key, label_key, name_key
from vvb_core.formats.json_files import check_table_size
from vvb_core.formats.ratings_answers import distinct_labels, no_answer_keys
from vvb_core.formats.ratings_columns import TableColumns
from vvb_core.formats.ratings_doubts import settle_layout
from vvb_core.formats.ratings_exports import FROM_RECORDS, recognised
from vvb_core.formats.ratings_exports.export import cell_text, table_of
from vvb_core.formats.ratings_json import is_json, record_batches
from vvb_core.formats.ratings_layout import Layout
from vvb_core.formats.ratings_names import HEADER_NAMES, ITEM_NAMES, ROW, is_named
from vvb_core.formats.ratings_options import ReadingOptions
from vvb_core.formats.ratings_rows import with_lists_unpacked
from vvb_core.formats.ratings_sources import Part, joined
from vvb_core.formats.tables import Table, table_start
from vvb_core.formats.text import read_bytes
from vvb_core.formats.workbooks import is_workbook
from vvb_core.limits import MAX_COINCIDENCES, MAX_LABELS, MAX_RATED_ITEMS
from vvb_core.wording import counted

_LARGE_BYTES = 1_000_000
"""Less than this is read whole in a moment."""
_STARTING_CELLS = 30_000
_ROWS_A_BATCH = 300
"""So few that the garbage collector stays idle."""
_MOST_ANSWERS = 10 * MAX_LABELS


def check_items(name: str, items: int, layout: Layout) -> None:
    if items > MAX_RATED_ITEMS:
        raise InputError(
            f"{name} has more than the limit of {MAX_RATED_ITEMS:,} items (item: "
            f"{layout.fields['item']}). Check the item column, or split or sample the table."
        )


def check_labels(name: str, items: int, labels: Collection[str]) -> None:
    if len(labels) > (most := _most_labels(items)):
        raise InputError(
            f"{name} has at least {len(labels):,} different labels ({some_of(labels)}); the limit "
            f"for {counted(items, 'item')} is {most}. Check the label column, or bin its values."
        )


def _most_labels(items: int) -> int:
    return min(MAX_LABELS, int((MAX_COINCIDENCES / items) ** 0.5))


_Columns = dict[str, list[str]]


@dataclass(frozen=True, kw_only=True)
class _File:
    start: Table
    batches: Callable[[Sequence[int]], Iterator[list[list[str]]]]
    """Gives the columns at these places, for all the rows, a batch at a time."""

    def columns(self, titles: Sequence[str]) -> Iterator[_Columns]:
        """Batch by batch, the cells under those of the titles that the file has."""
        own = {column_key(title): at for at, title in enumerate(TableColumns(self.start).titles)}
        places = {title: own[key] for title in titles if (key := column_key(title)) in own}
        rows = 0
        for batch in self.batches(list(places.values())) if places else ():
            found = dict(zip(places, batch, strict=True))
            if ROW in titles:
                found[ROW] = list(map(str, range(rows, rows := rows + len(batch[0]))))
            yield found


def _csv_batches(rows: Iterator[list[str]], places: Sequence[int]) -> Iterator[list[list[str]]]:
    width = max(places) + 1
    with suppress(csv.Error):  # The whole reading names the line.
        while batch := list(islice(rows, _ROWS_A_BATCH)):
            try:
                yield [list(map(itemgetter(at), batch)) for at in places]
            except IndexError:
                padded = [row + [""] * (width - len(row)) for row in batch]
                yield [list(map(itemgetter(at), padded)) for at in places]


def _json_batches(path: Path, keys: list[str], places: Sequence[int]) -> Iterator[list[list[str]]]:
    names = {f"at{at}": keys[at] for at in places}
    shape = msgspec.defstruct("Row", [(name, Any, None) for name in names], rename=names, gc=False)
    for records in record_batches(path, shape):
        yield [_texts(list(map(attrgetter(f"at{at}"), records))) for at in places]


def _texts(values: list[Any]) -> list[str]:
    kinds = set(map(type, values))
    return values if kinds == {str} else list(map(repr if kinds == {int} else cell_text, values))


def check_large_files(
    paths: Sequence[Path], expected: Sequence[str], options: ReadingOptions
) -> None:
    """Refuses plain tables with too many items or labels before they are held in memory."""
    openings = (read_bytes(path, first=_LARGE_BYTES) for path in paths)
    sizes = [0 if is_workbook(opening) else len(opening) for opening in openings]
    if sum(sizes) < _LARGE_BYTES or not all(sizes):
        return
    files = [file for path in paths if (file := _opened(path, expected, len(paths)))]
    if len(files) == len(paths) and (layout := _layout_of_starts(files, options)):
        tally = _Tally(" + ".join(path.name for path in paths), layout, options)
        for file in files:
            for columns in file.columns(tally.titles):
                tally.add(columns)
        tally.check()


def _opened(path: Path, expected: Sequence[str], files: int) -> _File | None:
    """None for JSON whose records are not the rows of a plain table."""
    if not is_json(path):
        start, rows = table_start(path, (*HEADER_NAMES, *expected), _STARTING_CELLS // files)
        return _File(start=start, batches=partial(_csv_batches, rows))
    check_table_size(path)
    first = next(filter(None, record_batches(path, dict[str, Any])), [])
    records = list(enumerate(first, start=1))
    if not first or any(isinstance(v, list | dict) for each in first for v in each.values()):
        return None
    if any(export_of(path.name, "record", records) for export_of in FROM_RECORDS):
        return None
    cells = ((at, {key: cell_text(v) for key, v in each.items()}) for at, each in records)
    start = table_of(path.name, "record", cells)
    return _File(start=start, batches=partial(_json_batches, path, start.header))


def _layout_of_starts(files: list[_File], options: ReadingOptions) -> Layout | None:
    """None where the whole files could well be read another way."""
    with suppress(InputError):
        starts = enumerate(recognised(file.start) for file in files)
        export = joined([Part(file=str(number), content=start) for number, start in starts])
        # A tool's export and a table of lists are reshaped before they are read.
        if export.tool or with_lists_unpacked(export, options).table is not export.table:
            return None
        columns = TableColumns(export.table)
        layout = settle_layout(export, columns, options)
        # Until a second rater appears, a row's id cannot be told from an item's.
        one_rater = len(layout.rater) == 1 and columns.unique(*layout.item)
        rivals = [title for title in columns.titles if is_named(title, ITEM_NAMES)]
        if options.item_column or not one_rater or len(rivals) < 2:
            return replace(layout, item=tuple(t for t in layout.item if t != columns.part))
    return None


class _Tally:
    """The distinct items and answers so far."""

    def __init__(self, name: str, layout: Layout, options: ReadingOptions) -> None:
        self._name, self._layout, self._options = name, layout, options
        rules = (rule.partition("=") for rule in options.leave_out)
        self._left_out = [(title, name_key(value)) for title, equals, value in rules if equals]
        self.titles = [*layout.item, *layout.answers, *(title for title, _ in self._left_out)]
        # Each of several label columns makes items of its own.
        questions: list[tuple[str, ...]] = [(title,) for title in layout.label]
        self._items = {each: set[str]() for each in questions or [layout.answers]}
        self._no_answer = no_answer_keys(options)
        self._answers: set[str] = set()
        self._blanks: set[str] = set()

    def add(self, columns: _Columns) -> None:
        if not (wanted := self._wanted_rows(columns)):
            return
        parts = [map(str.strip, wanted[title]) for title in self._layout.item if title in wanted]
        names = list(parts[0] if len(parts) == 1 else map("/".join, zip(*parts, strict=True)))
        for question, items in self._items.items():
            answers = [wanted[title] for title in question if title in wanted]
            texts = set().union(*answers)
            for text in texts - self._answers - self._blanks:
                # A header that is repeated further down is no answer either.
                is_blank = label_key(text) in self._no_answer or is_named(text, question)
                (self._blanks if is_blank else self._answers).add(text)
            if answers and texts.isdisjoint(self._blanks):
                items.update(names)
            else:
                blank = map(self._blanks.issuperset, zip(*answers, strict=True))
                items.update(compress(names, map(not_, blank)))
        check_items(self._name, self._count(), self._layout)
        if len(self._answers) > _MOST_ANSWERS:
            self.check()
            self._answers.clear()

    def check(self) -> None:
        try:
            labels = self._layout.count or distinct_labels(self._answers, self._options)
        except InputError:  # The whole reading names the line of a cell that is no label.
            return
        check_labels(self._name, max(self._count(), len(self._items)), labels)

    def _count(self) -> int:
        return sum(map(len, self._items.values()))

    def _wanted_rows(self, columns: _Columns) -> _Columns:
        for title, value in self._left_out:
            if title not in columns:
                return {}
            unwanted = {text for text in set(columns[title]) if name_key(text) == value}
            kept = [text not in unwanted for text in columns[title]]
            columns = {each: list(compress(cells, kept)) for each, cells in columns.items()}
        return columns
