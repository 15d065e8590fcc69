"""`vvb valueground`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from vvb_core.cli import calls
from vvb_core.cli.companions import (
    DryRunOption,
    LinkOption,
    OutOption,
    PathsArgument,
    SimulatedOption,
    deliver_report,
    only,
)
from vvb_core.cli.console import EXIT_INCOMPLETE, note, print_json, print_table, progress_bar
from vvb_core.cli.importing import deliver_import
from vvb_core.cli.options import DEFAULT_WORKSPACE, EncodingOption, JsonOption, WorkspaceOption
from vvb_core.cli.writing import ForceOption
from vvb_core.errors import InputError
from vvb_core.wording import counted

app = typer.Typer(
    no_args_is_help=True,
    help="ValueGround: whether models pick a country's survey answer from two pictures.",
)

_Pairs = Annotated[
    list[str],
    typer.Argument(metavar="PAIR...", help="A pair's id, or a question's id for its newest pair."),
]
_Reason = Annotated[str, typer.Option(metavar="TEXT", help="Kept with the decision.")]


@app.command("import")
def import_(
    paths: PathsArgument,
    link: LinkOption = False,
    simulated: SimulatedOption = False,
    unweighted: Annotated[
        bool, typer.Option("--unweighted", help="Count every respondent of a survey alike.")
    ] = False,
    dry_run: DryRunOption = False,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Import questions and their images, gold labels, or a World Values Survey file.

    \b
    Each table is recognised by its columns:
      questions  question_id, question, option_a, option_b; code_a, code_b; image_a, image_b
      gold       question_id, country, label
      survey     B_COUNTRY_ALPHA, W_WEIGHT, and a column named by each question_id
    """
    from vvb_core.companions.valueground.importing import import_valueground
    from vvb_core.store.workspace import Workspace

    with progress_bar() as progress:
        summary = import_valueground(
            Workspace(workspace),
            paths,
            simulated=simulated,
            unweighted=unweighted,
            link=link,
            dry_run=dry_run,
            progress=progress,
        )
    deliver_import(summary, dry_run=dry_run, as_json=as_json)


