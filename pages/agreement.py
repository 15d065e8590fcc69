import streamlit as st

from vvb_core.web.agreement.options import offer_import_of_decisions, pick_options
from vvb_core.web.agreement.report import open_tab, show_downloads, show_report
from vvb_core.web.agreement.sources import report_of_study, report_of_upload, visible_studies
from vvb_core.web.context import current
from vvb_core.web.present.saving import save_step_button
from vvb_core.web.widgets import empty_state, url_choice

# No study's name holds a slash.
UPLOAD = "/file"

context = current()
studies = visible_studies()
sources = studies if context.read_only else studies | {UPLOAD: "Ratings from a file"}

heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Agreement")
report = None
if sources:
    with heading:
        source = url_choice("Study", "study", sources, label_visibility="collapsed", width=260)
        is_study = source != UPLOAD
        epsilon, names = pick_options(offer_names=is_study and not context.read_only)
        if is_study and not (context.is_demo or context.read_only):
            offer_import_of_decisions(source)
    report = (
        report_of_study(source, epsilon=epsilon, names=names)
        if is_study
        else report_of_upload(epsilon)
    )
if report:
    with heading:
        show_downloads(report)
        if is_study:
            save_step_button("agreement", study=source, epsilon=str(epsilon), **open_tab())
    show_report(report)
elif context.read_only:
    empty_state("No study has been closed yet. Open ones are hidden while presenting.")
elif not studies:
    message = "There is no study yet. Create one to check SAE and IAE against people."
    empty_state(message, "pages/studies.py", "Create a study")
