"""Reading the table of questions and pairs, and the table of gold labels."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from vvb_core.benchmark.samples import is_safe_id
from vvb_core.companions.valueground.countries import country_name
from vvb_core.companions.valueground.rows import Gold, Question
from vvb_core.companions.valueground.vocabulary import Label
from vvb_core.errors import InputError
from vvb_core.formats.cells import NO_ANSWER, as_yes_or_no, label_key, name_key, read_number
from vvb_core.formats.tables import Table

QUESTION_COLUMNS = ("question_id", "question", "option_a", "option_b")
GOLD_COLUMNS = ("question_id", "country", "label")
_LABELS: dict[str, Label] = {"a": "a", "b": "b", "tie": "tie", "none": "none"}
_LARGEST_CODE = 100


class QuestionEntry(NamedTuple):
    question: Question
    images: tuple[Path, Path] | None


class _Record:
    """One row, by column name."""

    def __init__(self, origin: str, cells: dict[str, str]) -> None:
        self.origin, self.cells = origin, cells

    def text(self, column: str) -> str:
        if not self.cells[column]:
            raise InputError(f"{self.origin}: {column} is blank. Fill it in, or delete the row.")
        return self.cells[column]

    def has(self, column: str) -> bool:
        return name_key(self.cells.get(column, "")) not in NO_ANSWER

    def has_both(self, first: str, second: str) -> bool:
        if self.has(first) != self.has(second):
            raise InputError(f"{self.origin}: give both {first} and {second}, or neither.")
        return self.has(first)

    def number(self, column: str, most: int) -> float | None:
        number = read_number(self.cells.get(column, ""), f"{self.origin}, {column}")
        if number is not None and not 0 <= number <= most:
            raise self.fault(column, f"a number from 0 to {most}")
        return number

    def whole_number(self, column: str, most: int) -> int | None:
        number = self.number(column, most)
        if number and number % 1:
            raise self.fault(column, "a whole number, in digits only")
        return None if number is None else int(number)

    def label(self, column: str) -> Label:
        if label := _LABELS.get(label_key(self.cells[column])):
            return label
        raise self.fault(column, "A or B, or tie or none to drop the item")

    def is_simulated(self) -> bool:
        return bool(as_yes_or_no(self.cells.get("simulated", "")))

    def fault(self, column: str, wanted: str) -> InputError:
        return InputError(f"{self.origin}: {column} is {self.cells[column]!r:.60}. Use {wanted}.")


def _records(table: Table, required: tuple[str, ...], *optional: str) -> Iterator[_Record]:
    places = {name: table.require(name) for name in required}
    places |= {
        name: at for name in (*optional, "simulated") if (at := table.find(name)) is not None
    }
    for row in table.rows:
        yield _Record(table.where(row), {name: row.cells[at] for name, at in places.items()})


def read_questions(table: Table, folder: Path, *, simulated: bool) -> Iterator[QuestionEntry]:
    """Image paths start from `folder`."""
    for record in _records(table, QUESTION_COLUMNS, "code_a", "code_b", "image_a", "image_b"):
        question_id, text, option_a, option_b = map(record.text, QUESTION_COLUMNS)
        question = Question(record.origin, question_id, text, option_a, option_b)
        question.simulated = simulated or record.is_simulated() or None
        if not is_safe_id(question.question_id):
            raise record.fault("question_id", "letters, digits, hyphens and underscores")
        if question.option_a == question.option_b:
            raise record.fault("option_b", "a text that differs from option_a")
        if record.has_both("code_a", "code_b"):
            question.code_a = record.whole_number("code_a", _LARGEST_CODE)
            question.code_b = record.whole_number("code_b", _LARGEST_CODE)
            if question.code_a == question.code_b:
                raise record.fault("code_b", "the code at the other end of the scale from code_a")
        images = None
        if record.has_both("image_a", "image_b"):
            a, b = (folder / record.text(f"image_{end}").replace("\\", "/") for end in "ab")
            images = a, b
        yield QuestionEntry(question, images)


def read_gold(table: Table, *, simulated: bool) -> Iterator[Gold]:
    for record in _records(table, GOLD_COLUMNS, "half_label", "mean", "margin", "n"):
        yield Gold(
            record.origin,
            record.text("question_id"),
            country_name(record.text("country")),
            record.label("label"),
            record.label("half_label") if record.has("half_label") else None,
            record.number("mean", _LARGEST_CODE),
            record.number("margin", 1),
            record.whole_number("n", 10**9),
            simulated or record.is_simulated() or None,
        )
