"""Ratings made elsewhere, read into one shape, with the reading that gave it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import as_number, as_yes_or_no, label_key, name_key
from vvb_core.formats.ratings_answers import Answers, read_answers
from vvb_core.formats.ratings_clusters import Clusters, by_names, by_separator
from vvb_core.formats.ratings_columns import TableColumns
from vvb_core.formats.ratings_doubts import settle_layout
from vvb_core.formats.ratings_doubts.end_codes import refuse_code_at_an_end
from vvb_core.formats.ratings_doubts.not_people import (
    refuse_models_among_people,
    refuse_rows_that_are_nobodys,
)
from vvb_core.formats.ratings_exports import vvb
from vvb_core.formats.ratings_exports.export import ORIGIN_COLUMN, Export
from vvb_core.formats.ratings_labels import Scale
from vvb_core.formats.ratings_layout import Cell, Layout, rating_cells
from vvb_core.formats.ratings_limits import check_items, check_labels, check_large_files
from vvb_core.formats.ratings_names import ASSIGNED_COLUMN, BREAKDOWN_NAMES, NONE
from vvb_core.formats.ratings_options import ReadingOptions
from vvb_core.formats.ratings_rows import with_lists_unpacked, without_unwanted_rows
from vvb_core.formats.ratings_sources import Part, is_frame, joined, paths_in, read_parts
from vvb_core.formats.reading import Reading
from vvb_core.formats.tables import Table
from vvb_core.wording import counted

GROUP_COLUMN = "rater_group"


@dataclass(frozen=True, kw_only=True)
class RatingsFile:
    name: str
    reading: Reading
    scale: Scale
    ratings: dict[tuple[str, str], int]
    """By item and rater, the label's place on the scale."""
    anonymous: bool
    """Whether the raters are only numbers, which mean nothing from one item to the next."""
    models: list[str]
    """The raters that are machines, in the order in which to compare them."""
    blanks: int
    """Answers that were left empty or skipped."""
    clusters: Clusters
    breakdowns: dict[str, dict[str, str]]
    """For each of the dimension, orientation, system and condition columns, each item's value."""
    rater_groups: dict[str, str]
    assigned: dict[str, int] | None
    weights: dict[str, float] | None
    simulated: bool

    @property
    def raters(self) -> list[str]:
        return sorted({rater for _, rater in self.ratings})


def read_ratings(source: object, options: ReadingOptions) -> RatingsFile:
    """`source` is a path, several paths or a pandas frame."""
    named = (*options.item_column, *options.rater_column, *options.label_column)
    if not is_frame(source):
        check_large_files(paths_in(source), named, options)
    return ratings_in(read_parts(source, named), options)


def prepared(parts: Sequence[Part], options: ReadingOptions) -> Export:
    """The one table whose columns the options name."""
    export = without_unwanted_rows(joined(parts, options.sheet), options)
    return with_lists_unpacked(export, options)


def ratings_in(parts: Sequence[Part], options: ReadingOptions) -> RatingsFile:
    export = prepared(parts, options)
    table, columns = export.table, TableColumns(export.table)
    _require_ratings(table, len(table.rows))
    layout = settle_layout(export, columns, options)
    check_items(table.name, columns.distinct(*layout.item), layout)
    cells = list(rating_cells(columns, layout))
    answers = _answers(table, cells, options)
    remarks = [*export.remarks, *answers.remarks]
    remarks += [f"{counted(count, what)} left out" for what, count in export.left_out.items()]
    if layout.rater:
        cells = _with_one_spelling_of_raters(cells, remarks)
    given = [cell for cell in cells if cell.label in answers.places]
    _require_ratings(table, len(given))
    if not layout.rater:
        given = _seated(given, answers)
    ratings = _without_repeats(table, given, answers.places, remarks)
    items = len({item for item, _ in ratings})
    check_items(table.name, items, layout)
    check_labels(table.name, items, answers.scale.labels)
    asked_models = [name for name in options.models if name != NONE]
    models = _models(export, given, asked_models, named=bool(layout.rater))
    if layout.rater and export.tool != vvb.TOOL:
        raters = dict.fromkeys(rater for _, rater in ratings)
        people = [rater for rater in raters if rater not in models]
        refuse_models_among_people(table.name, people, options)
        refuse_rows_that_are_nobodys(
            table.name,
            ratings,
            labels=answers.scale.labels,
            people=people,
            layout=layout,
            options=options,
        )
    if not options.labels:
        refuse_code_at_an_end(given, answers, lambda cell: table.where(cell.row))
    clusters = _clusters(columns, layout, given, options)
    breakdowns = _breakdowns(table, given, remarks)
    groups = _rater_groups(columns, layout, given, models, options.group_column)
    simulated = table.find("simulated")
    asked = len({(cell.item, cell.rater) for cell in cells}) if layout.rater else len(cells)
    layout_flags = {flag for flag, _ in layout.flags}
    return RatingsFile(
        name=table.name,
        reading=Reading(
            layout=export.tool or layout.name,
            fields=layout.fields,
            options=layout.flags + [o for o in options.as_flags() if o[0] not in layout_flags],
            counts=_counts(ratings, models, named=bool(layout.rater)),
            remarks=[_scale_in_words(answers.scale), *remarks],
        ),
        scale=answers.scale,
        ratings=ratings,
        anonymous=not layout.rater,
        models=models,
        blanks=asked - len(ratings),
        clusters=clusters,
        breakdowns=breakdowns,
        rater_groups=groups,
        assigned=_assigned(table, given),
        weights=_weights(table, given) if table.find(ASSIGNED_COLUMN) is not None else None,
        simulated=simulated is not None
        and any(map(as_yes_or_no, {row.cells[simulated] for row in table.rows})),
    )


