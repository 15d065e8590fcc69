"""Potato's exports: a row for each rater's work on an item, with an entry for each option."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from vvb_core.formats.ratings_exports.export import (
    ORIGIN_COLUMN,
    Export,
    Records,
    cell_text,
    named_cells,
    one_label,
    table_of,
)
from vvb_core.formats.tables import Table

_OPTION_COLUMN = re.compile(r"(.+?):::(.+)|([^.]+)\.(.+)")
_UNCHOSEN = ("", "false", "0")
_TYPED_IN = ("slider", "select-one", "number", "text_box")
_OPT_OUT = "bad_text"
"""What a Likert question stores when the rater says that the item cannot be rated."""
_Work = tuple[int, dict[str, str], dict[str, str]]
"""A line, what it says of the item and the rater, and its answers."""


def from_records(name: str, unit: str, records: Records) -> Export | None:
    answers = [each.get("labels", each.get("label_annotations")) for _, each in records]
    if not all(isinstance(each, dict) for each in answers):
        return None
    if not any("user_id" in record for _, record in records):
        return None
    work = (
        (line, _about(record), {question: _label(each) for question, each in (given or {}).items()})
        for (line, record), given in zip(records, answers, strict=True)
    )
    return _export(name, unit, "user_id", work)


def from_table(table: Table) -> Export | None:
    rater = next((title for title in ("user_id", "user") if title in table.header), None)
    matches = {title: _OPTION_COLUMN.fullmatch(title) for title in table.header}
    if "instance_id" not in table.header or not rater or not any(matches.values()):
        return None
    options: dict[str, dict[str, str]] = {}
    for title, match in matches.items():
        # Titles such as `ok._spans` hold other records, not options.
        if match and not (option := match[2] or match[4]).startswith("_"):
            options.setdefault(match[1] or match[3], {})[option] = title

    def label(row: dict[str, str], question: str) -> str:
        stored = {option: row[title] for option, title in options[question].items()}
        # Where Potato found several stored answers, it adds a plain column with the final one.
        final = row.get(question, "")
        return final if final in stored else _label(stored)

    work = (
        (
            line,
            {title: cell for title, cell in row.items() if not matches[title]},
            {question: label(row, question) for question in options},
        )
        for line, row in named_cells(table)
    )
    return _export(table.name, table.unit, rater, work)


def _export(name: str, unit: str, rater: str, work: Iterable[_Work]) -> Export:
    rows = []
    questions: dict[str, None] = {}
    left_out = Counter[str]()
    for line, about, answers in work:
        questions |= dict.fromkeys(answers)
        opted_out = [question for question, label in answers.items() if label == _OPT_OUT]
        left_out.update(f"{_OPT_OUT} answer" for _ in opted_out)
        rows.append((line, about | answers | dict.fromkeys(opted_out, "")))
    return Export(
        table=table_of(name, unit, rows),
        tool="a Potato export",
        items=[("instance_id",)],
        rater=rater,
        questions=list(questions),
        left_out=left_out,
    )


def _about(record: dict[str, Any]) -> dict[str, str]:
    origin = record.get(ORIGIN_COLUMN)
    return {
        "instance_id": cell_text(record.get("instance_id", record.get("id"))),
        "user_id": cell_text(record.get("user_id")),
        ORIGIN_COLUMN: cell_text(origin.get("kind") if isinstance(origin, dict) else origin),
    }


def _label(options: object) -> str:
    """The name of the option that was chosen, or the answer that was typed in."""
    if not isinstance(options, dict):
        return cell_text(options)
    if isinstance(options.get("labels"), dict):
        return _label(options["labels"])
    chosen = []
    for name, value in options.items():
        text = cell_text(value)
        if name in _TYPED_IN:
            chosen += [text] if text else []
        elif name != "free_response" and (text == name or text.lower() not in _UNCHOSEN):
            chosen.append(re.sub(r"^scale_(?=\d+$)", "", name))
    # The opt-out's own value is 0, which for any other option means that it was not chosen.
    opted_out = _OPT_OUT in chosen or (not chosen and cell_text(options.get(_OPT_OUT)) == "0")
    return _OPT_OUT if opted_out else one_label(chosen)