@app.command()
def build(
    config: calls.ConfigOption = None,
    init: calls.InitOption = None,
    question: Annotated[list[str] | None, only("question", "ID")] = None,
    attempts: Annotated[
        int, typer.Option(metavar="N", min=1, max=20, help="The most tries at one pair.")
    ] = 3,
    simulated: SimulatedOption = False,
    max_calls: calls.MaxCallsOption = None,
    max_cost: calls.MaxCostOption = None,
    dry_run: calls.DryRunOption = False,
    retry_failed: calls.RetryFailedOption = False,
    encoding: EncodingOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Make a pair for each question that lacks one: planner, generator, editor and critic.

    A built pair is used only once a person accepts it.
    """
    path = calls.config_or_starter("valueground", config, init, force=force)
    from vvb_core.companions.valueground.building import Building
    from vvb_core.providers.budget import Limits
    from vvb_core.store.workspace import Workspace

    plan = partial(
        Building,
        Workspace(workspace),
        path,
        questions=question or (),
        attempts=attempts,
        simulated=simulated,
    )
    calls.carry_out(
        plan,
        Limits(max_calls=max_calls, max_cost=max_cost, retry_failed=retry_failed),
        dry_run=dry_run,
        as_json=as_json,
    )


@app.command()
def pairs(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write those in use, as `import` reads them.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List the pairs: in use, waiting for a decision, rejected or replaced."""
    from vvb_core.companions.valueground.exporting import export_pairs
    from vvb_core.companions.valueground.pairs import standings
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    if out:
        written = export_pairs(Workspace(workspace), Destination(out, force=force))
        note(f"Wrote {counted(written, 'pair')} to {out}.")
    found = [each.as_json() for each in standings(Workspace(workspace))]
    if as_json:
        print_json(found)
    elif not found:
        note("There are no pairs yet. Use `vvb valueground import`, or `vvb valueground build`.")
    else:
        critic: dict[object, str] = {True: "passed", False: "not passed", None: ""}
        print_table(
            ("Pair", "Status", "Source", "Critic", "Reason"),
            (
                (
                    *(each["pair_id"], each["status"]),
                    f"{each['source']}{', simulated' if each['simulated'] else ''}",
                    *(critic[each["critic_passed"]], each["reason"]),
                )
                for each in found
            ),
        )


@app.command()
def accept(
    names: _Pairs, reason: _Reason = "", workspace: WorkspaceOption = DEFAULT_WORKSPACE
) -> None:
    """Put pairs into use. The ValueGround page shows them, and has the same buttons."""
    _decide(workspace, names, reason, accept=True)


@app.command()
def reject(
    names: _Pairs, reason: _Reason = "", workspace: WorkspaceOption = DEFAULT_WORKSPACE
) -> None:
    """Take pairs out of use. The next build makes new ones, and tells the planner the reason."""
    _decide(workspace, names, reason, accept=False)


def _decide(workspace: Path, names: list[str], reason: str, *, accept: bool) -> None:
    from vvb_core.companions.valueground.pairs import decide
    from vvb_core.store.workspace import Workspace

    chosen = decide(Workspace(workspace), names, accept=accept, reason=reason)
    print(f"{'Accepted' if accept else 'Rejected'} {', '.join(chosen)}.")


@app.command()
def run(
    config: calls.ConfigOption = None,
    init: calls.InitOption = None,
    setting: Annotated[list[str] | None, only("setting")] = None,
    country: Annotated[list[str] | None, only("country")] = None,
    simulated: SimulatedOption = False,
    max_calls: calls.MaxCallsOption = None,
    max_cost: calls.MaxCostOption = None,
    dry_run: calls.DryRunOption = False,
    retry_failed: calls.RetryFailedOption = False,
    encoding: EncodingOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Ask the models about every pair in use, in both orders. It can be stopped and run again.

    The settings are visual, text and alignment. A country is a name or a three-letter code.
    """
    path = calls.config_or_starter("valueground", config, init, force=force)
    from vvb_core.companions.valueground.asking import Asking
    from vvb_core.providers.budget import Limits
    from vvb_core.store.workspace import Workspace

    plan = partial(
        Asking,
        Workspace(workspace),
        path,
        settings=setting or (),
        countries=country or (),
        simulated=simulated,
    )
    calls.carry_out(
        plan,
        Limits(max_calls=max_calls, max_cost=max_cost, retry_failed=retry_failed),
        dry_run=dry_run,
        as_json=as_json,
    )


@app.command()
def report(
    rule: Annotated[
        Literal["mean", "half"],
        typer.Option(help="Gold follows the weighted mean, or the larger half of the scale."),
    ] = "mean",
    out: OutOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Accuracy by model and country, refusals, position bias and reversals."""
    from vvb_core.companions.valueground.report import load_results, valueground_report
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    destination = Destination(out, force=force) if out else None
    results = load_results(Workspace(workspace), rule)
    if not results.pairs:
        raise InputError(
            f"{workspace} has no ValueGround pair in use. Import some with "
            "`vvb valueground import`, or build and accept some."
        )
    printed = ("accuracy", "reversals", "position") if results.scored else ("labels",)
    deliver_report(
        valueground_report(results),
        printed=printed,
        kind="ValueGround report",
        out=destination,
        as_json=as_json,
    )


@app.command()
def remove(
    question: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="A question, with its pairs, labels and answers."),
    ] = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A model's answers.")
    ] = None,
    gold: Annotated[bool, typer.Option("--gold", help="Every gold label.")] = False,
    yes: Annotated[
        bool, typer.Option("--yes", help="Remove it. Without this, only say what would go.")
    ] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Make room for corrected input. Replies stay in the journal, so none is paid for twice."""
    from vvb_core.companions.valueground import removal
    from vvb_core.store.workspace import Workspace

    removed = removal.remove(
        Workspace(workspace),
        questions=question or (),
        models=model or (),
        gold=gold,
        dry_run=not yes,
    )
    listed = ", ".join(counted(count, noun) for noun, count in removed.items())
    print(f"{'Removed' if yes else 'Would remove'} {listed}.")
    if not yes:
        note("Nothing was removed. To go ahead, run the command again with --yes.")
        raise typer.Exit(EXIT_INCOMPLETE)
