"""`vvb study report` and `vvb study import-decisions`."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.agreement import EpsilonOption, OutOption, deliver
from vvb_core.cli.console import note
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, StudyName, WorkspaceOption


def report(
    name: StudyName,
    out: OutOption = None,
    as_json: JsonOption = False,
    epsilon: EpsilonOption = 0.15,
    names: Annotated[
        bool, typer.Option("--names", help="Show reviewers' names beside R1, R2, ...")
    ] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Report how SAE and IAE agree with the reviewers, and the reviewers with each other.

    Example: vvb study report pilot --out pilot-report
    """
    from vvb_core.analysis.agreement.study_report import study_report
    from vvb_core.store.workspace import Workspace

    found = study_report(Workspace(workspace), name, epsilon=epsilon, names=names)
    deliver(found, out=out, as_json=as_json)


def import_decisions(
    name: StudyName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV or xlsx.")],
    template: Annotated[
        bool, typer.Option("--template", help="Write FILE as a blank sheet to fill in, instead.")
    ] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Add decisions that reviewers made in a spreadsheet.

    Its columns are sample_id, orientation, reviewer and decision (yes, no or unsure).
    """
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies import imported_decisions

    if template:
        imported_decisions.write_blank_sheet(Workspace(workspace), name, file)
        note(f"Wrote {file}. Fill in its decision column, then import it.")
    else:
        print(imported_decisions.import_decisions(Workspace(workspace), name, file, note).sentence)
