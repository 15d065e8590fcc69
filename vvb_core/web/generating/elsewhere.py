"""Prompts for a generator that the user runs."""

import streamlit as st

from vvb_core.construction.commissions import PROMPTS_HEADER, Commission
from vvb_core.formats.tables import csv_bytes
from vvb_core.store.workspace import Workspace
from vvb_core.web.calls.job import ONWARD
from vvb_core.web.generating.choices import ask_conditions, ask_scenarios, ask_seeds
from vvb_core.web.widgets import plain, show_table, shown_errors
from vvb_core.wording import counted

_ROWS_SHOWN = 3


def show_export(workspace: Workspace) -> None:
    st.markdown(
        "For any other generator: download the prompts, save each image under its file name in "
        "one folder, and import the folder."
    )
    name, scenarios, how_often = st.columns((2, 2, 1), gap="large")
    system = name.text_input("System", "mymodel", help="An id for your generator.").strip()
    with scenarios:
        only = ask_scenarios()
    with how_often:
        seeds = ask_seeds()
    conditions = ask_conditions(workspace)
    with shown_errors():
        commission = Commission.of(workspace, conditions, only, _warn, seeds)
        commission.check_system(system)
        rows = list(commission.table(system))

        def handed_out() -> bytes:
            commission.hand_out(workspace)
            return csv_bytes(PROMPTS_HEADER, rows)

        with st.container(horizontal=True, vertical_alignment="center"):
            label = f"Download {counted(len(rows), 'prompt')}"
            st.download_button(
                label, handed_out, "prompts.csv", "text/csv", type="primary", on_click="ignore"
            )
            st.page_link("pages/import.py", label="Import", icon=ONWARD)
        show_table(PROMPTS_HEADER, rows[:_ROWS_SHOWN])


def _warn(notice: str) -> None:
    st.warning(plain(notice.replace("`", "")), icon=":material/warning:")
