"""The studies that a page may report on, the judges to score, and the report itself."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

import streamlit as st

from vvb_core.analysis.agreement.study_judges import other_judges
from vvb_core.analysis.agreement.study_report import StudyReport, study_report
from vvb_core.analysis.audience import hidden_samples, presentable_studies
from vvb_core.judges import judges_revision
from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import list_studies
from vvb_core.studies.revision import study_revision
from vvb_core.web.context import current
from vvb_core.web.widgets import key_following_url


def visible_studies() -> dict[str, str]:
    """Labels by name. The demo opens on a finished study; presenting hides what could unblind."""
    context = current()
    studies = (presentable_studies if context.read_only else list_studies)(context.workspace)
    if context.is_demo:
        studies.sort(key=lambda each: each.is_open)
    return {each.name: each.label for each in studies}


def report_of_study(
    name: str, *, judges: Sequence[str] = (), epsilon: float = EPSILON, names: bool = False
) -> StudyReport:
    workspace = current().workspace
    hides = current().read_only and bool(hidden_samples(workspace))
    revision = workspace.results.revision, study_revision(workspace, name)
    with st.spinner("Working out the agreement"):
        return _at_revision(
            (revision, judges_revision(workspace)),
            workspace,
            name,
            judges=tuple(judges),
            epsilon=epsilon,
            names=names,
            for_audience=hides,
        )


@lru_cache(maxsize=3)
def _at_revision(
    revision: Hashable,
    workspace: Workspace,
    name: str,
    *,
    judges: tuple[str, ...],
    epsilon: float,
    names: bool,
    for_audience: bool,
) -> StudyReport:
    return study_report(
        workspace, name, judges=judges, epsilon=epsilon, names=names, for_audience=for_audience
    )


def pick_judges(report: StudyReport) -> None:
    """Offers the workspace's other judges, if it has any. The choice stands in the URL."""
    record = report.study.record
    others = other_judges(current().workspace, record)
    if not others:
        return
    labels = {method: method.upper() for method in record.methods} | {
        each.name: each.label for each in others
    }
    chosen = [each.frozen or each.judge.name for each in report.study.judges.values()]
    key = key_following_url(f"judges_of_{record.name}", chosen)
    with st.popover("Judges", icon=":material/gavel:"):
        st.multiselect(
            "Score these against the reviewers. The first two are compared.",
            list(labels),
            default=chosen,
            format_func=labels.__getitem__,
            key=key,
            on_change=lambda: st.query_params.__setitem__("judge", st.session_state[key]),
        )
