"""Importing the decisions of the user's own judge, from tables or from a frame."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from vvb_core.errors import InputError, some_of
from vvb_core.formats.tables import Row, Table
from vvb_core.formats.text import without_broken_characters
from vvb_core.importing.image_tables import open_table
from vvb_core.importing.judge_tables import JUDGE_FIELDS, JudgeTable, SampleFinder, check_judge_name
from vvb_core.importing.layout import Layout
from vvb_core.importing.summary import ImportSummary
from vvb_core.store.changes import Changes
from vvb_core.store.replacing import accept_as_current, outdated_votes
from vvb_core.store.rows import JudgeDecisionRow, JudgeRow
from vvb_core.store.workspace import Workspace

if TYPE_CHECKING:
    from pandas import DataFrame


def import_decisions(
    workspace: Workspace,
    sources: "Sequence[Path] | DataFrame",
    *,
    judge: str,
    columns: Mapping[str, str] | None = None,
    constants: Mapping[str, str] | None = None,
    simulated: bool = False,
    replace: bool = False,
    dry_run: bool = False,
) -> ImportSummary:
    """Adds them all, or raises InputError and changes nothing."""
    check_judge_name(workspace, judge := judge.strip())
    layout = Layout(columns=dict(columns or {}), templates=dict(constants or {}))
    notices: list[str] = []
    recognised, rows, finder = [], [], SampleFinder(workspace)
    for source in sources if isinstance(sources, Sequence) else [sources]:
        folder = source.parent if isinstance(source, Path) else None
        table = _opened(source, notices) if isinstance(source, Path) else _of_frame(source)
        reader = JudgeTable(table, layout, folder)
        if not (own := list(reader.rows(judge, finder))):
            raise InputError(f"{table.name} holds no decision. Give a row for each yes or no.")
        reading = reader.reading(own)
        recognised.append((table.name, reading))
        rows += own
    sample_ids = {row.sample_id for row in rows}
    with Changes() as changes:
        about = JudgeRow(
            origin=recognised[0][0],
            judge=judge,
            source=some_of((name for name, _ in recognised), 3),
            added_at=datetime.now(UTC).replace(tzinfo=None).isoformat(),
            simulated=simulated or None,
        )
        changes.add([about, *rows])
        if replace:
            changes.overrule(JudgeDecisionRow, "supported", "reason", with_blanks=True)
        with workspace.results.read() if dry_run else workspace.results.write() as connection:
            stale = {key for name, key in outdated_votes(connection) if name == judge} & sample_ids
            if stale and not replace:
                raise InputError(
                    f"The image of {some_of(sorted(stale), 3)} was replaced after {judge} had "
                    "decided on it. If these decisions are about the new image, add --replace. "
                    "Otherwise take those rows out."
                )
            if stale and not dry_run:
                accept_as_current(connection, judge, stale)
            done = changes.preview(connection) if dry_run else changes.apply(connection)
    return ImportSummary(
        recognised=[f"{name} {str(it).removeprefix('Read ')[:-1]}" for name, it in recognised],
        evaluations=[],
        changes=done,
        notices=notices,
        unreadable_images=[],
        judges=[judge],
        reading=reading.as_json(),
    )


def _opened(path: Path, notices: list[str]) -> Table:
    if path.is_dir():
        raise InputError(
            f"{path.name} is a folder, and --judge takes a table. Import the images first, and "
            "then the table alone."
        )
    return open_table(path, notices.append, JUDGE_FIELDS)


def _of_frame(frame: "DataFrame") -> Table:
    frame = frame.reset_index() if any(frame.index.names) else frame
    cells = frame.astype(object).where(frame.notna(), "")
    rows = [
        Row(line=number, cells=[without_broken_characters(str(each)).strip() for each in values])
        for number, values in enumerate(cells.itertuples(index=False, name=None), start=1)
    ]
    return Table(name="a frame", header=list(map(str, frame.columns)), rows=rows, unit="row")
