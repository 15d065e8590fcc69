"""The live monitor of a study."""

from collections.abc import Hashable
from dataclasses import astuple
from functools import lru_cache

import streamlit as st

from vvb_core.formats.tables import csv_bytes
from vvb_core.reports.judgments import HEADER, judgment_rows
from vvb_core.reports.monitor import holders_table, progress_table
from vvb_core.store.workspace import Workspace
from vvb_core.studies.crowds import holders
from vvb_core.studies.kinds import kind_of
from vvb_core.studies.monitor import TOO_FAST_MS, Remark, ReviewerProgress, progress_of, remarks
from vvb_core.studies.record import StudyRecord, load_study
from vvb_core.studies.revision import study_revision
from vvb_core.web.widgets import show_table


def show_monitor(workspace: Workspace, record: StudyRecord) -> None:
    # Reading a study costs time that reviewers' answers would wait for, so a large one is slower.
    assigned = sum(len(reviewer.images) for reviewer in record.reviewers)
    every = None if record.closed_at else max(5, assigned // 50)
    st.fragment(_show_progress, run_every=every)(workspace, record.name)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Answers (CSV)",
            lambda: csv_bytes(HEADER, judgment_rows(workspace, record.name)),
            "judgments.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
        )
        decides = kind_of(record).decides
        st.page_link(
            "pages/agreement.py" if decides else f"pages/{record.companion}.py",
            label="Agreement" if decides else "Results",
            icon=":material/arrow_forward:",
            query_params={"study": record.name} if decides else {},
        )


@lru_cache(maxsize=4)
def _progress(
    workspace: Workspace, name: str, revision: Hashable
) -> tuple[list[ReviewerProgress], list[Remark]]:
    record = load_study(workspace, name)
    return [progress_of(record, reviewer) for reviewer in record.reviewers], remarks(record)


def _show_progress(workspace: Workspace, name: str) -> None:
    seats = holders(workspace, name)
    progress, remarked = _progress(workspace, name, (study_revision(workspace, name), *seats))
    counted = [each for each in progress if each.state not in ("excluded", "erased")]
    done, total = sum(each.screens_done for each in counted), sum(each.screens for each in counted)
    st.progress(done / (total or 1), f"{done:,} of {total:,} screens finished")
    show_table(*progress_table(progress))
    legend = f"Too fast: answered in under {TOO_FAST_MS / 1000} s."
    if not any(each.region for each in progress):
        legend += (
            " Checks passed: planted cards that were not accepted."
            " Repeats alike: orientations decided the same way twice."
        )
    st.caption(legend)
    show_table(*holders_table(seats, progress))
    if remarked:
        with st.expander(f"Flags, notes and added evidence ({len(remarked)})", key="remarks"):
            show_table(("Reviewer", "Sample", "Kind", "About", "Text"), map(astuple, remarked))
