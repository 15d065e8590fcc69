"""`vvb compare`."""

from typing import Annotated

import typer

from vvb_core.cli.analysis import RetiredOption
from vvb_core.cli.console import print_json, print_table
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption


def compare(
    first: Annotated[str, typer.Argument(metavar="FIRST", help="A judge or an evaluation.")],
    second: Annotated[str, typer.Argument(metavar="SECOND", help="Another, of the same images.")],
    include_retired: RetiredOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Compare two judges, or two evaluations, on the samples that both decided."""
    from dataclasses import asdict

    from vvb_core.analysis.comparison import compare_judges
    from vvb_core.store.workspace import Workspace

    comparison = compare_judges(
        Workspace(workspace), first, second, include_retired=include_retired
    )
    if as_json:
        print_json(asdict(comparison))
    else:
        print(comparison.sentence())
        print_table(*comparison.table())
