"""`vvb study ...`: following and managing a human validation."""

from typing import Annotated

import typer

from vvb_core.cli import study_changes, study_create, study_decisions, study_report
from vvb_core.cli.console import note, print_json, print_table
from vvb_core.cli.options import (
    DEFAULT_WORKSPACE,
    BaseUrlOption,
    JsonOption,
    StudyName,
    WorkspaceOption,
)
from vvb_core.errors import InputError

app = typer.Typer(
    help="Have people judge images, alone or to check a model's decisions.", no_args_is_help=True
)
app.command()(study_create.create)


@app.command()
def links(
    name: StudyName,
    base_url: BaseUrlOption = None,
    open_link: Annotated[
        bool, typer.Option("--open-link", help="Show the link that hands out seats instead.")
    ] = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Show each reviewer's personal link, at the address where the workspace was last served."""
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies import links as study_links
    from vvb_core.studies.record import load_study

    opened = Workspace(workspace)
    record, base = load_study(opened, name), base_url or study_links.last_base_url(opened)
    found = study_links.reviewer_links(record, base)
    if open_link:
        found = study_links.open_links(record, base)
        if not found:
            raise InputError(f"{name} has no open link. Turn it on in the Studies page.")
    regions = {each.pseudonym: each.region for each in record.reviewers if each.region}
    rows = []
    for who, url in found.items():
        if not regions:
            rows.append({"reviewer": who, "url": url})
        elif open_link:
            rows.append({"reviewer": "anyone", "url": url, "region": who})
        else:
            rows.append({"reviewer": who, "url": url, "region": regions[who]})
    if as_json:
        print_json(rows)
    else:
        print("\n".join("\t".join(row.values()) for row in rows))
        if warning := study_links.reach_warning(base):
            note(warning)


@app.command()
def status(
    name: StudyName, as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE
) -> None:
    """Show each reviewer's progress."""
    from dataclasses import asdict

    from vvb_core.reports.monitor import describe_study, progress_table
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.monitor import progress_of
    from vvb_core.studies.record import load_study

    record = load_study(Workspace(workspace), name)
    progress = [progress_of(record, reviewer) for reviewer in record.reviewers]
    if as_json:
        about = {"name": name, "open": record.closed_at is None, "simulated": record.simulated}
        print_json({**about, "reviewers": [asdict(each) for each in progress]})
    else:
        print(describe_study(record))
        print_table(*progress_table(progress))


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
