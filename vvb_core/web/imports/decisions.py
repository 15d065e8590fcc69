"""The selectors for a judge's table, above its first rows as they are read."""

from functools import lru_cache
from pathlib import Path

import msgspec
import streamlit as st

from vvb_core.errors import InputError
from vvb_core.formats.reading import UnclearReadingError
from vvb_core.formats.tables import Table
from vvb_core.formats.text import decoding_as
from vvb_core.importing.image_tables import open_table
from vvb_core.importing.judge_tables import JudgeTable, SampleFinder, check_judge_name
from vvb_core.importing.layout import Layout, assignments
from vvb_core.importing.proposing import Choices
from vvb_core.jobs.imports import ImportJob, ImportRequest
from vvb_core.web.imports.shared import COLUMNS, choose_encoding, show_refusal, widget_key
from vvb_core.web.widgets import plain, show_table

_LABELS = {
    "sample_id": "Sample id",
    "image": "Or image path",
    "orientation": "Orientation",
    "supported": "Supported",
    "reason": "Reason",
}
_ROWS_SHOWN = 6


def choose_columns(job: ImportJob, request: ImportRequest) -> ImportRequest | None:
    """The request as the selectors now have it, or None while it cannot be read so."""
    paths, judge = job.paths(request), request.judge or ""
    try:
        encoding = choose_encoding(job, paths)
        table = _table(paths[0], paths[0].stat().st_mtime_ns, encoding)
        layout = Layout(columns=_selected_columns(job, table))
        check_judge_name(job.workspace, judge)
        reader = JudgeTable(table, layout, paths[0].parent)
        rows = list(reader.rows(judge, SampleFinder(job.workspace)))
    except InputError as error:
        show_refusal(error)
        return None
    st.subheader("Preview")
    others = " The other tables are read in the same way." if len(paths) > 1 else ""
    st.markdown(plain(f"{reader.reading(rows)}{others}"))
    show_table(
        ("Sample", "Orientation", "Supported", "Reason"),
        (
            (row.sample_id, row.orientation, "yes" if row.supported else "no", row.reason)
            for row in rows[:_ROWS_SHOWN]
        ),
    )
    return msgspec.structs.replace(request, layout=layout, encoding=encoding)


@lru_cache(maxsize=1)
def _table(path: Path, changed_at: int, encoding: str | None) -> Table:
    with decoding_as(encoding):
        return open_table(path, lambda notice: None, _LABELS)


def _selected_columns(job: ImportJob, table: Table) -> dict[str, str]:
    draft = job.draft()
    start = draft.choices.columns if draft.choices else _proposed_columns(table)
    titles, columns = [title for title in table.header if title], {}
    st.markdown(f"**{COLUMNS}**")
    for place, (field, label) in zip(st.columns(len(_LABELS)), _LABELS.items(), strict=True):
        title = start.get(field)
        chosen = place.selectbox(
            label,
            titles,
            index=titles.index(title) if title in titles else None,
            placeholder="None",
            key=widget_key(job, f"decisions_{table.name}_{field}"),
        )
        columns[field] = chosen or ""
    job.save_draft(msgspec.structs.replace(draft, choices=Choices(columns=columns)))
    return columns


def _proposed_columns(table: Table) -> dict[str, str]:
    named = {field: table.header[at] for field in _LABELS if (at := table.find(field)) is not None}
    try:
        JudgeTable(table, Layout(), None)
    except UnclearReadingError as error:
        for proposal in error.proposals[:1]:
            named |= assignments("--column", proposal.values("--column"))
    return named
