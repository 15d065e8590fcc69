"""Ratings made elsewhere: long or wide tables, and the exports of Label Studio and Potato."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import NO_ANSWER, as_yes_or_no, label_key, name_key
from vvb_core.formats.json_files import read_json_lines
from vvb_core.formats.ratings_labels import Scale, declared_scale, scale_of
from vvb_core.formats.ratings_layout import (
    ASSIGNED_COLUMN,
    GROUP_NAMES,
    ITEM_NAMES,
    LABEL_NAMES,
    RATER_NAMES,
    Cell,
    Columns,
    rating_cells,
)
from vvb_core.formats.ratings_tools import ORIGIN_COLUMN, Export, from_records, from_table
from vvb_core.formats.tables import Table, read_table
from vvb_core.formats.text import Notify, opening_text
from vvb_core.limits import MAX_COINCIDENCES, MAX_LABELS, MAX_RATED_ITEMS
from vvb_core.wording import counted

_JSON_START = re.compile(r'\[\s*[{\]]|\{\s*["}]')
_SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)")
_SEVERAL_CHOICES = ('["', '{"', "[{")


@dataclass(frozen=True)
class RatingsFile:
    name: str
    scale: Scale
    ratings: dict[tuple[str, str], int]
    """By item and rater, the label's place on the scale."""
    models: list[str]
    """The raters that the file itself marks as machines."""
    blanks: int
    """Answers that were left empty or skipped."""
    clusters: dict[str, str] | None
    groups: dict[str, dict[str, str]]
    """For each of the dimension, orientation, system and condition columns, each item's value."""
    assigned: dict[str, int] | None
    simulated: bool

    @property
    def raters(self) -> list[str]:
        return sorted({rater for _, rater in self.ratings})


def read_export(path: Path, notify: Notify, expected: Iterable[str] = ()) -> Export:
    """The file as a table, whichever tool wrote it."""
    start = opening_text(path, 4096)
    if not _JSON_START.match(start) and path.suffix.lower() not in (".json", ".jsonl"):
        names = (*ITEM_NAMES, *RATER_NAMES, *LABEL_NAMES, *expected)
        return from_table(read_table(path, notify, names))
    lines = read_json_lines(path, dict[str, Any], notify)
    numbered = [(int(origin.rpartition(" ")[2]), record) for origin, record in lines]
    return from_records(path.name, "record" if start.startswith("[") else "line", numbered)


def read_ratings(
    path: Path, notify: Notify, *, columns: Columns | None = None, labels: Sequence[str] = ()
) -> RatingsFile:
    """`labels` declares the scale, lowest first, with any label that nobody used."""
    columns = columns or Columns()
    export = read_export(path, notify, columns.named)
    table = export.table
    cells = list(rating_cells(export, columns, notify)) if table.rows else []
    cells = _one_spelling_of_raters(cells, table.name, notify)
    scale, places = _scale_and_places(table, cells, labels, notify)
    given = [cell for cell in cells if cell.label in places]
    ratings = _without_repeats(table, given, places, notify)
    _check_size(table.name, len({item for item, _ in ratings}), scale)

    cluster = table.require(columns.cluster) if columns.cluster else table.find("cluster")
    groups = {name: table.find(name) for name in GROUP_NAMES}
    origin, simulated = table.find(ORIGIN_COLUMN), table.find("simulated")
    machines = {
        cell.rater
        for cell in given
        if origin is not None and cell.row.cells[origin].lower() not in ("", "human")
    }
    return RatingsFile(
        name=table.name,
        scale=scale,
        ratings=ratings,
        models=sorted(machines),
        blanks=len({(cell.item, cell.rater) for cell in cells}) - len(ratings),
        clusters=None if cluster is None else _of_each_item(table, given, cluster),
        groups=_groups(table, given, groups, notify),
        assigned=_assigned(table, given),
        simulated=simulated is not None
        and any(map(as_yes_or_no, {row.cells[simulated] for row in table.rows})),
    )


def _one_spelling_of_raters(cells: list[Cell], name: str, notify: Notify) -> list[Cell]:
    uses = Counter(cell.rater for cell in cells)
    usual: dict[str, str] = {}
    for rater in sorted(uses, key=lambda rater: (-uses[rater], rater)):
        if usual.setdefault(name_key(rater), rater) != rater:
            notify(f"{name}: {rater!r} and {usual[name_key(rater)]!r} were taken as one rater.")
    if len(usual) == len(uses):
        return cells
    return [cell._replace(rater=usual[name_key(cell.rater)]) for cell in cells]


