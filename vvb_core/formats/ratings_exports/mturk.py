"""The batch results of Amazon Mechanical Turk: a row for each assignment."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from vvb_core.formats.cells import column_key
from vvb_core.formats.ratings_exports.export import (
    Export,
    cell_text,
    named_cells,
    one_label,
    table_of,
    without,
)
from vvb_core.formats.tables import Table

_ALL_ANSWERS = "Answer.taskAnswers"
_OWN_TITLES = {
    column_key(title): title
    for title in ("HITId", "WorkerId", "AssignmentStatus", "Reject", "Input.", "Answer.")
}


def from_table(table: Table) -> Export | None:
    table = replace(table, header=list(map(_as_mturk_spells, table.header)))
    header = table.header
    has_answers = any(title.startswith("Answer.") for title in header)
    if "WorkerId" not in header or not (has_answers or "AssignmentStatus" in header):
        return None
    table, left_out = without(table, _rejection)
    if _ALL_ANSWERS in header:
        rows = ((line, _unpacked(row)) for line, row in named_cells(table))
        table = table_of(table.name, table.unit, rows)
    table = _with_radio_groups_joined(table)
    # A batch that was published again asks about the same inputs under new HIT ids.
    inputs = tuple(title for title in header if title.startswith("Input."))
    return Export(
        table=table,
        tool="an MTurk export",
        items=[each for each in (("HITId",) if "HITId" in header else (), inputs) if each],
        rater="WorkerId",
        questions=[title for title in table.header if title.startswith("Answer.")],
        left_out=left_out,
    )


def _as_mturk_spells(title: str) -> str:
    """A spreadsheet or a script may have changed the case or the spacing of the titles."""
    kind, dot, rest = title.partition(".")
    return _OWN_TITLES.get(column_key(kind + dot), kind + dot) + rest


def _rejection(row: dict[str, str]) -> str | None:
    """`Reject` holds the requester's reason, in a file that has not been uploaded again yet."""
    rejected = row.get("AssignmentStatus", "").lower() == "rejected" or row.get("Reject")
    return "rejected assignment" if rejected else None


def _unpacked(row: dict[str, str]) -> dict[str, str]:
    """A crowd form keeps every answer in one cell, as `[{"match": {"yes": true, "no": false}}]`."""
    with suppress(ValueError, RecursionError, LookupError, AttributeError, TypeError):
        answers = {}
        for question, answer in json.loads(row[_ALL_ANSWERS])[0].items():
            parts = answer.items() if isinstance(answer, dict) else [("", answer)]
            for option, value in parts:
                answers[f"Answer.{question}.{option}".rstrip(".")] = cell_text(value)
        return {title: cell for title, cell in row.items() if title != _ALL_ANSWERS} | answers
    return row


def _with_radio_groups_joined(table: Table) -> Table:
    """`Answer.match.yes` and `Answer.match.no`, each true or false, become `Answer.match`."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for place, title in enumerate(table.header):
        question, _, option = title.rpartition(".")
        ticks = {row.cells[place].lower() for row in table.rows}
        if question.startswith("Answer.") and ticks <= {"true", "false", ""}:
            groups[question][title] = option
    groups = {question: options for question, options in groups.items() if len(options) > 1}

    def joined(row: dict[str, str]) -> dict[str, str]:
        for question, options in groups.items():
            ticked = [name for title, name in options.items() if row.pop(title).lower() == "true"]
            row[question] = one_label(ticked)
        return row

    rows = ((line, joined(row)) for line, row in named_cells(table))
    return table_of(table.name, table.unit, rows) if groups and table.rows else table
