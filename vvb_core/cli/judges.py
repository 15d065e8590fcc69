"""`vvb judges`."""

from typing import Annotated

import typer

from vvb_core.cli.console import note, print_json, print_table
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption

app = typer.Typer(no_args_is_help=True, help="List the judges, and choose the default.")


@app.command("list")
def list_(as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """List the evaluations' methods, your own judges, and the closed studies."""
    from vvb_core.analysis.status import judge_records, judge_table
    from vvb_core.store.workspace import Workspace

    records = judge_records(Workspace(workspace))
    if as_json:
        print_json(records)
    elif records:
        print_table(*judge_table(records))
    else:
        note("The workspace holds no judge. `vvb status` says what to do next.")


@app.command()
def default(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="An evaluation, your own judge or a closed study.")
    ],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Choose what commands and pages use when no judge or evaluation is named."""
    from vvb_core.judges import set_default_source
    from vvb_core.store.workspace import Workspace

    print(f"{set_default_source(Workspace(workspace), name)} is now the default.")