def _scale_and_places(
    table: Table, cells: list[Cell], declared: Sequence[str], notify: Notify
) -> tuple[Scale, dict[str, int]]:
    """The scale, and the place on it of every spelling that is an answer."""
    examples = {cell.label: cell for cell in reversed(cells)}
    no_answer = NO_ANSWER - {label_key(label) for label in declared}
    answers = [text for text in examples if label_key(text) not in no_answer]
    if not answers:
        raise InputError(f"{table.name} holds no ratings. Check that it is the right file.")
    if marks := sorted(examples.keys() - {"", *answers}):
        notify(
            f"{table.name}: {some_of(map(repr, marks))} was read as no answer. "
            "If it is a label, list all the labels (--labels)."
        )
    scale = declared_scale(declared) if declared else scale_of(answers)
    if not declared and not scale.values and any(scale_of([text]).values for text in answers):
        notify(f"{table.name} mixes numbers and text as labels: {some_of(scale.labels, 10)}.")
    places = {label_key(label): place for place, label in enumerate(scale.labels)}
    for text in answers:
        where = table.where(examples[text].row)
        if text.startswith(_SEVERAL_CHOICES):
            raise InputError(
                f"{where}: {text:.80} is not one label. Agreement needs a question with a single "
                "choice; choose another label column (--label-column)."
            )
        if _SPREADSHEET_ERROR.fullmatch(text):
            raise InputError(
                f"{where}: {text} is a spreadsheet's error. Correct or empty the cell."
            )
        if label_key(text) not in places:
            raise InputError(
                f"{where}: {text!r:.80} is not among the labels {', '.join(scale.labels)}. "
                "Correct it, or add it to them."
            )
    return scale, {text: places[label_key(text)] for text in answers}


def _without_repeats(
    table: Table, cells: list[Cell], places: dict[str, int], notify: Notify
) -> dict[tuple[str, str], int]:
    first: dict[tuple[str, str], Cell] = {}
    for cell in cells:
        earlier = first.setdefault((cell.item, cell.rater), cell)
        if places[earlier.label] != places[cell.label]:
            raise InputError(
                f"{table.where(cell.row)}: {cell.rater} gives item {cell.item} the label "
                f"{cell.label!r}, but {earlier.label!r} on {table.unit} {earlier.row.line}. Keep "
                "one, or choose the columns that together name an item (--item-column)."
            )
    if repeats := len(cells) - len(first):
        notify(f"{table.name}: {counted(repeats, 'repeated rating')} counted once.")
    return {key: places[cell.label] for key, cell in first.items()}


def _check_size(name: str, items: int, scale: Scale) -> None:
    labels = len(scale.labels)
    if items > MAX_RATED_ITEMS:
        raise InputError(
            f"{name} has {items:,} items; the limit is {MAX_RATED_ITEMS:,}. Split it, or sample it."
        )
    if labels > MAX_LABELS or items * labels**2 > MAX_COINCIDENCES:
        most = min(MAX_LABELS, int((MAX_COINCIDENCES / items) ** 0.5))
        raise InputError(
            f"{name} has {labels:,} different labels ({some_of(scale.labels)}); the limit for "
            f"{counted(items, 'item')} is {most}. Check the label column, or bin its values."
        )


def _of_each_item(table: Table, cells: list[Cell], column: int) -> dict[str, str]:
    title = table.header[column]
    values: dict[str, str] = {}
    for row, item, _, _ in cells:
        if (value := row.cells[column]) and values.setdefault(item, value) != value:
            raise InputError(
                f"{table.where(row)}: item {item} has the {title} {value!r}, but "
                f"{values[item]!r} earlier. Give each item one {title}."
            )
    for row, item, _, _ in cells:
        if item not in values:
            raise InputError(f"{table.where(row)}: item {item} has no {title}. Fill it in.")
    return values


def _groups(
    table: Table, cells: list[Cell], columns: dict[str, int | None], notify: Notify
) -> dict[str, dict[str, str]]:
    groups = {}
    for name, column in columns.items():
        try:
            if column is not None:
                groups[name] = _of_each_item(table, cells, column)
        except InputError as error:
            notify(f"{error} There is no breakdown by {name}.")
    return groups


def _assigned(table: Table, cells: list[Cell]) -> dict[str, int] | None:
    column = table.find(ASSIGNED_COLUMN)
    if column is None:
        return None
    for row in table.rows:
        if not re.fullmatch(r"\d{0,6}", label_key(row.cells[column]), re.ASCII):
            raise InputError(f"{table.where(row)}: {ASSIGNED_COLUMN} must be a whole number.")
    return {item: int(label_key(n)) for item, n in _of_each_item(table, cells, column).items()}
