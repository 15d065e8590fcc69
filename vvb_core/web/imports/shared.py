"""What the Import page's steps share: the names of their controls, and how they refuse."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
import streamlit as st

from vvb_core.errors import VvbError
from vvb_core.formats.reading import UnclearReadingError, naming_controls
from vvb_core.formats.text import is_utf8_or_packed, read_bytes
from vvb_core.jobs.imports import ImportJob
from vvb_core.web.encoding_choice import ENCODING_LABEL, encoding_selector
from vvb_core.web.widgets import plain

PATHS = "What the paths say"
TABLE = "Table"
COLUMNS = "Columns"
FIXED = "Fixed values and pattern"
BASELINE = "Baseline of shifts"
JUDGE = "Name of the judge"
EVALUATION = "Name for the evaluation"
REPLACE = "Replace what differs"

_CONTROLS = {
    "--pattern": PATHS,
    "--table": TABLE,
    "--column": COLUMNS,
    "--set": FIXED,
    "--baseline": BASELINE,
    "--judge": JUDGE,
    "--evaluation": EVALUATION,
    "--replace": REPLACE,
    "--encoding": ENCODING_LABEL,
}
_MOST_CHECKED_BYTES = 20_000_000


def in_page_words(message: str) -> str:
    return naming_controls(message, _CONTROLS).replace("`", "")


def show_refusal(error: VvbError | str) -> None:
    message = error.problem if isinstance(error, UnclearReadingError) else str(error)
    st.error(plain(in_page_words(message)), icon=":material/error:")


def widget_key(job: ImportJob, name: str) -> str:
    """Each run of the job starts its widgets anew, from the draft."""
    started = job.inputs_file.stat().st_mtime_ns if job.inputs_file.exists() else 0
    return f"{job.folder.name}_{started}_{name}"


def choose_encoding(job: ImportJob, paths: Iterable[Path]) -> str | None:
    """Offers the selector for the first of these files that is not UTF-8, if there is one."""
    for path in paths:
        data = read_bytes(path, first=_MOST_CHECKED_BYTES)
        if len(data) == _MOST_CHECKED_BYTES:
            data = data.rpartition(b"\n")[0]
        if not is_utf8_or_packed(data):
            draft = job.draft()
            chosen = encoding_selector(data, path.name, widget_key(job, "encoding"), draft.encoding)
            job.save_draft(msgspec.structs.replace(draft, encoding=chosen))
            return chosen
    return None
