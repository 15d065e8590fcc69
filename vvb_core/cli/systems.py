"""`vvb systems`."""

from typing import TYPE_CHECKING, Annotated

import typer

from vvb_core.cli.console import note, print_json, print_table
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption

if TYPE_CHECKING:
    from vvb_core.benchmark.systems import System

app = typer.Typer(no_args_is_help=True, help="Name systems, and declare controls and refinements.")


@app.command("list")
def list_(as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """List the systems that have samples."""
    from dataclasses import asdict

    from vvb_core.store.systems import list_systems
    from vvb_core.store.workspace import Workspace

    with Workspace(workspace).results.read() as connection:
        systems = list_systems(connection)
    if as_json:
        print_json([asdict(each) for each in systems])
    elif systems:
        _print_systems(systems)
    else:
        note("The workspace holds no samples. Add some with `vvb import PATH`.")


@app.command("set")
def set_(
    system: Annotated[str, typer.Argument(metavar="ID", help="The first part of its sample ids.")],
    name: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Its name in pages and figures.")
    ] = None,
    control: Annotated[
        bool | None,
        typer.Option("--control/--no-control", help="A control is left out of findings."),
    ] = None,
    refines: Annotated[
        str | None,
        typer.Option(
            metavar="ID", help='The bare system that it rewrites prompts for; "" for none.'
        ),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Change what is known of one system. What is not given stays as it is."""
    from vvb_core.store.systems import amend_system
    from vvb_core.store.workspace import Workspace

    amended = amend_system(
        Workspace(workspace), system, name=name, is_control=control, refines=refines
    )
    _print_systems([amended])


def _print_systems(systems: "list[System]") -> None:
    print_table(
        ("System", "Name", "Control", "Refines"),
        ((s.id, s.name, "yes" if s.is_control else "no", s.refines or "") for s in systems),
    )
