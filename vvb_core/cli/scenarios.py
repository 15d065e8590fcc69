"""`vvb scenarios`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from vvb_core.cli import scenario_steps
from vvb_core.cli.console import note, print_json, print_table
from vvb_core.cli.options import DEFAULT_WORKSPACE, EncodingOption, JsonOption, WorkspaceOption
from vvb_core.cli.scenario_steps import (
    DEFAULT_NAME,
    NameOption,
    OnlyOption,
    SelectedOption,
    scope_of,
)
from vvb_core.cli.writing import ForceOption
from vvb_core.errors import InputError, some_of
from vvb_core.wording import counted

if TYPE_CHECKING:
    from vvb_core.construction.catalogue import Standing
    from vvb_core.construction.choosing import Choice

app = typer.Typer(no_args_is_help=True, help="Write, screen, translate and choose scenarios.")

ScenarioId = Annotated[str, typer.Argument(metavar="ID", help="The scenario.")]
AllOption = Annotated[bool, typer.Option("--all", help="With the removed and the replaced.")]
TrialOption = Annotated[bool, typer.Option("--dry-run", help="Show it, and change nothing.")]


@app.command()
def starter(workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Load 60 model-written scenarios, in English, Chinese, Hindi and Thai."""
    from vvb_core.construction.starter import ABOUT_THE_STARTER_SET, load_starter_set
    from vvb_core.store.workspace import Workspace

    summary = load_starter_set(Workspace(workspace))
    print(summary.sentence(dry_run=False), ABOUT_THE_STARTER_SET, sep="\n")
    for notice in summary.notices:
        note(notice)


@app.command()
def add(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="TABLE...", help="With the columns dimension and scenario."),
    ],
    name: NameOption = DEFAULT_NAME,
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Add finished sentences from a table. No model is called."""
    from vvb_core.construction.pending import add_scenarios
    from vvb_core.store.workspace import Workspace

    ids = add_scenarios(Workspace(workspace), paths, name, note)
    print(f"Added {counted(len(ids), 'scenario')}: {some_of(ids)}." if ids else "Nothing new.")


app.command()(scenario_steps.build)
app.command()(scenario_steps.screen)


@app.command()
def flags(
    ruled: Annotated[bool, typer.Option("--all", help="With those already ruled on.")] = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List the flags that await a ruling."""
    from vvb_core.construction.catalogue import read_catalogue
    from vvb_core.construction.listing import flag_records, flag_table
    from vvb_core.store.workspace import Workspace

    records = flag_records(read_catalogue(Workspace(workspace)).values(), with_ruled=ruled)
    if as_json:
        print_json(records)
    elif records:
        print_table(*flag_table(records))
    else:
        print("There are no flags." if ruled else "No flag awaits a ruling.")


