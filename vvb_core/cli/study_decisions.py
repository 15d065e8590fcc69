"""`vvb study judgments` and `vvb study import-decisions`: answers out, and decisions in."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.console import note
from vvb_core.cli.options import DEFAULT_WORKSPACE, EncodingOption, StudyName, WorkspaceOption
from vvb_core.cli.writing import ForceOption
from vvb_core.wording import counted


def judgments(
    name: StudyName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv, .tsv or .xlsx file.")],
    history: Annotated[
        bool, typer.Option("--history", help="Also answers that were changed or taken back.")
    ] = False,
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write every current answer."""
    from vvb_core.formats.table_exports import write_table
    from vvb_core.reports.judgments import HEADER, judgment_rows
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    rows = judgment_rows(Workspace(workspace), name, history=history)
    write_table(Destination(out, force=force), "judgments", HEADER, rows)
    note(f"Wrote {counted(len(rows), 'answer')} to {out}.")


def import_decisions(
    name: StudyName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV or xlsx.")],
    template: Annotated[
        bool, typer.Option("--template", help="Write FILE as a blank sheet to fill in, instead.")
    ] = False,
    new_reviewer: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="This name is a new person, who takes a free seat."),
    ] = None,
    simulated: Annotated[
        bool, typer.Option("--simulated", help="The decisions are scripted, not people's.")
    ] = False,
    encoding: EncodingOption = None,
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Add decisions that reviewers made in a spreadsheet.

    Its columns are sample_id, orientation, reviewer and decision (yes, no or unsure).
    """
    from vvb_core.formats.table_exports import write_table
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies import decision_sheets, imported_decisions
    from vvb_core.studies.record import load_study

    opened = Workspace(workspace)
    if template:
        rows = decision_sheets.blank_rows(load_study(opened, name))
        write_table(Destination(file, force=force), "blank sheet", decision_sheets.HEADER, rows)
        note(f"Wrote {file}. Fill in its decision column, then import it.")
    else:
        imported = imported_decisions.import_decisions(
            opened, name, file, note, new_reviewers=new_reviewer or (), simulated=simulated
        )
        print(imported.sentence)
