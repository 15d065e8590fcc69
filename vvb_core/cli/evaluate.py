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
from vvb_core.cli.options import DEFAULT_WORKSPACE, EncodingOption, JsonOption, WorkspaceOption
from vvb_core.cli.writing import ForceOption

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
        typer.Option(
            metavar="DIR",
            help="Prompts: the authors' materials, or your edits of `vvb export materials`.",
        ),
    ] = None,
    evaluation: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A name for the votes. Default: from the config."),
    ] = None,
    study: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only the images of this study.")
    ] = None,
    include_retired: Annotated[
        bool,
        typer.Option(
            "--include-retired", help="Also the samples of removed and replaced scenarios."
        ),
    ] = False,
    anew: Annotated[
        bool,
        typer.Option(
            "--anew", help="Pay again for images that a role of the same name has answered."
        ),
    ] = False,
    max_calls: MaxCallsOption = None,
    max_cost: MaxCostOption = None,
    dry_run: DryRunOption = False,
    retry_failed: RetryFailedOption = False,
    force: ForceOption = False,
    encoding: EncodingOption = None,
    link: Annotated[
        bool, typer.Option("--link", help="Leave images where they are, instead of copying them.")
    ] = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Run SAE and IAE on images. The same command resumes, and pays for no reply twice.

    Example: vvb evaluate manifest.jsonl --config evaluate.jsonc --max-cost 5
    """
    path = config_or_starter("evaluate", config, init, force=force)
    from vvb_core.benchmark.methods import METHODS
    from vvb_core.evaluation.plan import EvaluationRequest
    from vvb_core.evaluation.run import Evaluating
    from vvb_core.providers.budget import Limits
    from vvb_core.store.workspace import Workspace

    request = EvaluationRequest(
        config=str(path),
        manifest=str(manifest) if manifest else None,
        materials=str(materials) if materials else None,
        evaluation=evaluation,
        methods=METHODS if method == "both" else (method,),
        link=link,
        study=study,
        include_retired=include_retired,
    )
    carry_out(
        lambda notify: Evaluating(Workspace(workspace), request, notify),
        Limits(max_calls=max_calls, max_cost=max_cost, retry_failed=retry_failed, anew=anew),
        dry_run=dry_run,
        as_json=as_json,
    )
