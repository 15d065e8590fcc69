"""Files, sheets and frames of ratings: each parsed once, then joined into one table."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import column_key
from vvb_core.formats.ratings_exports import recognised
from vvb_core.formats.ratings_exports.export import Export, cell_text
from vvb_core.formats.ratings_json import is_json, read_json_export
from vvb_core.formats.ratings_names import (
    FILE,
    HEADER_NAMES,
    ITEM_NAMES,
    NEVER_RATINGS,
    SHEET,
    has_word,
    is_named,
)
from vvb_core.formats.reading import Reading, UnclearReadingError
from vvb_core.formats.tables import Row, Table, read_tables, too_many_cells
from vvb_core.limits import MAX_TABLE_CELLS

if TYPE_CHECKING:
    from pandas import DataFrame

_NOTES = ("notes", "readme", "instructions", "codebook", "legend", "about", "cover", "info", "说明")


@dataclass(frozen=True, kw_only=True, eq=False)
class Part:
    """One file, or one sheet of a workbook."""

    file: str
    sheet: str = ""
    content: Export | InputError


@dataclass(frozen=True)
class _Joined(Table):
    """Its last column says which part each row came from."""

    origins: Mapping[str, Table] = field(default_factory=dict)

    def where(self, row: Row) -> str:
        return self.origins[row.cells[-1]].where(row)


def is_frame(source: object) -> bool:
    return hasattr(source, "columns") and hasattr(source, "reset_index")


def paths_in(source: object) -> list[Path]:
    """Each file once."""
    given: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    if not given or not all(isinstance(each, str | os.PathLike) for each in given):
        raise InputError(
            f"Ratings come from a path, a list of paths or a pandas frame, not {source!r:.60}."
        )
    return list({Path(each).resolve(): Path(each) for each in given}.values())


def read_parts(source: object, expected: Sequence[str] = ()) -> list[Part]:
    """`source` is a path, several paths or a pandas frame. `expected` are likely column titles."""
    if is_frame(source):
        return [Part(file="the frame", content=recognised(_frame_table(source)))]  # type: ignore[arg-type]
    paths = paths_in(source)
    names = Counter(path.name for path in paths)
    return [
        replace(part, file=path.as_posix()) if names[path.name] > 1 else part
        for path in paths
        for part in _parts_of(path, expected)
    ]


def _parts_of(path: Path, expected: Sequence[str]) -> list[Part]:
    if is_json(path):
        notices: list[str] = []
        export = read_json_export(path, notices.append)
        remarks = [notice.removesuffix(".") for notice in notices[:3]]
        return [Part(file=path.name, content=replace(export, remarks=remarks))]
    return [
        Part(
            file=path.name,
            sheet=sheet,
            content=table if isinstance(table, InputError) else _table_export(table),
        )
        for sheet, table in read_tables(path, (*HEADER_NAMES, *expected)).items()
    ]


def _table_export(table: Table) -> Export:
    remarks = ["the text above the header passed over"] if table.title_lines else []
    return replace(recognised(table), remarks=remarks)


def _frame_table(frame: "DataFrame") -> Table:
    if frame.size > MAX_TABLE_CELLS:
        raise too_many_cells("The frame")
    # Row numbers without a name are what filtering leaves; any other index names the rows.
    index = frame.index
    numbered = index.nlevels == 1 and index.name is None and index.dtype.kind == "i"
    if not numbered:
        names = [name or "" for name in index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)

    def text(value: Any) -> str:
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, float) and value.is_integer():
            return str(int(value))
        return cell_text(value) if isinstance(value, list | dict | None) else str(value).strip()

    header = [
        "_".join(filter(None, map(text, title))) if isinstance(title, tuple) else text(title)
        for title in frame.columns
    ]
    values = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = [Row(line=at, cells=list(map(text, cells))) for at, cells in enumerate(values, start=1)]
    filled = [row for row in rows if any(row.cells)]
    return Table(name="the frame", header=header, rows=filled, unit="row")


def joined(parts: Sequence[Part], sheets: Sequence[str] = ()) -> Export:
    """One table, with a column `(file)` or `(sheet)` if it has several parts."""
    chosen = _chosen(parts, sheets)
    remarks = [f"the sheet {part.sheet} passed over" for part in parts if part not in chosen]
    files = list(dict.fromkeys(part.file for part in chosen))
    exports = dict(zip(_part_names(chosen), map(_content, chosen), strict=True))
    first, *others = exports.values()
    if not others:
        return replace(first, remarks=[*first.remarks, *remarks])
    if other := next((each for each in others if each.tool != first.tool), None):
        raise InputError(
            f"{first.table.name} is {first.tool or 'a plain table'}, but {other.table.name} is "
            f"{other.tool or 'a plain table'}. Join only files of one kind."
        )
    every = exports.values()
    tables = {name: each.table for name, each in exports.items()}
    kind = "files" if len(files) > 1 else "sheets"
    return Export(
        table=_stacked(" + ".join(files), tables, FILE if len(files) > 1 else SHEET),
        tool=first.tool,
        items=[items for items in first.items if all(items in each.items for each in others)],
        rater=first.rater,
        questions=list({title: None for each in every for title in each.questions}),
        wording={title: text for each in every for title, text in each.wording.items()},
        models=list({model: None for each in every for model in each.models}),
        left_out=sum((each.left_out for each in every), Counter[str]()),
        remarks=[
            f"the {kind} {some_of(exports, 10)} joined",
            *{remark: None for each in every for remark in each.remarks},
            *remarks,
        ],
    )


def _content(part: Part) -> Export:
    if isinstance(part.content, InputError):
        raise part.content
    return part.content


def _part_names(parts: Sequence[Part]) -> list[str]:
    """The shortest that tell the parts apart, since they may be the raters' names."""
    forms = (
        [part.sheet for part in parts] if len({part.file for part in parts}) == 1 else [],
        [Path(part.file).name.partition(".")[0] for part in parts],
        [f"{part.file} {part.sheet}".strip() for part in parts],
    )
    return next(names for names in forms if len(set(names)) == len(parts))


