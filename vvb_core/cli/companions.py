"""What the companions' commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vvb_core.cli.console import note, print_json, print_statistics

if TYPE_CHECKING:
    from collections.abc import Collection

    from vvb_core.companions.report import Report
    from vvb_core.store.exports import Destination

PathsArgument = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zip files.")
]
OutOption = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="Write CSV, JSON and xlsx files.")
]
SimulatedOption = Annotated[
    bool, typer.Option("--simulated", help="Label it as simulated wherever it appears.")
]
DryRunOption = Annotated[
    bool, typer.Option("--dry-run", help="Check everything, and change nothing.")
]
LinkOption = Annotated[
    bool, typer.Option("--link", help="Leave images where they are, instead of copying them.")
]


def only(noun: str, metavar: str = "NAME") -> Any:
    """The option, named for its noun, that narrows a command to some of them."""
    return typer.Option(f"--{noun}", metavar=metavar, help=f"Only this {noun}; repeatable.")


def deliver_report(
    report: "Report",
    *,
    printed: "Collection[str]",
    kind: str,
    out: "Destination | None",
    as_json: bool,
) -> None:
    """`printed` are the keys of the tables that the terminal shows. JSON and files have all."""
    if out:
        from vvb_core.reports.files import contents_of

        written = out.write_folder(kind, contents_of(report.files()))
        note(f"Wrote {', '.join(path.name for path in written)} to {out}.")
    if as_json:
        print_json(report.as_json())
        return
    print(report.summary, *report.warnings, "", sep="\n")
    for name, text in report.about.items():
        print(f"{name}: {text}")
    for table in [] if out else report.tables:
        if table.key in printed and table.rows:
            print_statistics(table)
