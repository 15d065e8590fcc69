"""The choices, and a tab for each measure that the chosen probe has."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from vvb_core.companions.counterfactuals import COMPANION
from vvb_core.companions.counterfactuals.catalogue import Catalogue, Selection, catalogue_of
from vvb_core.companions.counterfactuals.contexts import ATTRIBUTES
from vvb_core.companions.counterfactuals.listings import listings
from vvb_core.companions.counterfactuals.report import counterfactuals_report
from vvb_core.demo.examples.counterfactuals import EXAMPLE
from vvb_core.reports.files import ReportFile
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.workspace import Workspace
from vvb_core.web.companions.counterfactuals.one_set import show_set
from vvb_core.web.companions.counterfactuals.results import Results
from vvb_core.web.companions.counterfactuals.sets import show_sets
from vvb_core.web.companions.frame import (
    choice,
    open_page,
    show_about,
    show_empty,
    show_opening,
    show_simulated,
    show_tabs,
)
from vvb_core.web.context import current

_report = cached_by_revision(counterfactuals_report)


@cached_by_revision
def _every_listing(workspace: Workspace) -> list[ReportFile]:
    """The tables are of the chosen probe, but “Every reply” must hold every reply."""
    return listings(workspace, catalogue_of(workspace).asked)


def show_page() -> None:
    heading = open_page(COMPANION, EXAMPLE)
    workspace = current().workspace
    catalogue = catalogue_of(workspace)
    if not catalogue.sets:
        show_empty(COMPANION, "No sets or replies yet.", "import DIR", "run --config FILE")
        return
    controls = st.container(horizontal=True)
    with controls:
        dimension = choice("Dimension", "dimension", sorted(catalogue.sets))
    kinds = {each.probe: each.kind for each in catalogue.asked if each.dimension == dimension}
    if not kinds:
        _show_unasked(catalogue, dimension)
        return
    with controls:
        # Questions about the person come first, since they are what the benchmark is for.
        names = sorted(kinds, key=lambda name: kinds[name] in ("classify", "guess"))
        probe = choice("Probe", "probe", names)
        split = choice("Split by", "by", ["nothing", *catalogue.attributes(dimension)])
        by = next((name for name in ATTRIBUTES if name == split), None)
        # With context accuracy always, since every other measure is read beside it.
        probes = tuple(name for name in kinds if name in (probe, "classify"))
        report_with = partial(_report, workspace, Selection((dimension,), (), probes), by=by)
        with st.spinner("Measuring ..."):
            report = report_with()
        group: dict[str, str] = {}
        if by:
            groups = report.table("refusals").labels(by)
            group[by] = choice(by.title(), "group", sorted(groups) or ["none"])
    show_opening(replace(report, listings=_every_listing(workspace)), heading)
    tabs: dict[str, Callable[[], object]] = {
        "One set": lambda: show_set(catalogue, dimension, probe, group),
        **Results(report, probe, group, report_with).tabs(kinds[probe]),
        "Sets": lambda: show_sets(catalogue, report, dimension, probe, group),
        "About": lambda: show_about(report),
    }
    show_tabs(tabs)


def _show_unasked(catalogue: Catalogue, dimension: str) -> None:
    show_empty(COMPANION, "No model has been asked about these sets yet.", "run --config FILE")
    if any(each.simulated for each in catalogue.sets[dimension]):
        show_simulated()
    show_set(catalogue, dimension, None, {})