def _chosen(parts: Sequence[Part], sheets: Sequence[str]) -> list[Part]:
    titles = list(dict.fromkeys(part.sheet for part in parts if part.sheet))
    if unknown := [name for name in sheets if name not in titles]:
        raise InputError(
            f"No sheet is named {some_of(unknown)}. The sheets: {some_of(titles, 20) or 'none'}."
        )
    if sheets:
        return [part for part in parts if not part.sheet or part.sheet in sheets]
    files = dict.fromkeys(part.file for part in parts)
    return [part for file in files for part in _rated([p for p in parts if p.file == file])]


def _rated(sheets: list[Part]) -> list[Part]:
    """A workbook's sheets of ratings. They must have the same columns to be joined unasked."""
    tables = {p.sheet: p.content.table for p in sheets if isinstance(p.content, Export)}
    if len(sheets) == 1 or not tables:
        return sheets[:1]
    main = max(tables.values(), key=lambda each: (_known_titles(each), len(each.rows)))
    kept = [part for part in sheets if not _is_aside(part, main)]
    alike: dict[frozenset[str], list[str]] = {}
    for part in sorted(kept, key=lambda part: tables.get(part.sheet) is not main):
        header = tables[part.sheet].header if part.sheet in tables else [part.sheet]
        telling = (t for t in header if is_named(t, ITEM_NAMES) or not is_named(t, NEVER_RATINGS))
        alike.setdefault(frozenset(map(column_key, telling)), []).append(part.sheet)
    if len(alike) == 1:
        return kept
    choices = [*alike.values(), [part.sheet for part in kept]]
    raise UnclearReadingError(
        f"The sheets of {sheets[0].file} have different columns: {some_of(choices[-1], 20)}. "
        "Say which sheets hold the ratings.",
        [
            Reading(
                layout=f"the sheet{'s' * (len(names) > 1)} {some_of(names)}",
                options=[("--sheet", name) for name in names],
            )
            for names in choices
        ],
    )


def _known_titles(table: Table) -> int:
    return sum(is_named(title, HEADER_NAMES) for title in table.header)


def _is_aside(part: Part, main: Table) -> bool:
    """Whether a sheet is notes, or has neither a title nor a value in common with the ratings."""
    if isinstance(part.content, InputError):
        return has_word(part.sheet, _NOTES)
    table = part.content.table
    if table is main:
        return False
    if len(table.header) < 2 or not table.rows:
        return True
    if set(map(column_key, table.header)) & set(map(column_key, main.header)):
        return has_word(part.sheet, _NOTES) and _known_titles(table) < _known_titles(main)
    values = {cell for row in main.rows for cell in row.cells if cell}
    shared = any(cell in values for row in table.rows for cell in row.cells)
    return has_word(part.sheet, _NOTES) or not (shared or _known_titles(table) > 1)


def _stacked(name: str, tables: dict[str, Table], origin: str) -> Table:
    """Columns are matched by title. One that a part lacks is empty in that part's rows."""
    titles: dict[tuple[str, int], str] = {}
    places = {}
    for part, table in tables.items():
        seen = Counter[str]()
        own = {}
        for place, title in enumerate(table.header):
            seen[key := column_key(title)] += 1
            titles.setdefault((key, seen[key]), title)
            own[key, seen[key]] = place
        places[part] = own
    if len(titles) * sum(len(table.rows) for table in tables.values()) > MAX_TABLE_CELLS:
        raise too_many_cells(name)
    rows = []
    for part, table in tables.items():
        order = [places[part].get(key) for key in titles]
        rows += [
            Row(line=line, cells=[*("" if at is None else cells[at] for at in order), part])
            for line, cells in table.rows
        ]
    unit = next(iter(tables.values())).unit
    return _Joined(
        name=name, header=[*titles.values(), origin], rows=rows, unit=unit, origins=tables
    )
