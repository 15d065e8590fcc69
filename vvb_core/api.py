"""The functions for notebooks. They take and return plain data, never the core's own classes."""

import warnings
from dataclasses import asdict
from typing import Any

from pandas import DataFrame
from plotly.graph_objects import Figure

from vvb_core.analysis.agreement.ratings_report import ratings_report
from vvb_core.analysis.agreement.study_report import study_report as _study_report
from vvb_core.analysis.base import Analysis
from vvb_core.analysis.evaluated import analyze
from vvb_core.analysis.published import published_analysis
from vvb_core.arguments import Flag, Frame, Location, Name, Names, Number, checked, listed
from vvb_core.errors import InputError
from vvb_core.importing import importer
from vvb_core.judges import choose_judges, list_judges
from vvb_core.reports import frames, stored_frames
from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.store.workspace import Workspace


@checked
def import_files(
    workspace: Location,
    *paths: Location,
    evaluation: Name | None = None,
    link: Flag = False,
    simulated: Flag = False,
    dry_run: Flag = False,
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


@checked
def samples(workspace: Location) -> DataFrame:
    """Each sample's system, scenario, condition, seed, prompt, and the path of its image."""
    return stored_frames.samples_frame(Workspace.existing(workspace))


@checked
def decisions(workspace: Location, judge: Names | None = None) -> DataFrame:
    """Every known decision of the judges named, or of all judges. What is unknown has no row."""
    opened = Workspace.existing(workspace)
    chosen = list_judges(opened) if judge is None else choose_judges(opened, listed(judge))
    return stored_frames.decisions_frame(opened, chosen)


@checked
def evidence(workspace: Location, evaluation: Name | None = None) -> DataFrame:
    """An evaluation's pieces of evidence, with each verifier's verdict and reasoning."""
    return stored_frames.evidence_frame(Workspace.existing(workspace), evaluation)


@checked
def judgments(workspace: Location, study: Name, *, history: Flag = False) -> DataFrame:
    """A study's answers, as `vvb study judgments` writes them."""
    return stored_frames.judgments_frame(Workspace.existing(workspace), study, history=history)


@checked
def profiles(
    workspace: Location | None = None,
    *,
    judge: Names | None = None,
    evaluation: Name | None = None,
    published: Flag = False,
    conditions: Names | None = None,
    systems: Names | None = None,
    include_retired: Flag = False,
) -> DataFrame:
    """A score with its counts and intervals, for each system, judge and dimension."""
    analysis = _analysis(workspace, listed(judge), evaluation, published, include_retired)
    return frames.profiles_frame(analysis, listed(conditions), listed(systems) or None)


@checked
def shifts(
    workspace: Location | None = None,
    *,
    judge: Names | None = None,
    evaluation: Name | None = None,
    published: Flag = False,
    conditions: Names | None = None,
    systems: Names | None = None,
    include_retired: Flag = False,
) -> DataFrame:
    """The change of each score between two conditions, on the scenarios that both have."""
    analysis = _analysis(workspace, listed(judge), evaluation, published, include_retired)
    return frames.shifts_frame(analysis, listed(conditions), listed(systems) or None)


@checked
def radar(profiles: Frame) -> Figure:
    """A radar for each judge, from any rows of what `profiles` returns."""
    return frames.radar_figure(profiles)


@checked
def cdf(shifts: Frame) -> Figure:
    """The distribution of absolute changes, from any rows of what `shifts` returns."""
    return frames.cdf_figure(shifts)


@checked
def study_report(
    workspace: Location, name: Name, *, judge: Names | None = None, epsilon: Number = EPSILON
) -> dict[str, Any]:
    """What `vvb study report --json` prints."""
    opened = Workspace.existing(workspace)
    return _study_report(opened, name, judges=listed(judge), epsilon=epsilon).as_json()


@checked
def agreement(
    file: Location,
    *,
    models: Names = (),
    cluster_separator: Name | None = None,
    epsilon: Number = EPSILON,
) -> dict[str, Any]:
    """What `vvb agreement --json` prints."""
    return ratings_report(
        file,
        models=listed(models),
        cluster_separator=cluster_separator,
        epsilon=epsilon,
        notify=warnings.warn,
    ).as_json()


def _analysis(
    workspace: Location | None,
    judges: list[str],
    evaluation: str | None,
    published: bool,
    include_retired: bool,
) -> Analysis:
    if published and workspace is None and evaluation is None and not judges:
        return published_analysis()
    if published or workspace is None:
        raise InputError("Give either a workspace or published=True.")
    opened = Workspace.existing(workspace)
    return analyze(opened, evaluation, judges=judges, include_retired=include_retired)
