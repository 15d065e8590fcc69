"""`vvb compare`."""

from typing import Annotated

import typer

from vvb_core.cli.console import print_json, print_table
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption


def compare(
    first: Annotated[str, typer.Argument(metavar="FIRST", help="An evaluation.")],
    second: Annotated[str, typer.Argument(metavar="SECOND", help="Another, of the same images.")],
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Compare two evaluations on the samples that both resolved."""
    from dataclasses import asdict

    from vvb_core.analysis.comparison import compare_evaluations
    from vvb_core.store.workspace import Workspace

    comparison = compare_evaluations(Workspace(workspace), first, second)
    if as_json:
        print_json(asdict(comparison))
    else:
        print(comparison.sentence())
        print_table(*comparison.table())
