"""The functions for notebooks. They take and return plain data, never the core's own classes."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from pandas import DataFrame

from vvb_core.analysis.agreement.ratings_report import ratings_report
from vvb_core.analysis.agreement.study_report import study_report as _study_report
from vvb_core.analysis.base import Analysis
from vvb_core.analysis.evaluated import analyze
from vvb_core.analysis.published import published_analysis
from vvb_core.analysis.rows import to_frame
from vvb_core.errors import InputError
from vvb_core.importing import importer
from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.store.workspace import Workspace

Location = str | os.PathLike[str]


def import_files(
    workspace: Location,
    *paths: Location,
    evaluation: str | None = None,
    link: bool = False,
    simulated: bool = False,
    dry_run: bool = False,
) -> dict[str, Any]:
    """Does what `vvb import` does, and returns what it prints with `--json`."""
    if not paths:
        raise InputError("Name the files or folders to import, after the workspace.")
    return asdict(
        importer.import_files(
            Workspace(workspace),
            paths,
            evaluation=evaluation,
            link=link,
            simulated=simulated,
            dry_run=dry_run,
        )
    )


def profiles(
    workspace: Location | None = None, *, evaluation: str | None = None, published: bool = False
) -> DataFrame:
    """A score with its counts and intervals, for each system, method and dimension."""
    analysis = _analysis(workspace, evaluation, published)
    return _frame(analysis, analysis.profiles())


def shifts(
    workspace: Location | None = None, *, evaluation: str | None = None, published: bool = False
) -> DataFrame:
    """The change of each score between two conditions, on the scenarios that both have."""
    analysis = _analysis(workspace, evaluation, published)
    contrasts = analysis.contrasts(list(analysis.systems))
    return _frame(analysis, (row for each in contrasts for row in analysis.shifts(each)))


def study_report(workspace: Location, name: str, *, epsilon: float = EPSILON) -> dict[str, Any]:
    """What `vvb study report --json` prints."""
    return _study_report(Workspace(workspace), name, epsilon=epsilon).as_json()


def agreement(
    file: Location,
    *,
    models: Sequence[str] = (),
    cluster_separator: str | None = None,
    epsilon: float = EPSILON,
) -> dict[str, Any]:
    """What `vvb agreement --json` prints."""
    return ratings_report(
        file,
        models=models,
        cluster_separator=cluster_separator,
        epsilon=epsilon,
        notify=warnings.warn,
    ).as_json()


def _analysis(workspace: Location | None, evaluation: str | None, published: bool) -> Analysis:
    if published and workspace is None and evaluation is None:
        return published_analysis()
    if published or workspace is None:
        raise InputError("Give either a workspace or published=True.")
    return analyze(Workspace(workspace), evaluation)


def _frame(analysis: Analysis, rows: Iterable[object]) -> DataFrame:
    return to_frame(rows).assign(source=analysis.source.kind)
