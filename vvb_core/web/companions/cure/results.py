"""The tabs that show the report."""

from dataclasses import replace

import streamlit as st

from vvb_core.companions.charts import heat_map, interval_chart
from vvb_core.companions.cure import COMPANION
from vvb_core.companions.cure.measures import RATING_MEANINGS, meaning_of
from vvb_core.companions.cure.report_tables import GROUPINGS
from vvb_core.companions.report import Column, Report, Table
from vvb_core.web.charts import show_chart
from vvb_core.web.companions.cure.artifacts import artifacts_of, measure_name
from vvb_core.web.companions.frame import choice, show_empty, show_statistics
from vvb_core.web.widgets import empty_state, url_choice


def show_scores(report: Report) -> None:
    scores = report.table("scores")
    if not scores.rows:
        show_empty(COMPANION, "Nothing is scored yet.", "generate --config FILE", "score")
        return
    groupings = {by: title for by, title in GROUPINGS.items() if report.table(f"by_{by}").rows}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measures = {measure_name(row["scorer"], row["encoder"]): row for row in scores.rows}
        chosen = measures[choice("Scorer", "scorer", list(measures), width=460)]
        by = url_choice("By", "by", groupings, tabs=True)
    measure = {"scorer": chosen["scorer"], "encoder": chosen["encoder"]}
    title = f"{measure_name(**measure)}, by {groupings[by].lower()}"
    caption = f"{chosen['scorer']}: {meaning_of(str(chosen['scorer']))}"
    table = report.table(f"by_{by}").where(**measure)
    if by == "region":
        chart = heat_map(
            table,
            "mean",
            rows=by,
            columns="system",
            centre=None,
            title=title,
            source=report.source,
            link=artifacts_of,
            caption=caption,
        )
    else:
        chart = interval_chart(
            table,
            "mean",
            rows=by,
            series="system",
            title=title,
            source=report.source,
            link=artifacts_of,
            caption=caption,
        )
    show_chart(chart)
    own = scores.where(**measure)
    unused = () if "change" in chosen else ("change",)
    show_statistics(
        own.without("scorer", "better", *unused), report.source, artifacts_of, "artifacts"
    )
    if (differences := report.table("differences").where(**measure)).rows:
        show_statistics(
            differences.without("scorer", "encoder"), report.source, artifacts_of, "artifacts"
        )


def show_gaps(report: Report) -> None:
    gaps = report.table("gaps")
    if not gaps.rows:
        empty_state("This needs scores or ratings of artifacts from both the North and the South.")
        return
    encoder = choice("Encoder", "encoder", gaps.labels("encoder"), width=460)
    table = gaps.where(encoder=encoder)
    chart = interval_chart(
        _with_measures(table, encoders=False),
        "gap",
        rows="measure",
        series="system",
        reference=0,
        title=f"Global North minus Global South: {encoder}",
        source=report.source,
        link=artifacts_of,
        caption=" ".join(
            ["↓ marks a scorer on which lower is better.", *_rating_meanings(table, "scorer")]
        ),
    )
    show_chart(chart)
    show_statistics(table.without("encoder"), report.source, artifacts_of, "artifacts")


def show_people(report: Report) -> None:
    correlations, raters = report.table("correlations"), report.table("raters")
    if correlations.rows:
        ratings = correlations.labels("rating")
        # Buttons read Markdown, in which a star begins italics.
        labels = {name: name.replace("*", r"\*") for name in ratings}
        rating = url_choice("People's rating", "rating", labels, tabs=True)
        table = correlations.where(rating=rating)
        chart = interval_chart(
            _with_measures(table, encoders=len(table.labels("encoder")) > 1),
            "rho",
            rows="measure",
            series="system",
            reference=0,
            title=f"Each scorer against {rating}",
            source=report.source,
            link=artifacts_of,
            caption=f"{rating}: {RATING_MEANINGS[rating]} "
            "A good scorer marked ↓ lies left of zero.",
        )
        show_chart(chart)
        show_statistics(table.without("rating"), report.source, artifacts_of, "artifacts")
    else:
        empty_state("This needs both scores and the answers of a rating study.")
    if raters.rows:
        raters = replace(raters, note=" ".join([raters.note, *_rating_meanings(raters, "rating")]))
        show_statistics(raters, report.source, artifacts_of, "artifacts")


def _rating_meanings(table: Table, column: str) -> list[str]:
    return [
        f"{name}: {RATING_MEANINGS[name]}"
        for name in table.labels(column)
        if name in RATING_MEANINGS
    ]


def _with_measures(table: Table, *, encoders: bool) -> Table:
    """With a column that names each line of a chart."""
    rows = []
    for row in table.rows:
        name = f"{row['scorer']}{' ↓' * (row['better'] == 'lower')}"
        rows.append({**row, "measure": measure_name(name, row["encoder"]) if encoders else name})
    return replace(table, columns=[Column("measure", "Measure"), *table.columns], rows=rows)
