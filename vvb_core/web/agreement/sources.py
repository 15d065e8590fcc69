"""Where a page's report comes from: a study, or an uploaded file."""

import tempfile
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from vvb_core.analysis.agreement.ratings_report import RatingsReport, ratings_report
from vvb_core.analysis.agreement.study_report import StudyReport, study_report
from vvb_core.formats.ratings import read_export, read_ratings
from vvb_core.formats.ratings_labels import listed
from vvb_core.formats.ratings_layout import Columns
from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import list_studies
from vvb_core.studies.revision import study_revision
from vvb_core.web.context import current
from vvb_core.web.widgets import plain, shown_errors

MOST_UPLOAD_MB = 5
"""Uploads are read in the server's process, where a long one would stall reviewers."""


def visible_studies() -> dict[str, str]:
    """Labels by name. The demo opens on its finished study; presenting hides open ones."""
    context = current()
    studies = [s for s in list_studies(context.workspace) if not (context.read_only and s.is_open)]
    if context.is_demo:
        studies.sort(key=lambda each: each.is_open)
    return {each.name: each.label for each in studies}


def report_of_study(name: str, *, epsilon: float = EPSILON, names: bool = False) -> StudyReport:
    workspace = current().workspace
    revision = workspace.results.revision, study_revision(workspace, name)
    with st.spinner("Working out the agreement"):
        return _at_revision(revision, workspace, name, epsilon, names)


@lru_cache(maxsize=2)
def _at_revision(
    revision: Hashable, workspace: Workspace, name: str, epsilon: float, names: bool
) -> StudyReport:
    return study_report(workspace, name, epsilon=epsilon, names=names)


@contextmanager
def on_disk(upload: UploadedFile) -> Iterator[Path]:
    """Under its own name, for messages, but with nothing in it that could leave the folder."""
    name = "".join("_" if each in '/\\:*?"<>|' or each < " " else each for each in upload.name)
    with tempfile.TemporaryDirectory(prefix="vvb-upload-") as folder:
        path = Path(folder, name.strip(". ")[-60:] or "upload")
        path.write_bytes(upload.getvalue())
        yield path


def report_of_upload(epsilon: float) -> RatingsReport | None:
    """Asks for the file and how to read it. None until there is one that can be read."""
    upload = st.file_uploader(
        "A long table (item, rater, label), a wide one (item, then a column for each rater), "
        "or an export of Label Studio or Potato",
        type=["csv", "tsv", "txt", "xlsx", "json", "jsonl"],
        max_upload_size=MOST_UPLOAD_MB,
        help="Nothing is stored. For a larger file, run `vvb agreement FILE`.",
    )
    if upload is None:
        return None
    with shown_errors(), on_disk(upload) as path:
        choices = st.container(horizontal=True, vertical_alignment="bottom")
        header = read_export(path, lambda notice: None).table.header
        models_place = choices.container()
        with choices.popover("Columns, labels and clusters"):
            columns, labels, separator = _reading_choices(header, upload.file_id)
        raters = read_ratings(path, lambda notice: None, columns=columns, labels=labels).raters
        models = models_place.multiselect(
            "Raters that are models; the first two are compared", raters, key=f"{upload.file_id}m"
        )
        notices: list[str] = []
        report = ratings_report(
            path,
            models=models,
            cluster_separator=separator,
            epsilon=epsilon,
            columns=columns,
            labels=labels,
            notify=notices.append,
        )
        for notice in notices:
            st.caption(plain(notice))
        return report
    return None


def _reading_choices(header: list[str], key: str) -> tuple[Columns, list[str], str | None]:
    def chosen(role: str, explanation: str) -> list[str]:
        return st.multiselect(
            f"{role} column", header, key=key + role, placeholder="By its name", help=explanation
        )

    columns = Columns(
        item=chosen("Item", "Choose several if together they name an item."),
        rater=chosen("Rater", "For a wide table, choose every rater's column."),
        label=chosen("Label", "Choose several for questions that share one scale."),
        cluster=st.selectbox(
            "Cluster column", header, index=None, key=f"{key}c", placeholder="By its name"
        ),
    )
    separator = st.text_input(
        "Cluster separator",
        key=f"{key}s",
        placeholder="/",
        help="An item's cluster is the part of its name before this.",
    )
    alone = st.checkbox("No clusters: items are independent", key=f"{key}a")
    labels = st.text_input("Every label, lowest first", key=f"{key}l", placeholder="low, mid, high")
    return columns, listed(labels), "" if alone else separator or None
