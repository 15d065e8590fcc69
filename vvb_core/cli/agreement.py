"""`vvb agreement`, and the way that any agreement report reaches the terminal."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vvb_core.cli.console import note, print_json, print_statistics
from vvb_core.cli.options import EncodingOption, JsonOption

if TYPE_CHECKING:
    from vvb_core.analysis.agreement.ratings_report import RatingsReport
    from vvb_core.analysis.agreement.study_report import StudyReport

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

_PRINTED = ("references", "judges", "comparison", "reviewers", "labels", "ceiling", "alt_test")


def agreement(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx or JSON.")],
    models: Annotated[
        str,
        typer.Option(metavar="A,B", help="The raters that are models. The first two are compared."),
    ] = "",
    cluster_separator: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT",
            help="An item's cluster is the part of its name before this; '' for no clusters. "
            "Default: a cluster column, else / if every item has one.",
        ),
    ] = None,
    epsilon: EpsilonOption = 0.15,
    labels: Annotated[
        str, typer.Option(metavar="A,B,...", help="Every possible label, lowest first.")
    ] = "",
    item_column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Names the item. Repeat it if several do together."),
    ] = None,
    rater_column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Names the rater. In a wide table, repeat it for each."),
    ] = None,
    label_column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Holds the label. Repeat it for several questions."),
    ] = None,
    cluster_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="Names the item's cluster.")
    ] = None,
    encoding: EncodingOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure agreement in a table of ratings, or an export of Label Studio or Potato.

    A table is long (item, rater, label) or wide (item, then a column for each rater).
    Needs no workspace. Example: vvb agreement ratings.csv --models m1,m2
    """
    from vvb_core.analysis.agreement.ratings_report import ratings_report
    from vvb_core.formats.ratings_labels import listed
    from vvb_core.formats.ratings_layout import Columns

    report = ratings_report(
        file,
        models=listed(models),
        cluster_separator=cluster_separator,
        epsilon=epsilon,
        columns=Columns(item_column or (), rater_column or (), label_column or (), cluster_column),
        labels=listed(labels),
        notify=note,
    )
    deliver(report, out=out, as_json=as_json)


def deliver(report: "StudyReport | RatingsReport", *, out: Path | None, as_json: bool) -> None:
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
