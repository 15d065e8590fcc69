"""The exports of Label Studio and Potato, and plain JSON records, as one row for each rater's work.

Each question that the tool asked becomes a column that holds the chosen label.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from vvb_core.formats.json_files import check_shape
from vvb_core.formats.tables import Row, Table

ORIGIN_COLUMN = "annotator_origin"
"""Potato's name for whether a rater is `human`; Label Studio's predictions get it too."""

_LABEL_STUDIO_OWN = ("annotation_id", "created_at", "updated_at", "lead_time", "agreement")
_POTATO_COLUMN = re.compile(r"(.+?):::(.+)|([^.]+)\.(.+)")
_POTATO_UNCHOSEN = ("", "false", "0")
_POTATO_TYPED_IN = ("slider", "select-one", "number", "text_box")

Record = dict[str, str]


@dataclass(frozen=True)
class Export:
    table: Table
    questions: list[str] | None = None
    """The columns that may hold labels, where the tool tells."""


class _Result(msgspec.Struct):
    from_name: str = ""
    value: dict[str, Any] = {}


class _Annotation(msgspec.Struct):
    result: list[_Result] | None = None
    completed_by: int | str | dict[str, Any] | None = None
    model_version: str | None = None
    was_cancelled: bool = False


class _Task(msgspec.Struct):
    id: int | str
    data: dict[str, Any] = {}
    annotations: list[_Annotation] = []
    predictions: list[_Annotation | int] = []
    """Only their ids, unless the export was asked to include them."""


def from_records(name: str, unit: str, records: list[tuple[int, dict[str, Any]]]) -> Export:
    questions: dict[str, None] = {}
    rows: list[tuple[int, Record]] = []
    for number, record in records:
        if "annotations" in record:
            task = check_shape(record, _Task, f"{name}, {unit} {number}")
            answered = list(_label_studio_task(task))
        elif isinstance(answers := record.get("labels", record.get("label_annotations")), dict):
            answered = [_potato_record(record, answers)]
        else:
            answered = [({key: _text(value) for key, value in record.items()}, {})]
        for about, labels in answered:
            questions |= dict.fromkeys(labels)
            rows.append((number, about | labels))
    header = list({key: None for _, row in rows for key in row})
    cells = [Row(number, [row.get(key, "") for key in header]) for number, row in rows]
    table = Table(name, header, cells, unit)
    return Export(table, list(questions)) if questions else from_table(table)


def from_table(table: Table) -> Export:
    if {"id", "annotator", "annotation_id"} <= set(table.header):
        return _label_studio_table(table)
    if "instance_id" in table.header and any(map(_POTATO_COLUMN.fullmatch, table.header)):
        return _potato_table(table)
    return Export(table)


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return json.dumps(value, ensure_ascii=False)


def _one_label(chosen: list[Any]) -> str:
    """Several stay a JSON list, which is refused if that question is the one asked for."""
    return _text(chosen[0]) if len(chosen) == 1 else _text(chosen or None)


def _label_studio_task(task: _Task) -> Iterator[tuple[Record, Record]]:
    about = {key: _text(value) for key, value in task.data.items()} | {"id": str(task.id)}
    for annotation in task.annotations:
        who = annotation.completed_by
        rater = _text(who.get("email") or who.get("id") if isinstance(who, dict) else who)
        answers = {} if annotation.was_cancelled else _label_studio_answers(annotation)
        yield about | {"annotator": rater, ORIGIN_COLUMN: "human"}, answers
    for prediction in task.predictions:
        if isinstance(prediction, _Annotation):
            model = {"annotator": prediction.model_version or "prediction", ORIGIN_COLUMN: "model"}
            yield about | model, _label_studio_answers(prediction)


def _label_studio_answers(annotation: _Annotation) -> Record:
    chosen: dict[str, list[Any]] = {}
    for result in annotation.result or ():
        if labels := _label_studio_labels([result.value]):
            chosen.setdefault(result.from_name, []).extend(labels)
    return {question: _one_label(labels) for question, labels in chosen.items()}


def _label_studio_labels(values: Iterable[Any]) -> list[Any]:
    labels = []
    for value in values:
        if isinstance(value, dict):
            choices = value.get("choices")
            labels += choices if isinstance(choices, list) else []
            labels += [value[key] for key in ("rating", "number") if key in value]
    return labels


def _label_studio_cell(cell: str) -> str:
    """Its CSV and JSON-MIN keep a rating as `[{"rating": 4}]`."""
    if cell.startswith(("[{", '{"')):
        with suppress(ValueError, RecursionError):
            value = json.loads(cell)
            labels = _label_studio_labels(value if isinstance(value, list) else [value])
            return _one_label(labels) or cell
    return cell


def _label_studio_table(table: Table) -> Export:
    """These exports do not say which columns are the task's data and which the answers."""
    task, rater = table.header.index("id"), table.header.index("annotator")
    rows = [
        Row(line, [_label_studio_cell(cell) for cell in cells])
        for line, cells in table.rows
        if cells[table.header.index("annotation_id")]  # A task that nobody has done has none.
    ]
    tasks = len({row.cells[task] for row in rows})
    others = {
        title: len({(row.cells[task], row.cells[place]) for row in rows}) > tasks
        for place, title in enumerate(table.header)
        if place not in (task, rater) and title not in _LABEL_STUDIO_OWN
    }
    varying = [title for title, varies in others.items() if varies]
    return Export(Table(table.name, table.header, rows, table.unit), varying or list(others))


def _potato_record(record: dict[str, Any], answers: dict[str, Any]) -> tuple[Record, Record]:
    origin = record.get(ORIGIN_COLUMN)
    about = {
        "instance_id": _text(record.get("instance_id", record.get("id"))),
        "user_id": _text(record.get("user_id")),
        ORIGIN_COLUMN: _text(origin.get("kind") if isinstance(origin, dict) else origin),
    }
    return about, {question: _potato_label(options) for question, options in answers.items()}


def _potato_label(options: object) -> str:
    """Potato keeps an entry for each option. Its name is the answer, unless one was typed in."""
    if not isinstance(options, dict):
        return _text(options)
    if isinstance(options.get("labels"), dict):
        return _potato_label(options["labels"])
    chosen = []
    for name, value in options.items():
        text = _text(value)
        if name in _POTATO_TYPED_IN:
            chosen += [text] if text else []
        elif name != "free_response" and (text == name or text.lower() not in _POTATO_UNCHOSEN):
            chosen.append(re.sub(r"^scale_(?=\d+$)", "", name))
    return _one_label(chosen)


def _potato_table(table: Table) -> Export:
    options: dict[str, dict[str, int]] = {}
    plain: dict[str, int] = {}
    for place, title in enumerate(table.header):
        if match := _POTATO_COLUMN.fullmatch(title):
            question, option = match[1] or match[3], match[2] or match[4]
            if not option.startswith("_"):  # Spans and other records, not options.
                options.setdefault(question, {})[option] = place
        else:
            plain[title] = place
    # Where Potato found several stored answers, it adds a plain column with the final one.
    final = {question: plain.pop(question) for question in options if question in plain}

    def label(cells: list[str], question: str) -> str:
        stored = {option: cells[place] for option, place in options[question].items()}
        settled = cells[final[question]] if question in final else ""
        return settled if settled in stored else _potato_label(stored)

    rows = [
        Row(line, [*(cells[at] for at in plain.values()), *(label(cells, q) for q in options)])
        for line, cells in table.rows
    ]
    return Export(Table(table.name, [*plain, *options], rows, table.unit), list(options))
