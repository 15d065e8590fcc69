"""`vvb agreement`: agreement in ratings that were made elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.agreement_output import EpsilonOption, OutOption, deliver
from vvb_core.cli.options import EncodingOption, JsonOption
from vvb_core.cli.writing import ForceOption

Several = list[str] | None


def agreement(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="CSV, TSV, xlsx or JSON. Several are joined."),
    ],
    models: Annotated[
        str,
        typer.Option(metavar="A,B", help="The raters that are models. The first two are compared."),
    ] = "",
    item_column: Annotated[
        Several,
        typer.Option(
            metavar="NAME",
            help="Names the item; repeat it if several do together. '(row)' makes each row an "
            "item, and '(none)' each label column.",
        ),
    ] = None,
    rater_column: Annotated[
        Several,
        typer.Option(
            metavar="NAME",
            help="Names the rater; in a wide table, repeat it for each rater's column. "
            "Also '(row)', '(file)', '(sheet)' or '(none)'.",
        ),
    ] = None,
    label_column: Annotated[
        Several,
        typer.Option(metavar="NAME", help="Holds the label. Repeat it for several questions."),
    ] = None,
    count_column: Annotated[
        Several,
        typer.Option(
            metavar="NAME", help="Counts the raters who gave the label in its title. Repeat it."
        ),
    ] = None,
    group_column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Names the rater's group, to compare the groups."),
    ] = None,
    cluster_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="Names the item's cluster.")
    ] = None,
    cluster_separator: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT",
            help="An item's cluster is the part of its name before this; '' for no clusters. "
            "Default: a cluster column, else / in names such as prompt/system.",
        ),
    ] = None,
    labels: Annotated[
        str, typer.Option(metavar="A,B,...", help="Every possible label, lowest first.")
    ] = "",
    missing: Annotated[
        Several,
        typer.Option(metavar="CODE", help="Means no answer, such as -99. Repeat it for more."),
    ] = None,
    leave_out: Annotated[
        Several,
        typer.Option(metavar="COLUMN=VALUE", help="Leave out these rows. Repeat it for more."),
    ] = None,
    sheet: Annotated[
        Several,
        typer.Option(metavar="NAME", help="Read only this sheet. Repeat it to join several."),
    ] = None,
    encoding: EncodingOption = None,
    epsilon: EpsilonOption = 0.15,
    out: OutOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Measure agreement in a table of ratings, or in an annotation or survey tool's export.

    A table is long (item, rater, label) or wide (item, then a column for each rater). A file that
    could be read in two ways is refused, with the flags for each. Needs no workspace.

    Example: vvb agreement ratings.csv --models m1,m2
    """
    from vvb_core.analysis.agreement.ratings_report import ratings_report
    from vvb_core.store.exports import Destination

    report = ratings_report(
        files,
        models=models,
        item_column=item_column,
        rater_column=rater_column,
        label_column=label_column,
        count_column=count_column,
        group_column=group_column,
        cluster_column=cluster_column,
        cluster_separator=cluster_separator,
        labels=labels,
        missing=missing,
        leave_out=leave_out,
        sheet=sheet,
        epsilon=epsilon,
    )
    deliver(
        report, out=Destination(out, force=force, inputs=files) if out else None, as_json=as_json
    )