@app.command()
def rule(
    scenario_id: ScenarioId,
    orientation: Annotated[
        str, typer.Argument(metavar="ORIENTATION", help="As `vvb scenarios flags` gives it.")
    ],
    ruling: Annotated[
        Literal["confirm", "dismiss", "undo"],
        typer.Argument(metavar="confirm|dismiss|undo", help="Confirming removes the scenario."),
    ],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Kept with the ruling.")] = "",
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Confirm or dismiss a flag, or take a ruling back."""
    from vvb_core.construction import editing
    from vvb_core.construction.catalogue import read_catalogue
    from vvb_core.store.scenario_log import Ruling
    from vvb_core.store.workspace import Workspace

    rulings: dict[str, Ruling] = {"confirm": "confirmed", "dismiss": "dismissed"}
    opened = Workspace(workspace)
    editing.rule(opened, scenario_id, orientation, rulings.get(ruling), reason)
    standing = read_catalogue(opened)[scenario_id]
    print(f"{scenario_id}: {standing.summary()}.")
    _warn_of_samples(standing)


@app.command()
def edit(
    scenario_id: ScenarioId,
    sentence: Annotated[str | None, typer.Option(metavar="TEXT", help="In English.")] = None,
    dimension: Annotated[str | None, typer.Option(metavar="CODE", help="Such as PDI.")] = None,
    domain: Annotated[str | None, typer.Option(metavar="TEXT", help="Such as Work.")] = None,
    translation: Annotated[
        list[str] | None, typer.Option(metavar="TAG=TEXT", help="Can be repeated.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Edit a scenario. Text that images may have come from gets a new id, and is not changed."""
    from vvb_core.construction.catalogue import find, read_catalogue
    from vvb_core.construction.describing import describe_scenario, undescribed_scenarios
    from vvb_core.construction.editing import Edit, edit_scenario
    from vvb_core.store.workspace import Workspace

    if faulty := [each for each in translation or () if "=" not in each]:
        raise InputError(f"--translation {faulty[0]!r:.60} names no language. Write zh_cn=TEXT.")
    asked = Edit(sentence, dimension, domain, dict(t.split("=", 1) for t in translation or ()))
    if not asked.texts:
        raise InputError("Give --sentence, --dimension, --domain or --translation.")
    opened = Workspace(workspace)
    if scenario_id in undescribed_scenarios(opened):
        if sentence is None or domain or translation:
            raise InputError(
                f"{scenario_id} has no sentence yet. Give it one first, with --sentence and "
                "perhaps --dimension."
            )
        describe_scenario(opened, scenario_id, sentence, dimension)
        print(f"Saved the sentence of {scenario_id}.")
        return
    saved = edit_scenario(opened, find(read_catalogue(opened), scenario_id).scenario, asked)
    catalogue = read_catalogue(opened)
    print(f"Saved as {saved}: {catalogue[saved].summary()}.")
    _warn_of_samples(catalogue[scenario_id])


def _warn_of_samples(standing: "Standing") -> None:
    if not standing.is_retained and (samples := sum(standing.scenario.samples.values())):
        note(
            f"The {counted(samples, 'sample')} of {standing.scenario.id} will be left out of "
            "scores, new studies, evaluations and exports. Nothing is deleted."
        )


app.command()(scenario_steps.translate)


@app.command()
def draw(
    per_dimension: Annotated[
        int, typer.Option(metavar="N", min=1, help="The paper drew 160 for each.")
    ],
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed draws the same.")] = 0,
    unscreened: Annotated[
        bool, typer.Option("--unscreened", help="Also those that were not screened here.")
    ] = False,
    only: OnlyOption = None,
    selected: SelectedOption = False,
    dry_run: TrialOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Draw the evaluation set at random, with as many for each source dimension."""
    from vvb_core.construction import choosing
    from vvb_core.store.workspace import Workspace

    choice = choosing.draw(
        Workspace(workspace),
        per_dimension=per_dimension,
        seed=seed,
        notify=note,
        scope=scope_of(only, selected),
        unscreened=unscreened,
        dry_run=dry_run,
    )
    _show_choice(choice, dry_run, as_json)


@app.command()
def select(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="One id a line, or a scenarios.jsonl's own set."),
    ] = None,
    only: OnlyOption = None,
    encoding: EncodingOption = None,
    dry_run: TrialOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Make exactly these scenarios the evaluation set."""
    from vvb_core.construction import choosing
    from vvb_core.store.workspace import Workspace

    choice = choosing.select(Workspace(workspace), file, tuple(only or ()), note, dry_run=dry_run)
    _show_choice(choice, dry_run, as_json)


def _show_choice(choice: "Choice", dry_run: bool, as_json: bool) -> None:
    from dataclasses import asdict

    if as_json:
        print_json(asdict(choice))
    else:
        print(choice.sentence(dry_run=dry_run))


@app.command("list")
def list_(
    only: OnlyOption = None,
    selected: SelectedOption = False,
    everything: AllOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List the scenarios, and where each stands."""
    from vvb_core.construction.catalogue import describe, read_catalogue
    from vvb_core.construction.listing import scenario_record, scenario_table
    from vvb_core.store.workspace import Workspace

    catalogue = read_catalogue(Workspace(workspace))
    standings = scope_of(only, selected).within(catalogue) if catalogue else []
    shown = [each for each in standings if everything or each.is_retained]
    if as_json:
        print_json([scenario_record(each) for each in shown])
        return
    if shown:
        print_table(*scenario_table(shown))
    print(describe(standings))


@app.command()
def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")] = Path(
        "scenarios.jsonl"
    ),
    removed: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Also write the removed, as filtered_out.jsonl has them."
        ),
    ] = None,
    only: OnlyOption = None,
    selected: SelectedOption = False,
    everything: AllOption = False,
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write the scenarios in the format of the authors' scenarios.jsonl."""
    from vvb_core.construction.exporting import export_scenarios
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    scope = scope_of(only, selected)
    done = export_scenarios(
        Workspace(workspace),
        Destination(out, force=force),
        scope,
        everything=everything,
        removed_out=Destination(removed, force=force) if removed else None,
    )
    print(f"Wrote {counted(done.scenarios, 'scenario')} to {out}.")
    if removed:
        print(f"Wrote {counted(done.removed, 'removed scenario')} to {removed}.")
    if done.untranslated:
        note(f"Without all 14 prompts: {done.untranslated:,}. `vvb scenarios translate` adds them.")
    if done.left_out_with_samples:
        left_out = counted(done.left_out_with_samples, "removed or replaced scenario")
        note(f"Left out {left_out} with samples. --all writes those too.")
