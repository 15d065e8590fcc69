"""Label Studio's exports: JSON with a record for each task, or flat with a row for each answer."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from vvb_core.formats.json_files import check_shape
from vvb_core.formats.ratings_exports.export import (
    ORIGIN_COLUMN,
    Export,
    Records,
    cell_text,
    one_label,
    table_of,
)
from vvb_core.formats.tables import Row, Table

_TOOL = "a Label Studio export"
_OWN_COLUMNS = (
    "id",
    "annotator",
    "annotation_id",
    "created_at",
    "updated_at",
    "lead_time",
    "agreement",
)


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


def from_records(name: str, unit: str, records: Records) -> Export | None:
    if not any(_is_task(record) for _, record in records):
        return None
    tasks = [(line, check_shape(each, _Task, f"{name}, {unit} {line}")) for line, each in records]
    work = [(line, task, each) for line, task in tasks for each in _work_on(task)]
    questions = list({question: None for _, _, (_, answers) in work for question in answers})

    def data(task: _Task) -> dict[str, str]:
        """Under other titles where they clash, so that a task's data never passes for an answer."""
        clashing = {*questions, "id", "annotator"}
        return {
            f"data.{key}" if key in clashing else key: cell_text(value)
            for key, value in task.data.items()
        }

    rows = (
        (line, {"id": str(task.id)} | data(task) | who | answers)
        for line, task, (who, answers) in work
    )
    table = table_of(name, unit, rows)
    skips = ("skipped task" for _, task in tasks for each in task.annotations if each.was_cancelled)
    return Export(
        table=table,
        tool=_TOOL,
        items=[_item(table)] if work else (),
        rater="annotator",
        questions=questions,
        left_out=Counter(skips),
    )


def from_table(table: Table) -> Export | None:
    """CSV, TSV and JSON-MIN do not say which columns are the task's data and which the answers."""
    header = table.header
    if not {"id", "annotator", "annotation_id"} <= set(header):
        return None
    task, annotation = header.index("id"), header.index("annotation_id")
    rows = [
        Row(line=line, cells=[_flat_cell(cell) for cell in cells])
        for line, cells in table.rows
        if cells[annotation]  # A task that nobody has done has none.
    ]
    tasks = len({row.cells[task] for row in rows})
    varies = {
        title: len({(row.cells[task], row.cells[place]) for row in rows}) > tasks
        for place, title in enumerate(header)
        if title not in _OWN_COLUMNS
    }
    table = replace(table, rows=rows)
    return Export(
        table=table,
        tool=_TOOL,
        items=[_item(table)],
        rater="annotator",
        questions=[title for title in varies if varies[title]] or list(varies),
    )


def _is_task(record: dict[str, Any]) -> bool:
    annotations = record.get("annotations")
    if isinstance(annotations, list):
        return any(isinstance(each, dict) and "result" in each for each in annotations)
    return "annotations" in record and "data" in record


def _item(table: Table) -> tuple[str]:
    """A task is known by its data's own id, if that tells tasks apart."""
    task, own = table.header.index("id"), table.find("item", "item_id", "sample_id")
    if own is not None:
        pairs = {(row.cells[own], row.cells[task]) for row in table.rows}
        if len(pairs) == len({name for name, _ in pairs if name}) == len({at for _, at in pairs}):
            return (table.header[own],)
    return ("id",)


def _work_on(task: _Task) -> Iterator[tuple[dict[str, str], dict[str, str]]]:
    """Who gave each annotation or prediction, and its answers."""
    for annotation in task.annotations:
        who = annotation.completed_by
        rater = cell_text(who.get("email") or who.get("id") if isinstance(who, dict) else who)
        answers = {} if annotation.was_cancelled else _answers(annotation)
        yield {"annotator": rater, ORIGIN_COLUMN: "human"}, answers
    for prediction in task.predictions:
        if isinstance(prediction, _Annotation):
            model = prediction.model_version or "prediction"
            yield {"annotator": model, ORIGIN_COLUMN: "model"}, _answers(prediction)


def _answers(annotation: _Annotation) -> dict[str, str]:
    chosen: dict[str, list[Any]] = {}
    for result in annotation.result or ():
        if labels := _labels([result.value]):
            chosen.setdefault(result.from_name, []).extend(labels)
    return {question: one_label(labels) for question, labels in chosen.items()}


def _labels(values: Iterable[Any]) -> list[Any]:
    labels = []
    for value in values:
        if isinstance(value, dict):
            choices = value.get("choices")
            labels += choices if isinstance(choices, list) else []
            labels += [value[key] for key in ("rating", "number") if key in value]
    return labels


def _flat_cell(cell: str) -> str:
    """The flat exports keep a rating as `[{"rating": 4}]`."""
    if cell.startswith(("[{", '{"')):
        with suppress(ValueError, RecursionError):
            value = json.loads(cell)
            return one_label(_labels(value if isinstance(value, list) else [value])) or cell
    return cell
