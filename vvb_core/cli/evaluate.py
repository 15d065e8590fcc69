"""`vvb evaluate` and `vvb compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from vvb_core.cli.calls import Terminal
from vvb_core.cli.console import EXIT_INCOMPLETE, note, print_json, print_table
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from vvb_core.errors import InputError
from vvb_core.evaluation.starters import DEFAULT_CONFIG, Starter, write_starter

if TYPE_CHECKING:
    from vvb_core.evaluation.estimate import Estimate
    from vvb_core.evaluation.run import RunSummary


def evaluate(
    manifest: Annotated[
        Path | None,
        typer.Argument(
            metavar="[MANIFEST]", help="A manifest.jsonl. Default: the workspace's samples."
        ),
    ] = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The proposers, verifiers and models.")
    ] = None,
    init: Annotated[
        Starter | None, typer.Option(help="Write a commented starting config, and stop.")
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
    max_calls: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Stop after this many calls.")
    ] = None,
    max_cost: Annotated[
        float | None, typer.Option(metavar="DOLLARS", help="Stop before this run spends more.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count calls, tokens and cost, and change nothing.")
    ] = False,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Make again the calls that failed before.")
    ] = False,
    link: Annotated[
        bool, typer.Option("--link", help="Leave images where they are, instead of copying them.")
    ] = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Run SAE and IAE on images. The same command resumes, and pays for no reply twice.

    Example: vvb evaluate manifest.jsonl --config evaluate.jsonc --max-cost 5
    """
    if init:
        write_starter(init, config or DEFAULT_CONFIG)
        print(f"Wrote {config or DEFAULT_CONFIG}. Edit it, then use it with --config.")
        return
    if config is None:
        raise InputError("Name a config with --config FILE. `--init openai` writes a starting one.")
    from vvb_core.benchmark.methods import METHODS
    from vvb_core.evaluation import run
    from vvb_core.evaluation.estimate import estimate
    from vvb_core.evaluation.plan import EvaluationRequest
    from vvb_core.store.workspace import Workspace

    request = EvaluationRequest(
        str(config),
        str(manifest) if manifest else None,
        str(materials) if materials else None,
        evaluation,
        METHODS if method == "both" else (method,),
        link,
        max_calls,
        max_cost,
        retry_failed,
    )
    if dry_run:
        with Terminal() as terminal:
            expected = estimate(Workspace(workspace), request, terminal.notify, terminal.progress)
        _show(expected, as_json)
        return
    with Terminal() as terminal:
        watcher = run.Watcher(
            terminal.notify, terminal.progress, terminal.calls, terminal.wants_stop
        )
        summary = run.evaluate(Workspace(workspace), request, watcher)
    _show(summary, as_json)
    if not summary.is_complete:
        for reason in summary.stopped:
            note(reason)
        if summary.stopped:
            note("Every reply is stored. The same command goes on from here.")
        raise typer.Exit(EXIT_INCOMPLETE)


def _show(result: "Estimate | RunSummary", as_json: bool) -> None:
    import msgspec

    from vvb_core.evaluation.estimate import Estimate
    from vvb_core.providers.tally import FAILURE_HEADER

    failures = result.failures if isinstance(result, Estimate) else result.calls.failures
    if as_json:
        print_json(msgspec.to_builtins(result))
    else:
        print(f"Evaluation: {result.title}\nPrompt pack: {result.pack}\n{result.sentence()}")
        if isinstance(result, Estimate) and result.calls:
            print_table(*result.table())
        if failures:
            print_table(FAILURE_HEADER, (group.row() for group in failures))
    if failures:
        note("Failed calls leave their samples unresolved. --retry-failed makes them again.")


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
