"""`vvb study report`."""

from typing import Annotated

import typer

from vvb_core.cli.agreement_output import EpsilonOption, OutOption, deliver
from vvb_core.cli.options import (
    DEFAULT_WORKSPACE,
    JsonOption,
    JudgeOption,
    StudyName,
    WorkspaceOption,
)
from vvb_core.cli.writing import ForceOption


def report(
    name: StudyName,
    judge: JudgeOption = None,
    out: OutOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    epsilon: EpsilonOption = 0.15,
    names: Annotated[
        bool, typer.Option("--names", help="Show reviewers' names beside R1, R2, ...")
    ] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Report how the reviewers agree with each other, and how judges agree with them.

    Without --judge, the judges are those that the study was made to check, if any.
    The first two are compared.

    Example: vvb study report pilot --out pilot-report
    """
    from vvb_core.analysis.agreement.study_report import study_report
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    found = study_report(
        Workspace(workspace), name, judges=judge or (), epsilon=epsilon, names=names
    )
    deliver(found, out=Destination(out, force=force) if out else None, as_json=as_json)
