"""The page's frame and its tabs."""

from collections.abc import Hashable
from functools import lru_cache

import streamlit as st

from vvb_core.companions.cure import COMPANION
from vvb_core.companions.cure.collection import load_collection
from vvb_core.companions.cure.measures import Measures, measures_of
from vvb_core.companions.cure.published import SOURCE, published_table
from vvb_core.companions.cure.report import cure_report, rating_studies
from vvb_core.companions.report import Report
from vvb_core.demo.examples.cure import EXAMPLE
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.workspace import Workspace
from vvb_core.studies.kinds.rating import counted_ratings
from vvb_core.studies.overview import list_studies
from vvb_core.studies.revision import study_revision
from vvb_core.web.companions.cure.artifacts import show_artifacts
from vvb_core.web.companions.cure.gallery import show_gallery
from vvb_core.web.companions.cure.results import show_gaps, show_people, show_scores
from vvb_core.web.companions.cure.study import show_rating_studies
from vvb_core.web.companions.frame import (
    open_page,
    show_about,
    show_empty,
    show_opening,
    show_statistics,
    show_tabs,
)
from vvb_core.web.context import current

_collection = cached_by_revision(load_collection)
_published = lru_cache(maxsize=1)(published_table)


def show_page() -> None:
    heading, context = open_page(COMPANION, EXAMPLE), current()
    workspace = context.workspace
    collection = _collection(workspace)
    if not collection.artifacts:
        steps = ("import DIR", "generate --config FILE", "score")
        show_empty(COMPANION, "No artifacts yet. Begin with CuRe's tables.", *steps)
        _show_published()
        return
    studies = list_studies(workspace, companion="cure")
    names = tuple(each.name for each in studies if not (context.read_only and each.is_open))
    revision = workspace.results.revision, *(study_revision(workspace, name) for name in names)
    with st.spinner("Working out the intervals"):
        report = _report(revision, workspace, names)
    show_opening(report, heading)
    tabs = {
        "Scores": lambda: show_scores(report),
        "North and South": lambda: show_gaps(report),
        "Against people": lambda: show_people(report),
        "Artifacts": lambda: show_artifacts(collection, _measures(revision, workspace, names)),
        "Images": lambda: show_gallery(collection),
        "Rating study": lambda: show_rating_studies(collection, studies),
        "Published": _show_published,
        "About": lambda: _show_about(report),
    }
    if context.read_only:
        del tabs["Rating study"]
    show_tabs(tabs)


@lru_cache(maxsize=2)
def _report(revision: Hashable, workspace: Workspace, studies: tuple[str, ...]) -> Report:
    return cure_report(workspace, studies)


@lru_cache(maxsize=2)
def _measures(revision: Hashable, workspace: Workspace, studies: tuple[str, ...]) -> Measures:
    records = rating_studies(workspace, studies)
    ratings = (rating for record in records for rating in counted_ratings(record))
    return measures_of(_collection(workspace), ratings)


def _show_published() -> None:
    show_statistics(_published(), SOURCE)


def _show_about(report: Report) -> None:
    show_about(report)
    for table in map(report.table, ("coverage", "vendi")):
        if table.rows:
            show_statistics(table, report.source)
