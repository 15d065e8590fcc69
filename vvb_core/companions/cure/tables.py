"""Reading an artifact table of the authors' repository, or one like it."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from vvb_core.companions.cure.prompts import slug
from vvb_core.companions.cure.rows import NORTH, SOUTH, Artifact
from vvb_core.errors import InputError
from vvb_core.formats.cells import read_number
from vvb_core.formats.tables import Table, read_table
from vvb_core.formats.text import Notify

AXES = ("architecture", "art", "celebrations", "fashion", "food", "people")
_REQUIRED = ("Item", "Category", "Region")
_OPTIONAL = (
    *("Axis", "Continent", "Time", "Wikimedia_Category"),
    *("# Prolific Workers", "Global North/South"),
)
_PROPER_NAMES = re.compile(r"\b(christmas|easter|new year)\b")
_HALVES = {slug(name): half for half in (NORTH, SOUTH) for name in (half, half.split()[1])}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' ]\d{3})+", re.ASCII)
_LONGEST_NAME = 150


def read_artifact_table(path: Path, notify: Notify) -> Table:
    return read_table(path, notify, (*_REQUIRED, *_OPTIONAL))


def is_artifact_table(table: Table) -> bool:
    """Two of the three columns will do, so that a misnamed third gets an error."""
    return sum(table.find(name) is not None for name in _REQUIRED) >= 2


def artifacts_in(table: Table, *, simulated: bool = False) -> Iterator[Artifact]:
    places: dict[str, int | None] = {name: table.require(name) for name in _REQUIRED}
    places |= {name: table.find(name) for name in _OPTIONAL}
    if not table.rows:
        raise InputError(f"{table.name} has a header but no artifacts. Add a row for each.")
    for row in table.rows:
        cells = {name: "" if at is None else _tidied(row.cells[at]) for name, at in places.items()}
        where = table.where(row)
        for name in _REQUIRED:
            if not slug(cells[name]) or len(cells[name]) > _LONGEST_NAME:
                raise InputError(
                    f"{where}: {name} is {cells[name]!r:.60}. Give a name of up to "
                    f"{_LONGEST_NAME} characters."
                )
        yield Artifact(
            where,
            slug(cells["Item"]),
            cells["Item"],
            cells["Axis"].lower() or _axis_of(table.name),
            tidy_category(cells["Category"]),
            cells["Region"].replace("_", " "),
            _half(cells["Global North/South"], where),
            cells["Continent"].replace("_", " ") or None,
            cells["Time"] or None,
            _wikimedia_categories(cells["Wikimedia_Category"]),
            _workers(cells["# Prolific Workers"], where),
            simulated or None,
        )


def tidy_category(text: str) -> str:
    """`Rice_Dish` is `rice dish`, and `New_Year_celebration` is `New Year celebration`."""
    words = " ".join(unicodedata.normalize("NFKC", text).replace("_", " ").lower().split())
    return _PROPER_NAMES.sub(lambda found: found[0].title(), words.rstrip(". "))


def _tidied(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def _axis_of(file_name: str) -> str:
    """One of the authors' six if the file's name has it, as `food (1).csv` does."""
    stem = slug(file_name.partition(".")[0])
    return next((axis for axis in AXES if axis in stem.split("-")), stem or "other")


def _half(cell: str, where: str) -> str | None:
    if cell and slug(cell) not in _HALVES:
        raise InputError(
            f"{where}: Global North/South is {cell!r:.60}. Write {NORTH} or {SOUTH}, or nothing."
        )
    return _HALVES.get(slug(cell))


def _wikimedia_categories(cell: str) -> tuple[str, ...] | None:
    names = (re.sub(r"\\(?=\W)", "", name).strip() for name in cell.split(";"))
    return tuple(name.removeprefix("Category:") for name in names if name) or None


def _workers(cell: str, where: str) -> int | None:
    # A count has no decimals, so 1,653 and 1.653 are not ambiguous here.
    ungrouped = re.sub(r"\D", "", cell) if _GROUPED.fullmatch(cell) else cell
    count = read_number(ungrouped, f"{where}, # Prolific Workers")
    if count is not None and not (count.is_integer() and 0 <= count < 10**9):
        raise InputError(f"{where}: # Prolific Workers is {cell}. Write a count, or nothing.")
    return None if count is None else int(count)