def _require_ratings(table: Table, count: int) -> None:
    if not count:
        raise InputError(f"{table.name} holds no ratings. Check that it is the right file.")


def _answers(table: Table, cells: list[Cell], options: ReadingOptions) -> Answers:
    def where(text: str) -> str:
        return table.where(next(cell.row for cell in cells if cell.label == text))

    return read_answers(Counter(cell.label for cell in cells), where, options)


def _with_one_spelling_of_raters(cells: list[Cell], remarks: list[str]) -> list[Cell]:
    uses = Counter(cell.rater for cell in cells)
    usual: dict[str, str] = {}
    for rater in sorted(uses, key=lambda rater: (-uses[rater], rater)):
        if usual.setdefault(name_key(rater), rater) != rater:
            remarks.append(f"{rater!r} and {usual[name_key(rater)]!r} read as one rater")
    if len(usual) == len(uses):
        return cells
    return [cell._replace(rater=usual[name_key(cell.rater)]) for cell in cells]


def _seated(cells: list[Cell], answers: Answers) -> list[Cell]:
    """Numbers each item's ratings from 1, by label, so that the rows' order changes nothing."""
    seats = Counter[str]()
    seated = []
    for cell in sorted(cells, key=lambda cell: answers.places[cell.label]):
        seats[cell.item] += 1
        seated.append(cell._replace(rater=str(seats[cell.item])))
    return seated


def _without_repeats(
    table: Table, cells: list[Cell], places: dict[str, int], remarks: list[str]
) -> dict[tuple[str, str], int]:
    first: dict[tuple[str, str], Cell] = {}
    for cell in cells:
        earlier = first.setdefault((cell.item, cell.rater), cell)
        if places[earlier.label] != places[cell.label]:
            raise InputError(
                f"{table.where(cell.row)}: {cell.rater} gives item {cell.item} the label "
                f"{cell.label!r}, but {earlier.label!r} in {table.where(earlier.row)}. Keep "
                "one, or choose the columns that together name an item (--item-column)."
            )
    if repeats := len(cells) - len(first):
        remarks.append(f"{counted(repeats, 'repeated rating')} counted once")
    return {key: places[cell.label] for key, cell in first.items()}


def _models(export: Export, cells: list[Cell], asked: Sequence[str], *, named: bool) -> list[str]:
    """Those asked for, in that order, then any more that the file marks as machines."""
    table = export.table
    if asked and not named:
        raise InputError(f"{table.name} is read with no raters' names, so --models names nobody.")
    raters = {name_key(rater): rater for rater in sorted({cell.rater for cell in cells})}
    if unknown := [name for name in asked if name_key(name) not in raters]:
        raise InputError(
            f"{table.name} has no ratings by {some_of(unknown)}. "
            f"Choose the models among its raters: {some_of(raters.values(), 20)}."
        )
    marked: set[str] = set()
    if named and (origin := table.find(ORIGIN_COLUMN)) is not None:
        marked = {c.rater for c in cells if c.row.cells[origin].lower() not in ("", "human")}
    keys = map(name_key, [*asked, *export.models, *sorted(marked)])
    models = list(dict.fromkeys(raters[key] for key in keys if key in raters))
    if len(models) == len(raters):
        raise InputError(f"Every rater in {table.name} is a model. At least one must be a person.")
    return models


