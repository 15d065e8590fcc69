"""The functions for notebooks. They take and return plain data, never the core's own classes."""

import os
from dataclasses import asdict
from typing import Any

from pandas import DataFrame
from plotly.graph_objects import Figure

from vvb_core.analysis.agreement.ratings_report import ratings_report
from vvb_core.analysis.agreement.study_report import study_report as _study_report
from vvb_core.analysis.base import Analysis
from vvb_core.analysis.evaluated import analyze
from vvb_core.analysis.published import published_analysis
from vvb_core.arguments import (
    Flag,
    Frame,
    Location,
    Name,
    NameMap,
    Names,
    Number,
    Tables,
    Values,
    checked,
    listed,
)
from vvb_core.errors import InputError
from vvb_core.formats.text import decoding_as
from vvb_core.importing import importer
from vvb_core.importing.decisions import import_decisions
from vvb_core.importing.layout import Layout
from vvb_core.judges import choose_judges, list_judges
from vvb_core.reports import frames, stored_frames
from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.store.workspace import Workspace


@checked
def import_files(
    workspace: Location,
    *paths: Location,
    pattern: Name | None = None,
    table: Location | None = None,
    columns: NameMap | None = None,
    fields: NameMap | None = None,
    baseline: Name | None = None,
    judge: Name | None = None,
    evaluation: Name | None = None,
    encoding: Name | None = None,
    link: Flag = False,
    simulated: Flag = False,
    replace: Flag = False,
    dry_run: Flag = False,
) -> dict[str, Any]:
    """Does what `vvb import` does, and returns what it prints with `--json`.

    `columns` holds what `--column` gives, and `fields` what `--set` gives.
    """
    if not paths:
        raise InputError("Name the files or folders to import, after the workspace.")
    layout = Layout(
        pattern=pattern,
        table=None if table is None else os.fspath(table),
        columns=dict(columns or {}),
        templates=dict(fields or {}),
    )
    with decoding_as(encoding):
        summary = importer.import_files(
            Workspace(workspace),
            paths,
            layout=layout,
            baseline=baseline,
            judge=judge,
            evaluation=evaluation,
            link=link,
            simulated=simulated,
            replace=replace,
            dry_run=dry_run,
        )
    return asdict(summary)


@checked
def import_judge(
    workspace: Location,
    frame: Frame,
    judge: Name,
    *,
    columns: NameMap | None = None,
    fields: NameMap | None = None,
    simulated: Flag = False,
    replace: Flag = False,
    dry_run: Flag = False,
) -> dict[str, Any]:
    """Stores a frame of `sample_id`, `orientation` and `supported` as a judge of that name."""
    summary = import_decisions(
        Workspace.existing(workspace),
        frame,
        judge=judge,
        columns=columns,
        constants=fields,
        simulated=simulated,
        replace=replace,
        dry_run=dry_run,
    )
    return asdict(summary)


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
    file: Tables,
    *,
    models: Values | None = None,
    item_column: Values | None = None,
    rater_column: Values | None = None,
    label_column: Values | None = None,
    count_column: Values | None = None,
    group_column: Name | None = None,
    cluster_column: Name | None = None,
    cluster_separator: Name | None = None,
    labels: Values | None = None,
    missing: Values | None = None,
    leave_out: Names | None = None,
    sheet: Names | None = None,
    encoding: Name | None = None,
    epsilon: Number = EPSILON,
) -> dict[str, Any]:
    """What `vvb agreement --json` prints, for a frame, a file or several files."""
    return ratings_report(
        file,
        models=models,
        item_column=item_column,
        rater_column=rater_column,
        label_column=label_column,
        count_column=count_column,
        group_column=group_column,
        cluster_column=cluster_column,
        cluster_separator=cluster_separator,
        labels=labels,
        missing=missing,
        leave_out=leave_out,
        sheet=sheet,
        encoding=encoding,
        epsilon=epsilon,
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
