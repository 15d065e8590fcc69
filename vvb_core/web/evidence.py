"""One image's evidence on a page."""

from collections.abc import Mapping

import streamlit as st

from vvb_core.benchmark.dimensions import Dimension, Orientation
from vvb_core.benchmark.evidence import Assessment
from vvb_core.benchmark.methods import Method
from vvb_core.reports.evidence import EVIDENCE_STYLES, evidence_html
from vvb_core.reports.templating import joined


def show_evidence(
    assessments: Mapping[Method, Assessment], *, only: Dimension | Orientation | None = None
) -> None:
    """SAE beside IAE, with each verifier's votes, verdicts and reasoning."""
    st.html(f"<style>{joined(*EVIDENCE_STYLES)}</style>")
    st.html(evidence_html(assessments, only=only))
