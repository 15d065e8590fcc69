"""`vvb export paper`."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.console import note, print_line, progress_bar
from vvb_core.cli.options import DEFAULT_WORKSPACE, EvaluationOption, JudgeOption, WorkspaceOption
from vvb_core.cli.writing import ForceOption
from vvb_core.errors import InputError
from vvb_core.wording import counted

_KIND = "paper"


def paper(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the files.")],
    study: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The study to report. Default: the only one that fits."),
    ] = None,
    no_study: Annotated[bool, typer.Option("--no-study", help="Report only the scores.")] = False,
    judge: JudgeOption = None,
    evaluation: EvaluationOption = None,
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write a paper's section as LaTeX: methods, results, up to five tables, and three figures.

    Example: vvb export paper --out paper --study pilot
    """
    from vvb_core.reports.browser import require_browser
    from vvb_core.reports.paper.files import paper_files
    from vvb_core.reports.paper.results import paper_results
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    if study and no_study:
        raise InputError("Give --study or --no-study, not both.")
    opened, destination = Workspace.existing(workspace), Destination(out, force=force)
    destination.check_folder(_KIND, ["main.tex", "preamble.tex", "methods.tex", "results.tex"])
    require_browser()
    judges = [*filter(None, [evaluation]), *(judge or ())]
    results = paper_results(opened, study=study, judges=judges, without_study=no_study)
    with progress_bar() as progress:
        files = paper_files(results, progress)
    # An earlier export's other tables go, or they would stand beside results that are not theirs.
    destination.write_folder(_KIND, files, drop_earlier=True)
    if results.scores:
        print_line(f"Scores: {results.scores.analysis.source.label}.")
    if results.report:
        print_line(f"Agreement: study {results.report.about.study}.")
    tables, figures = (
        counted(sum(name.startswith(f"{noun}-") for name in files), noun)
        for noun in ("table", "figure")
    )
    print_line(f"Wrote {tables} and {figures} to {out}. There, run `pdflatex main` twice.")
    for sentence in results.left_out:
        note(sentence)
