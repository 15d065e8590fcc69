"""`vvb export sheet`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import parse_qs

import typer

from vvb_core.cli.console import EXIT_INCOMPLETE, note
from vvb_core.cli.options import DEFAULT_WORKSPACE, EvaluationOption, JudgeOption, WorkspaceOption
from vvb_core.cli.writing import ForceOption
from vvb_core.errors import InputError
from vvb_core.wording import counted

_Axis = Literal["scenario", "system", "condition"]


def _only(noun: str, metavar: str = "ID") -> Any:
    return typer.Option(f"--{noun}", metavar=metavar, help=f"Only this {noun}; repeatable.")


def sheet(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .pdf, .png, .jpg or .html file.")],
    link: Annotated[
        str | None,
        typer.Option("--view", metavar="LINK", help="The grid's address, copied from the browser."),
    ] = None,
    systems: Annotated[list[str] | None, _only("system")] = None,
    scenarios: Annotated[list[str] | None, _only("scenario")] = None,
    conditions: Annotated[list[str] | None, _only("condition", "LANGUAGE__CUE")] = None,
    rows: Annotated[_Axis | None, typer.Option(help="What runs down the sheet.")] = None,
    columns: Annotated[_Axis | None, typer.Option(help="What runs across it.")] = None,
    page: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="One page of the grid. Default: all.")
    ] = None,
    dimension: Annotated[
        str | None, typer.Option(metavar="CODE", help="The dimension of the labels, such as IDV.")
    ] = None,
    judge: JudgeOption = None,
    evaluation: EvaluationOption = None,
    verdicts: Annotated[
        bool, typer.Option(help="Whether to write what the judges found under each image.")
    ] = True,
    include_retired: Annotated[
        bool, typer.Option("--include-retired", help="Also show removed and replaced scenarios.")
    ] = False,
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Draw a view of the image grid as a labelled contact sheet.

    Example: vvb export sheet --out sheet.pdf --system my_model --dimension IDV
    """
    from vvb_core.analysis.grid.source import chosen_source
    from vvb_core.reports.browser import require_browser
    from vvb_core.reports.sheet import SUFFIXES, contact_sheet
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    opened, destination = Workspace.existing(workspace), Destination(out, force=force)
    if destination.check_file("contact sheet", SUFFIXES) != ".html":
        require_browser()
    given: dict[str, list[str] | str | None] = {
        "system": systems,
        "scenario": scenarios,
        "condition": conditions,
        "rows": rows,
        "columns": columns,
        "page": str(page) if page else None,
        "dimension": dimension,
        "judge": judge,
        "evaluation": evaluation,
        "retired": "1" if include_retired else None,
    }
    replaced = ("judge", "evaluation", "method") if judge or evaluation else ()
    linked = {name: values for name, values in _query_in(link).items() if name not in replaced}
    query = {**linked, **{name: value for name, value in given.items() if value}}
    source = chosen_source(opened, query, for_audience=False)
    drawn = contact_sheet(opened, source, source.view(query), verdicts=verdicts)
    destination.write_file("contact sheet", {each: partial(drawn.file, each) for each in SUFFIXES})
    print(f"Wrote a sheet of {counted(drawn.images, 'image')} to {out}.")
    for problem in drawn.problems:
        note(problem)
    if drawn.problems:
        raise typer.Exit(EXIT_INCOMPLETE)


def _query_in(link: str | None) -> dict[str, list[str]]:
    """From a whole address, or from only what follows its question mark."""
    before, mark, after = (link or "").partition("#")[0].partition("?")
    if link and "=" not in link and not before.rstrip("/").endswith("grid"):
        raise InputError(
            f"{link!r:.80} is no view of the grid. Copy the address from the Image grid page, "
            "and put it in quotes."
        )
    return parse_qs(after if mark else before)
