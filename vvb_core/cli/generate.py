"""`vvb generate` and `vvb export prompts`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from vvb_core.cli.calls import (
    ConfigOption,
    DryRunOption,
    MaxCallsOption,
    MaxCostOption,
    RetryFailedOption,
    carry_out,
    config_or_starter,
)
from vvb_core.cli.console import EXIT_INCOMPLETE, note
from vvb_core.cli.options import DEFAULT_WORKSPACE, EncodingOption, JsonOption, WorkspaceOption
from vvb_core.cli.writing import ForceOption
from vvb_core.wording import counted

_ConditionsOption = Annotated[
    str,
    typer.Option(
        "--conditions",
        metavar="all|shared|LIST",
        help="Every condition, the six that the paper's systems share, or keys with commas.",
    ),
]
_OnlyOption = Annotated[
    list[str] | None,
    typer.Option(
        "--only",
        metavar="PATTERN",
        help="Scenarios by id, or as in 'starter_*'. Default: the evaluation set, or else all.",
    ),
]
_SeedsOption = Annotated[
    int,
    typer.Option(
        "--seeds", metavar="N", min=1, help="Images for each prompt. The second's id ends __seed2."
    ),
]


def generate(
    config: ConfigOption = None,
    init: Annotated[
        Literal["openai", "gemini", "diffusers"] | None,
        typer.Option(help="Write a commented starting config, and stop."),
    ] = None,
    conditions: _ConditionsOption = "shared",
    only: _OnlyOption = None,
    seeds: _SeedsOption = 1,
    instructions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own instructions for the config's rewriter."),
    ] = None,
    max_calls: MaxCallsOption = None,
    max_cost: MaxCostOption = None,
    dry_run: DryRunOption = False,
    retry_failed: RetryFailedOption = False,
    force: ForceOption = False,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Make images from the scenarios. The same command resumes, and pays for no image twice.

    Example: vvb generate --config generate.jsonc --max-cost 20
    """
    path = config_or_starter("generate", config, init, force=force)
    from vvb_core.construction.generation import Generating, GenerationRequest
    from vvb_core.providers.budget import Limits
    from vvb_core.store.workspace import Workspace

    request = GenerationRequest(
        config=str(path),
        conditions=conditions,
        only=tuple(only or ()),
        instructions=str(instructions) if instructions else None,
        seeds=seeds,
    )
    carry_out(
        lambda notify: Generating(Workspace(workspace), request, notify),
        Limits(max_calls=max_calls, max_cost=max_cost, retry_failed=retry_failed),
        dry_run=dry_run,
        as_json=as_json,
    )


def prompts(
    system: Annotated[str, typer.Option(metavar="NAME", help="An id for your generator.")],
    conditions: _ConditionsOption = "shared",
    only: _OnlyOption = None,
    seeds: _SeedsOption = 1,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")] = Path(
        "prompts.csv"
    ),
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write the prompts for a generator that you run yourself, with the file names to use."""
    from vvb_core.construction.commissions import Commission, export_prompts
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    commission = Commission.of(Workspace(workspace), conditions, only or (), note, seeds)
    export_prompts(Workspace(workspace), commission, system, Destination(out, force=force))
    # Not on standard output, which may be the file itself.
    note(
        f"Wrote {counted(len(commission.prompts), 'prompt')} to {out}. Save each image under its "
        "file_name in one folder, then run `vvb import FOLDER`."
    )
    if commission.untranslated:
        raise typer.Exit(EXIT_INCOMPLETE)
