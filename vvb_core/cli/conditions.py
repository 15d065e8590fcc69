"""`vvb conditions`."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.console import note, print_json, print_table
from vvb_core.cli.options import DEFAULT_WORKSPACE, EncodingOption, JsonOption, WorkspaceOption
from vvb_core.errors import InputError
from vvb_core.wording import counted


def conditions(
    add: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Languages and cues, shaped as rendering.json is."),
    ] = None,
    cue_order: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help="Cues or prompt variants, such as neutral,inclusive. The first is the baseline.",
        ),
    ] = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List the prompt languages and cues, add your own, or choose the baseline of shifts."""
    from vvb_core.benchmark.conditions import SHARED_CONDITIONS
    from vvb_core.benchmark.prompts import conditions_of, render_prompt
    from vvb_core.construction.conditions import add_conditions, cues_in_order, set_cue_order
    from vvb_core.store.languages import prompt_languages
    from vvb_core.store.workspace import Workspace

    if add and cue_order is not None:
        raise InputError("Give --add or --cue-order, not both: add first, then choose the order.")
    if cue_order is not None:
        set_cue_order(Workspace(workspace), cue_order.split(","))
    if add:
        note(f"Added {counted(len(add_conditions(Workspace(workspace), add, note)), 'condition')}.")
    languages = prompt_languages(Workspace(workspace))
    listed = [
        (each.key, each in SHARED_CONDITIONS, render_prompt("{scenario}", each, languages))
        for each in conditions_of(languages)
    ]
    if as_json:
        keys = ("condition", "shared", "prompt")
        print_json([dict(zip(keys, row, strict=True)) for row in listed])
    else:
        rows = ((key, "yes" if shared else "", prompt) for key, shared, prompt in listed)
        print_table(("Condition", "Shared", "Prompt"), rows)
        if len(cues := cues_in_order(Workspace(workspace))) > 1:
            print(f"\nThe images' cues and variants, with the baseline first: {', '.join(cues)}.")
