import streamlit as st

from vvb_core.analysis.agreement.ratings_report import RatingsReport
from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.web.agreement.options import pick_options
from vvb_core.web.agreement.report import show_downloads, show_report
from vvb_core.web.agreement.sources import report_of_upload
from vvb_core.web.agreement.study_source import pick_judges, report_of_study, visible_studies
from vvb_core.web.context import current
from vvb_core.web.present.saving import save_step_button
from vvb_core.web.studies.decisions_sheet import offer_import_of_decisions
from vvb_core.web.widgets import empty_state, shown_errors, url_choice

# No study's name holds a slash.
UPLOAD = "/file"

context = current()
studies = visible_studies()
sources = studies if context.read_only else studies | {UPLOAD: "Ratings from a file"}

heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Agreement")
report: StudyReport | RatingsReport | None = None
if sources:
    with heading:
        source = url_choice("Study", "study", sources, label_visibility="collapsed", width=240)
        is_study = source != UPLOAD
        epsilon, names = pick_options(offer_names=is_study and not context.read_only)
        if is_study and not (context.is_demo or context.read_only):
            offer_import_of_decisions(source)
    if is_study:
        # A link's judges are meant for its study, and may not suit the next one chosen.
        if st.session_state.setdefault("agreement_of", source) != source:
            st.session_state["agreement_of"] = source
            st.query_params.pop("judge", None)
        with shown_errors():
            judges = st.query_params.get_all("judge")
            report = report_of_study(source, judges=judges, epsilon=epsilon, names=names)
        if isinstance(report, StudyReport):
            with heading:
                pick_judges(report)
    else:
        report = report_of_upload(epsilon)
if report:
    with heading:
        show_downloads(report)
        if is_study:
            save_step_button("agreement", study=source, epsilon=str(epsilon))
    show_report(report)
elif context.read_only:
    empty_state("No study can be shown. Presenting hides those with an image under review.")
elif not studies:
    message = "There is no study yet. Create one to ask people about your images."
    empty_state(message, "pages/studies.py", "Create a study")
