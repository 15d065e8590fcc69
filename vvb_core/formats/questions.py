"""What scenarios are built from: CDEval's JSON lists, or a table with a row for each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS
from vvb_core.errors import InputError
from vvb_core.formats.archives import is_clutter
from vvb_core.formats.cells import column_key
from vvb_core.formats.json_files import read_json_lines
from vvb_core.formats.release import INTERNAL_KEYS, MODEL_FACING_KEYS
from vvb_core.formats.tables import read_table
from vvb_core.formats.text import Notify, opening_text

_COLUMNS = {
    "dimension": ("dimension", "source_dimension"),
    "domain": ("domain",),
    "question": ("question",),
    "option_1": ("option_1", "option_a"),
    "option_2": ("option_2", "option_b"),
    "concept": ("concept",),
    "sentence": ("scenario", "sentence"),
}
_FIELDS = {column_key(name): field for field, names in _COLUMNS.items() for name in names}
_CODES = {
    column_key(name): each.code
    for each in DIMENSIONS
    for name in (each.code, each.name, INTERNAL_KEYS[each.code], MODEL_FACING_KEYS[each.code])
}
_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".xlsx")
_Record = tuple[str, dict[str, str]]


@dataclass(frozen=True)
class Question:
    """It has a question with both options, a concept, or a finished sentence."""

    origin: str
    dimension: str
    domain: str = ""
    question: str = ""
    option_1: str = ""
    option_2: str = ""
    concept: str = ""
    sentence: str = ""


def read_questions(paths: Sequence[Path], notify: Notify) -> list[Question]:
    questions = []
    for path in dict.fromkeys(file.absolute() for given in paths for file in _files(given)):
        found = [_question(origin, fields, path) for origin, fields in _records(path, notify)]
        if not found:
            raise InputError(f"{path.name} holds no questions. Check the file.")
        questions += found
    return questions


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = (each for each in sorted(path.iterdir()) if not is_clutter(each.name))
    if found := [each for each in files if each.suffix.lower() in _SUFFIXES]:
        return found
    raise InputError(f"{path} has no {', '.join(_SUFFIXES)} file. Name the questions' folder.")


def _records(path: Path, notify: Notify) -> Iterator[_Record]:
    if re.match(r"\s*(\{|\[\s*[{\]])", opening_text(path, 4096)) or path.suffix == ".json":
        for origin, item in read_json_lines(path, dict[str, object], notify):
            yield _json_record(origin, item)
    else:
        table = read_table(path, notify, _FIELDS)
        table.require("question", "concept", "scenario", "sentence")
        places = {field: table.find(*names) for field, names in _COLUMNS.items()}
        for row in table.rows:
            cells = {field: row.cells[at] for field, at in places.items() if at is not None}
            yield table.where(row), cells


def _json_record(origin: str, item: dict[str, object]) -> _Record:
    fields = {}
    for key, value in item.items():
        if (field := _FIELDS.get(column_key(key))) and value is not None:
            if not isinstance(value, str):
                raise InputError(f"{origin}: `{key}` is not text. Put it in quotation marks.")
            fields[field] = value
    return origin, fields


def _question(origin: str, fields: dict[str, str], path: Path) -> Question:
    fields = {field: " ".join(text.split()) for field, text in fields.items()}
    fields["dimension"] = _dimension(fields.get("dimension", ""), path, origin)
    found = Question(origin, **fields)
    lacking = [name for name in ("question", "option_1", "option_2") if not fields.get(name)]
    if lacking and not (found.concept or found.sentence):
        raise InputError(
            f"{origin} has no {' or '.join(lacking)}. Give a question with both options, "
            "a concept, or a finished scenario."
        )
    return found


def _dimension(given: str, path: Path, origin: str) -> str:
    """CDEval names each file for its dimension, such as PDI.json."""
    in_name = set(re.split(r"[^A-Z]+", path.name.upper())) & set(DIMENSION_BY_CODE)
    if not given and len(in_name) == 1:
        return in_name.pop()
    if code := _CODES.get(column_key(given)):
        return code
    fault = f"the dimension is {given!r:.40}" if given else "there is no dimension"
    raise InputError(
        f"{origin}: {fault}. Put one of {', '.join(DIMENSION_BY_CODE)} under `dimension`, "
        "or in the file's name, as in PDI.json."
    )
