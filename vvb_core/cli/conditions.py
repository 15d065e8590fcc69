"""`vvb conditions`."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.console import note, print_json, print_table
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from vvb_core.wording import counted


def conditions(
    add: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Languages and cues, shaped as rendering.json is."),
    ] = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List the prompt languages and cues, or add your own."""
    from vvb_core.benchmark.conditions import SHARED_CONDITIONS
    from vvb_core.benchmark.prompts import conditions_of, render_prompt
    from vvb_core.construction.conditions import add_conditions
    from vvb_core.store.languages import prompt_languages
    from vvb_core.store.workspace import Workspace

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
