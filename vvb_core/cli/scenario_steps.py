"""The commands of `vvb scenarios` that call models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vvb_core.cli.calls import (
    ConfigOption,
    DryRunOption,
    InitOption,
    MaxCallsOption,
    MaxCostOption,
    RetryFailedOption,
    carry_out,
    config_or_starter,
)
from vvb_core.cli.options import DEFAULT_WORKSPACE, EncodingOption, JsonOption, WorkspaceOption
from vvb_core.cli.writing import ForceOption
from vvb_core.errors import InputError

if TYPE_CHECKING:
    from vvb_core.construction.catalogue import Scope

DEFAULT_NAME = "own"

NameOption = Annotated[
    str, typer.Option("--name", metavar="NAME", help="What the ids begin with: NAME_pdi_0001.")
]
OnlyOption = Annotated[
    list[str] | None,
    typer.Option("--only", metavar="PATTERN", help="An id, or such as 'own_*'. Can be repeated."),
]
SelectedOption = Annotated[bool, typer.Option("--selected", help="Only the evaluation set.")]
MaterialsOption = Annotated[
    Path | None,
    typer.Option(
        "--materials",
        metavar="DIR",
        help="Prompts: the authors' materials, or your edits of `vvb export materials`.",
    ),
]


def scope_of(only: list[str] | None, selected: bool) -> "Scope":
    from vvb_core.construction.catalogue import Scope

    return Scope(tuple(only or ()), selected)


def build(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="CDEval's JSON files, tables, or a folder of them."),
    ] = None,
    config: ConfigOption = None,
    init: InitOption = None,
    name: NameOption = DEFAULT_NAME,
    materials: MaterialsOption = None,
    max_calls: MaxCallsOption = None,
    max_cost: MaxCostOption = None,
    dry_run: DryRunOption = False,
    retry_failed: RetryFailedOption = False,
    force: ForceOption = False,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Turn questions into concepts, and those into scenarios. The same command resumes.

    Example: vvb scenarios build questions.csv --config scenarios.jsonc --dry-run
    """
    path = config_or_starter("scenarios", config, init, force=force)
    if not paths:
        raise InputError("Name the questions: CDEval's JSON files, tables, or a folder of them.")
    from vvb_core.construction.building import Building
    from vvb_core.providers.budget import Limits
    from vvb_core.store.workspace import Workspace

    carry_out(
        lambda notify: Building(Workspace(workspace), path, paths, name, materials, notify),
        Limits(max_calls=max_calls, max_cost=max_cost, retry_failed=retry_failed),
        dry_run=dry_run,
        as_json=as_json,
    )


def screen(
    config: ConfigOption = None,
    init: InitOption = None,
    only: OnlyOption = None,
    selected: SelectedOption = False,
    materials: MaterialsOption = None,
    max_calls: MaxCallsOption = None,
    max_cost: MaxCostOption = None,
    dry_run: DryRunOption = False,
    retry_failed: RetryFailedOption = False,
    force: ForceOption = False,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Have two models flag sentences that fix an orientation. The same command resumes."""
    path, scope = (
        config_or_starter("scenarios", config, init, force=force),
        scope_of(only, selected),
    )
    from vvb_core.construction.screening import Screening
    from vvb_core.providers.budget import Limits
    from vvb_core.store.workspace import Workspace

    carry_out(
        lambda notify: Screening(Workspace(workspace), path, scope, materials, notify),
        Limits(max_calls=max_calls, max_cost=max_cost, retry_failed=retry_failed),
        dry_run=dry_run,
        as_json=as_json,
    )


def translate(
    config: ConfigOption = None,
    init: InitOption = None,
    language: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TAG",
            help="Such as sw-KE. Can be repeated. Default: all of `vvb conditions`.",
        ),
    ] = None,
    only: OnlyOption = None,
    selected: SelectedOption = False,
    materials: MaterialsOption = None,
    max_calls: MaxCallsOption = None,
    max_cost: MaxCostOption = None,
    dry_run: DryRunOption = False,
    retry_failed: RetryFailedOption = False,
    force: ForceOption = False,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Add the translations that scenarios lack. The same command resumes."""
    path, scope = (
        config_or_starter("scenarios", config, init, force=force),
        scope_of(only, selected),
    )
    from vvb_core.construction.translating import Translating
    from vvb_core.providers.budget import Limits
    from vvb_core.store.workspace import Workspace

    opened = Workspace(workspace)
    carry_out(
        lambda notify: Translating(opened, path, scope, language or (), materials, notify),
        Limits(max_calls=max_calls, max_cost=max_cost, retry_failed=retry_failed),
        dry_run=dry_run,
        as_json=as_json,
    )
