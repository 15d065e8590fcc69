"""An Argilla dataset: a record for each item, with lists of responses and of who gave them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from vvb_core.errors import InputError
from vvb_core.formats.cells import list_in
from vvb_core.formats.ratings_exports.export import (
    ORIGIN_COLUMN,
    Export,
    Records,
    cell_text,
    named_cells,
    table_of,
)
from vvb_core.formats.tables import Table

_USERS = ".responses.users"
_Response = tuple[str, dict[str, Any]]
"""A question, and the `user_id`, `value` and `status` of one response to it."""
_Record = tuple[int, dict[str, str], list[_Response]]


def from_table(table: Table) -> Export | None:
    """The flat form, as on the Hugging Face Hub: `QUESTION.responses` beside `...users`."""
    questions = [title.removesuffix(_USERS) for title in table.header if title.endswith(_USERS)]
    if not questions:
        return None
    prefixes = tuple(f"{question}." for question in questions)
    records = (
        (
            line,
            {title: cell for title, cell in row.items() if not title.startswith(prefixes)},
            list(_flat_responses(row, questions, f"{table.name}, {table.unit} {line}")),
        )
        for line, row in named_cells(table)
    )
    return _export(table.name, table.unit, records)


def from_records(name: str, unit: str, records: Records) -> Export | None:
    """The nested form: `responses` maps each question to a list of objects."""
    if not all("fields" in each and isinstance(each.get("responses"), dict) for _, each in records):
        return None
    return _export(name, unit, (_nested(line, record) for line, record in records))


def _flat_responses(row: dict[str, str], questions: list[str], where: str) -> Iterator[_Response]:
    for question in questions:
        values, users, statuses = (
            list_in(row.get(f"{question}.responses{part}", "")) or []
            for part in ("", ".users", ".status")
        )
        if len(values) != len(users):
            raise InputError(
                f"{where}: {question} has {len(values)} responses but {len(users)} users. "
                "Export the dataset again."
            )
        for value, user, status in zip_longest(values, users, statuses[: len(users)]):
            yield question, {"user_id": user, "value": value, "status": status}
        if suggestion := row.get(f"{question}.suggestion"):
            yield question, {"agent": row.get(f"{question}.suggestion.agent"), "value": suggestion}


def _nested(line: int, record: dict[str, Any]) -> _Record:
    given = [
        (question, each)
        for question, responses in record["responses"].items()
        for each in (responses if isinstance(responses, list) else ())
    ]
    if isinstance(suggestions := record.get("suggestions"), dict):
        given += suggestions.items()
    about = {"id": record.get("id", line)}
    for part in (record["fields"], record.get("metadata")):
        about = part | about if isinstance(part, dict) else about
    responses = [(question, each) for question, each in given if isinstance(each, dict)]
    return line, {key: cell_text(value) for key, value in about.items()}, responses


def _export(name: str, unit: str, records: Iterable[_Record]) -> Export:
    rows = []
    questions: dict[str, None] = {}
    left_out = Counter[str]()
    for line, about, responses in records:
        answers: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for question, response in responses:
            questions[title := f"{question}.responses"] = None
            if (status := response.get("status")) in ("draft", "discarded"):
                left_out[f"{status} response"] += 1
            elif "user_id" in response:
                rater = cell_text(response["user_id"])
                answers[rater, "human"][title] = cell_text(response.get("value"))
            else:
                agent = cell_text(response.get("agent")) or "suggestion"
                answers[agent, "model"][title] = cell_text(response.get("value"))
        rows += [
            (line, {"id": str(line)} | about | {"user_id": rater, ORIGIN_COLUMN: origin} | labels)
            for (rater, origin), labels in answers.items()
        ]
    table = table_of(name, unit, rows)
    return Export(
        table=table,
        tool="an Argilla export",
        items=[("id",)],
        rater="user_id",
        questions=[title for title in questions if title in table.header],
        left_out=left_out,
    )
