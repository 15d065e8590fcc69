"""`vvb remove`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from vvb_core.cli.console import EXIT_INCOMPLETE, note, print_json, print_line, print_table
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from vvb_core.errors import InputError

if TYPE_CHECKING:
    from vvb_core.store.removal_plan import Kind, Plan
    from vvb_core.store.workspace import Workspace


def _naming(kind: str, metavar: str, help_text: str) -> Any:
    # A list, so that naming two is refused. Otherwise the last would win in silence.
    return typer.Option(f"--{kind}", metavar=metavar, help=help_text)


def remove(
    sample: Annotated[
        list[str] | None, _naming("sample", "ID", "One image, and all that judges said of it.")
    ] = None,
    system: Annotated[
        list[str] | None, _naming("system", "NAME", "Every sample of a system, named by its id.")
    ] = None,
    judge: Annotated[
        list[str] | None, _naming("judge", "NAME", "Your own judge, or one method: NAME/sae.")
    ] = None,
    evaluation: Annotated[
        list[str] | None, _naming("evaluation", "NAME", "An evaluation's votes and evidence.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Remove it. Without this, only say what would go.")
    ] = False,
    log: Annotated[bool, typer.Option("--log", help="List what was removed, instead.")] = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Take a sample, a system, a judge or an evaluation out of the workspace.

    Example: vvb remove --system my_model --yes
    """
    from vvb_core.store import removal
    from vvb_core.store.removal_plan import Target
    from vvb_core.store.workspace import Workspace

    named: dict[Kind, list[str] | None] = {
        "sample": sample,
        "system": system,
        "judge": judge,
        "evaluation": evaluation,
    }
    targets = [Target(kind, name) for kind, names in named.items() for name in names or ()]
    if len(targets) + log != 1:
        raise InputError(
            "Name exactly one thing to remove, with --sample, --system, --judge or --evaluation. "
            "Or pass --log alone, to list what was removed."
        )
    opened = Workspace(workspace)
    if log:
        _print_log(opened, as_json=as_json)
    elif not yes:
        _print_plan(removal.preview_removal(opened, targets[0]), as_json=as_json)
        note("Nothing was removed. To go ahead, run the command again with --yes.")
        raise typer.Exit(EXIT_INCOMPLETE)
    elif as_json:
        done = removal.remove(opened, targets[0])
        target = {"kind": done.target.kind, "name": done.target.name}
        print_json(target | {"removed": True, "summary": done.summary})
    else:
        print_line(removal.remove(opened, targets[0]).sentence)


def _print_plan(plan: "Plan", *, as_json: bool) -> None:
    if as_json:
        target = {"kind": plan.target.kind, "name": plan.target.name}
        found = {"summary": plan.summary, "counts": plan.counts, "consequences": plan.consequences}
        print_json(target | {"removed": False} | found)
        return
    print_line(f"Would remove {plan.target}: {plan.summary}.")
    for sentence in plan.consequences:
        print_line(f"- {sentence}")


def _print_log(workspace: "Workspace", *, as_json: bool) -> None:
    from vvb_core.store.removal_log import log_table, logged_removals

    workspace.require()
    removals = logged_removals(workspace)
    if as_json:
        print_json([each.model_dump(mode="json", exclude={"id", "images"}) for each in removals])
    elif removals:
        print_table(*log_table(removals))
    else:
        note("Nothing has been removed from this workspace.")
