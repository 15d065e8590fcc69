"""The options that both agreement commands share, and how a report reaches the terminal."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vvb_core.cli.console import note, print_json, print_statistics

if TYPE_CHECKING:
    from vvb_core.analysis.agreement.ratings_report import RatingsReport
    from vvb_core.analysis.agreement.study_report import StudyReport
    from vvb_core.store.exports import Destination

EpsilonOption = Annotated[
    float,
    typer.Option(
        metavar="X",
        help="The Alternative Annotator Test's allowance: 0.2 for experts, 0.15 for trained "
        "reviewers, 0.1 for crowd workers. Fix it before seeing results.",
    ),
]
OutOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Write CSV, JSON, xlsx, LaTeX, HTML and a methods paragraph."),
]

_PRINTED = (
    *("references", "judges", "comparison", "with_cards", "reviewers", "labels", "groups"),
    *("group_pairs", "group_closeness", "ceiling", "alt_test"),
)


def deliver(
    report: "StudyReport | RatingsReport", *, out: "Destination | None", as_json: bool
) -> None:
    """Writes the exports if asked. Prints the JSON, or else the findings and the main tables."""
    if out:
        from vvb_core.reports.agreement.files import write_report

        note(f"Wrote {', '.join(path.name for path in write_report(report, out))} to {out}.")
    if as_json:
        print_json(report.as_json())
        return
    from vvb_core.reports.agreement.document import document_of

    document = document_of(report)
    print(document.summary, *document.verdicts, *document.warnings, "", sep="\n")
    for name, text in {"Data": document.source, **document.facts}.items():
        print(f"{name}: {text}")
    primary = next((table.reference for table in document.tables if table.reference), "")
    for table in [] if out else document.find(*_PRINTED, reference=primary):
        print_statistics(table)
