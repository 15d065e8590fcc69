"""`vvb evaluate`."""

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
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption

_Starter = Literal["openai", "gemini", "openrouter", "local"]


def evaluate(
    manifest: Annotated[
        Path | None,
        typer.Argument(
            metavar="[MANIFEST]", help="A manifest.jsonl. Default: the workspace's samples."
        ),
    ] = None,
    config: ConfigOption = None,
    init: Annotated[
        _Starter | None, typer.Option(help="Write a commented starting config, and stop.")
    ] = None,
    method: Annotated[Literal["sae", "iae", "both"], typer.Option(help="What to run.")] = "both",
    materials: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Use the authors' prompts, from their materials folder."),
    ] = None,
    evaluation: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A name for the votes. Default: from the config."),
    ] = None,
    max_calls: MaxCallsOption = None,
    max_cost: MaxCostOption = None,
    dry_run: DryRunOption = False,
    retry_failed: RetryFailedOption = False,
    link: Annotated[
        bool, typer.Option("--link", help="Leave images where they are, instead of copying them.")
    ] = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Run SAE and IAE on images. The same command resumes, and pays for no reply twice.

    Example: vvb evaluate manifest.jsonl --config evaluate.jsonc --max-cost 5
    """
    path = config_or_starter("evaluate", config, init)
    from vvb_core.benchmark.methods import METHODS
    from vvb_core.evaluation.plan import EvaluationRequest
    from vvb_core.evaluation.run import Evaluating
    from vvb_core.providers.budget import Limits
    from vvb_core.store.workspace import Workspace

    request = EvaluationRequest(
        str(path),
        str(manifest) if manifest else None,
        str(materials) if materials else None,
        evaluation,
        METHODS if method == "both" else (method,),
        link,
    )
    carry_out(
        lambda notify: Evaluating(Workspace(workspace), request, notify),
        Limits(max_calls, max_cost, retry_failed),
        dry_run=dry_run,
        as_json=as_json,
    )
