"""`vvb study ...`: following and managing a human validation."""

import typer

from vvb_core.cli import study_changes, study_create, study_decisions, study_report, study_review
from vvb_core.cli.options import (
    DEFAULT_WORKSPACE,
    StudyName,
    WorkspaceOption,
)

app = typer.Typer(
    help="Have people judge images, alone or to check a model's decisions.", no_args_is_help=True
)
app.command()(study_create.create)
app.command()(study_review.links)
app.command()(study_review.crowd)
app.command()(study_review.pack)
app.command()(study_review.import_answers)
app.command()(study_review.status)
app.command()(study_changes.reviewer)


@app.command()
def close(name: StudyName, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """End the answering. Answers that arrive later stay in the reviewer's browser."""
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.management import close_study

    close_study(Workspace(workspace), name)
    print(f"{name} is closed.")


@app.command()
def reopen(name: StudyName, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Take answers again."""
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.management import reopen_study

    reopen_study(Workspace(workspace), name)
    print(f"{name} is open.")


app.command()(study_decisions.judgments)
app.command()(study_report.report)
app.command()(study_decisions.import_decisions)
app.command()(study_changes.disputes)
app.command()(study_changes.adjudicate)
app.command()(study_changes.leave_out)
app.command()(study_changes.delete)