def _clusters(
    columns: TableColumns, layout: Layout, cells: list[Cell], options: ReadingOptions
) -> Clusters:
    table = columns.table
    if options.cluster_separator is not None:
        if options.cluster_column:
            raise InputError("Give either --cluster-column or --cluster-separator, not both.")
        items = {cell.item: cell.item for cell in cells}
        return by_separator(items, options.cluster_separator, table.name)
    column = (
        table.require(options.cluster_column) if options.cluster_column else table.find("cluster")
    )
    if column is not None:
        of_item = _of_each_item(table, cells, column)
        return Clusters(of_item=of_item, description=f"the column {table.header[column]}")
    return by_names(columns, layout, {cell.item: cell.row for cell in cells})


def _of_each_item(table: Table, cells: list[Cell], column: int) -> dict[str, str]:
    title = table.header[column]
    values: dict[str, str] = {}
    for cell in cells:
        if (value := cell.row.cells[column]) and values.setdefault(cell.item, value) != value:
            raise InputError(
                f"{table.where(cell.row)}: item {cell.item} has the {title} {value!r}, but "
                f"{values[cell.item]!r} earlier. Give each item one {title}."
            )
    for cell in cells:
        if cell.item not in values:
            raise InputError(
                f"{table.where(cell.row)}: item {cell.item} has no {title}. Fill it in."
            )
    return values


def _breakdowns(table: Table, cells: list[Cell], remarks: list[str]) -> dict[str, dict[str, str]]:
    found = {}
    for name in BREAKDOWN_NAMES:
        try:
            if (column := table.find(name)) is not None:
                found[name] = _of_each_item(table, cells, column)
        except InputError:
            remarks.append(f"no breakdown by {name}, because not every item has exactly one")
    return found


def _rater_groups(
    columns: TableColumns, layout: Layout, cells: list[Cell], models: list[str], name: str | None
) -> dict[str, str]:
    table = columns.table
    column = table.require(name) if name else table.find(GROUP_COLUMN)
    if column is None:
        return {}
    title = table.header[column]
    if len(layout.rater) != 1:
        raise InputError(
            f"{title} can give a rater's group only where each row is one named rater's. Rearrange "
            f"{table.name} so that a column names the rater, or leave out --group-column."
        )
    said: dict[str, dict[str, Cell]] = defaultdict(dict)
    for cell in cells:
        if cell.row.cells[column] and cell.rater not in models:
            said[cell.rater].setdefault(cell.row.cells[column], cell)
    spelled: dict[str, str] = {}
    for text in sorted({text for own in said.values() for text in own}):
        spelled.setdefault(name_key(text), text)
    for rater, own in said.items():
        first, *others = own
        if other := next((text for text in others if name_key(text) != name_key(first)), None):
            raise InputError(
                f"{table.where(own[other].row)}: {rater} has the {title} {other!r}, but {first!r} "
                f"earlier. Give each rater one {title}."
            )
    return {rater: spelled[name_key(next(iter(own)))] for rater, own in said.items()}


def _assigned(table: Table, cells: list[Cell]) -> dict[str, int] | None:
    column = table.find(ASSIGNED_COLUMN)
    if column is None:
        return None
    for row in table.rows:
        if not re.fullmatch(r"\d{0,6}", label_key(row.cells[column]), re.ASCII):
            raise InputError(f"{table.where(row)}: {ASSIGNED_COLUMN} must be a whole number.")
    return {item: int(label_key(n)) for item, n in _of_each_item(table, cells, column).items()}


def _weights(table: Table, cells: list[Cell]) -> dict[str, float] | None:
    """How many items each stands for, in the ratings of a study that did not ask all alike."""
    column = table.find("weight")
    if column is None:
        return None
    for cell in cells:
        if (as_number(cell.row.cells[column]) or 0) <= 0:
            raise InputError(f"{table.where(cell.row)}: weight must be a number above 0.")
    return {
        item: as_number(text) or 0 for item, text in _of_each_item(table, cells, column).items()
    }


def _counts(ratings: Mapping[tuple[str, str], int], models: list[str], *, named: bool) -> list[str]:
    by_rater = Counter(rater for _, rater in ratings)
    by_models = sum(by_rater[model] for model in models)
    people = len(by_rater) - len(models)
    return [
        counted(len({item for item, _ in ratings}), "item"),
        counted(people, "rater") if named else f"up to {counted(people, 'rater')} each",
        counted(len(ratings) - by_models, "rating"),
        *([f"and {by_models:,} more by {counted(len(models), 'model')}"] if models else []),
    ]


def _scale_in_words(scale: Scale) -> str:
    labels = list(scale.labels)
    shown = labels if len(labels) <= 12 else [*labels[:5], "...", *labels[-2:]]
    if scale.ordered or len(labels) == 2:
        return f"labels {' < '.join(shown)}"
    return f"labels {', '.join(shown)}" + ", in no order" * (len(labels) > 2)
