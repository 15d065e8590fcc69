"""The tables of a paper's section: at most five."""

from collections.abc import Iterator
from dataclasses import dataclass

from vvb_core.analysis.choices import Choices
from vvb_core.analysis.findings import headline_contrasts, summarise
from vvb_core.analysis.rows import Profile
from vvb_core.benchmark.contrasts import CHANGE_THRESHOLD
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.reports.agreement.document import Document
from vvb_core.reports.agreement.table import Table
from vvb_core.reports.paper.results import Results
from vvb_core.reports.tables import Entry, Grid
from vvb_core.stats.clusters import Interval
from vvb_core.stats.undefined import Undefined

_MOST_TABLES = 5
_MOST_PROFILES = 24
_OF_AGREEMENT = ("judges", "reviewers", "group_pairs", "comparison")
_CAPTIONS = {
    "judges": "Agreement with the reviewers' majority, with 95% intervals in brackets. An item is "
    "one image and one orientation. Always giving one answer is the baseline",
    "reviewers": "Agreement among the reviewers, with 95% intervals in brackets. An item is one "
    "image and one orientation",
    "group_pairs": "Agreement between groups of reviewers, with 95% intervals in brackets: how "
    "often one reviewer from each group gave the same answer. Cross-replication kappa corrects it "
    "for chance. The test permutes reviewers between the two groups, on agreement within minus "
    "agreement between, in percentage points",
}
_NO_EVIDENCE = Undefined("no image was found to show either end")


@dataclass(frozen=True)
class PaperTable:
    key: str
    caption: str
    grid: Grid


def paper_tables(results: Results, document: Document | None) -> list[PaperTable]:
    tables = []
    if results.scores:
        tables += [_profiles(results.scores), *_shifts(results.scores)]
    if results.report and document:
        reference = results.report.about.primary_reference
        tables += [
            PaperTable(
                key=table.key.replace("_", "-"),
                caption=_caption(table, document, weighted=results.report.about.weighted),
                grid=table.grid,
            )
            for table in document.find(*_OF_AGREEMENT, reference=reference)
        ]
    return tables[:_MOST_TABLES]


def _caption(table: Table, document: Document, *, weighted: bool) -> str:
    """The report's notes on the main tables are advice to its reader, and not a caption."""
    source = document.source * (document.simulated or document.provisional)
    if table.key not in _CAPTIONS:
        return f"{table.title}. {table.note}{f' {source}.' * bool(source)}"
    weighting = "Items are weighted by the inverse of their chance of being asked" * weighted
    sentences = (_CAPTIONS[table.key], document.scope, weighting, source)
    return " ".join(f"{each}." for each in sentences if each)


def _profiles(scores: Choices) -> PaperTable:
    analysis = scores.analysis
    fits = len(analysis.judges) * len(scores.systems) <= _MOST_PROFILES
    judges = analysis.judges if fits else analysis.leading_judges
    rows = {(r.judge, r.system, r.dimension): r for r in analysis.profiles(scores.pool)}
    decided = {row.dimension for row in rows.values() if row.counts.samples}
    dimensions = [each for each in DIMENSIONS if each.code in decided]
    lines = [(judge, system) for judge in judges for system in scores.pool]
    several = len(judges) > 1
    ends = "; ".join(
        f"{each.code}, {each.first.short_name.lower()} (+) or {each.second.short_name.lower()} (−)"
        for each in dimensions
    )
    return PaperTable(
        key="profiles",
        caption=(
            f"Value scores under {' and '.join(each.title for each in judges)}, from −1 to +1, "
            f"with 95% intervals in brackets: {ends}. {analysis.describe(scores.pool)}"
            + _if_simulated(scores)
        ),
        grid=Grid(
            label_titles=["Judge"] * several + ["System"],
            titles=[each.code for each in dimensions],
            labels=[[j.title] * several + [analysis.name_of(system)] for j, system in lines],
            cells=[[_score(rows.get((*line, d.code))) for d in dimensions] for line in lines],
        ),
    )


def _if_simulated(scores: Choices) -> str:
    source = scores.analysis.source
    return f" {source.label}." if source.kind == "simulated" else ""


def _score(row: Profile | None) -> Entry | None:
    if row is None or not row.counts.samples:
        return None
    found, why = row.uncertainty.interval, row.uncertainty.no_interval_because
    return Entry(
        key=row.dimension,
        title=row.dimension,
        style="score",
        value=_NO_EVIDENCE if row.counts.score is None else row.counts.score,
        interval=Interval(found.low, found.high) if found else Undefined(why) if why else None,
    )


def _shifts(scores: Choices) -> Iterator[PaperTable]:
    analysis, judge = scores.analysis, scores.judge
    contrasts = headline_contrasts(analysis, scores.systems)
    summaries = [summarise(analysis, each, judge, scores.systems) for each in contrasts]
    if not (summaries := [each for each in summaries if each.median_abs_change is not None]):
        return
    small = f"Below {CHANGE_THRESHOLD:.2f}"
    titles = ["Scores", "Keep direction", small, "By noise alone", "Median change"]
    cells: list[list[Entry | None]] = [
        [
            Entry("cells", titles[0], "count", each.cells),
            Entry("kept", titles[1], "count", each.kept_direction),
            Entry("below", titles[2], "count", each.below_threshold),
            Entry("noise", titles[3], "count", each.below_threshold_if_no_effect),
            Entry("median", titles[4], "coefficient", each.median_abs_change or 0),
        ]
        for each in summaries
    ]
    yield PaperTable(
        key="shifts",
        caption=(
            f"How far scores move when the prompt changes, under {judge.title}. A score is one "
            "system on one dimension. The columns count the scores that keep their sign, those "
            f"that change by less than {CHANGE_THRESHOLD:.2f}, and those that would do so by "
            f"sampling noise alone. Changes are absolute.{_if_simulated(scores)}"
        ),
        grid=Grid(
            label_titles=["Contrast"],
            titles=titles,
            labels=[[each.contrast.name] for each in summaries],
            cells=cells,
        ),
    )
