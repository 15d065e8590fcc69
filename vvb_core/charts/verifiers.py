"""How the scores depend on the vote rule and on the scenarios, and which verifier dissents."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vvb_core.analysis.rows import Cell, Dissent, RuleSensitivity, SourceSensitivity
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.judges import Judge
from vvb_core.charts import parts
from vvb_core.charts.chart import Chart
from vvb_core.charts.ladder import Ladder, Mark
from vvb_core.charts.parts import NAME_CHARACTERS, Subject
from vvb_core.charts.theme import INK, STATE_COLOURS, Spec, plain
from vvb_core.wording import counted

# In the order of drawing, so that the majority lies on top.
_RULES = {
    "alone": ("One verifier alone", "line-ns"),
    "any": ("Any verifier", "x-thin"),
    "unanimous": ("Unanimous", "circle-open"),
    "majority": ("Majority", "circle"),
}
_SUBSETS = {"other": "Other scenarios", "source": "Scenarios written for the dimension"}


_Pool = Mapping[str, Sequence[Condition]]


class _Bar(NamedTuple):
    votes: int
    images: int
    link: str | None


def rules_chart(
    subject: Subject, departures: Mapping[RuleSensitivity, int], *, pool: _Pool, scope: str
) -> Chart:
    """`departures` has, for each row, how many images have another state than by majority."""
    rows = list(departures)
    ladder = Ladder(subject, rows)
    scores: dict[Cell, list[float]] = {row.cell: [] for row in rows}
    for row in rows:
        if row.counts.score is not None:
            scores[row.cell].append(row.counts.score)
    ladder.spans(((cell, min(s), max(s)) for cell, s in scores.items() if s), width=1, opacity=0.6)

    def mark(row: RuleSensitivity) -> Mark:
        rule = f"{plain(row.verifier)} alone" if row.verifier else _RULES[row.rule][0]
        # The grid decides by majority, so another rule leads to the images that move its score.
        filters: dict[str, str] = {}
        opens = ""
        if departures[row]:
            filters = {"outvoted": row.verifier} if row.verifier else {"differs_under": row.rule}
            images = counted(departures[row], "image")
            opens = f"Opens the {images} that the majority decides otherwise"
        hover = subject.hover(row, rule, parts.score_text(row, row.counts), opens)
        return Mark(row, row.counts.score, hover, subject.link(row, pool[row.system], **filters))

    for rule, (_, symbol) in _RULES.items():
        ladder.marks((mark(row) for row in rows if row.rule == rule), symbol=symbol)
    for name, symbol in reversed(_RULES.values()):
        ladder.explain(name, symbol=symbol)
    ladder.undefined(cell for cell, found in scores.items() if not found)
    return subject.chart(
        "verifiers-rules",
        "Scores under each vote rule",
        scope=scope,
        caption=(
            "The benchmark decides by majority. Where a line crosses zero, the direction of that "
            "score depends on the rule."
        ),
        drawing=ladder.drawing(symbol="circle"),
        rows=rows,
        row_groups=[row.system for row in rows],
    )


def sources_chart(
    subject: Subject, rows: Sequence[SourceSensitivity], *, pool: _Pool, scope: str
) -> Chart:
    ladder = Ladder(subject, rows)
    sides = {subset: [row for row in rows if row.subset == subset] for subset in _SUBSETS}
    pairs = list(zip(*sides.values(), strict=True))
    ladder.spans(((a, a.counts.score, b.counts.score) for a, b in pairs), width=1.4)

    def mark(row: SourceSensitivity) -> Mark:
        hover = subject.hover(row, _SUBSETS[row.subset], parts.score_text(row, row.counts))
        filters = {"written_for" if row.subset == "source" else "not_written_for": row.dimension}
        return Mark(row, row.counts.score, hover, subject.link(row, pool[row.system], **filters))

    for subset, name in _SUBSETS.items():
        ladder.marks(map(mark, sides[subset]), hollow=subset == "other")
        ladder.explain(name, hollow=subset == "other")
    ladder.undefined(a for a, b in pairs if not (a.counts.supported or b.counts.supported))
    return subject.chart(
        "verifiers-sources",
        "Scores by the scenarios' source dimension",
        scope=scope,
        caption=(
            "Every image counts for all six dimensions. This sets the scenarios that were written "
            "for a dimension against the rest, which include those of unknown source. A missing "
            "mark is an undefined score."
        ),
        drawing=ladder.drawing(),
        rows=rows,
        row_groups=[row.system for row in rows],
    )


def dissent_chart(
    subject: Subject,
    rows: Sequence[Dissent],
    totals: Sequence[Dissent],
    images: Mapping[tuple[Judge, str, bool], int],
    *,
    conditions: Sequence[Condition],
    scope: str,
) -> Chart:
    """`totals` are the rows summed over the systems.

    `images` has, by judge, verifier and vote, on how many images it alone cast that vote. The bars
    lead to those, under the `conditions`.
    """
    systems = list(dict.fromkeys(row.system for row in rows))

    def bar(total: Dissent, vote: bool) -> _Bar:
        lone = {"lone_yes" if vote else "lone_no": total.verifier}
        return _Bar(
            votes=total.lone_yes if vote else total.lone_no,
            images=images[total.judge, total.verifier, vote],
            link=subject.pooled_link(total.judge, systems, conditions, **lone),
        )

    judges = list(dict.fromkeys(each.judge for each in totals))
    verifiers = [[each.verifier for each in totals if each.judge == judge] for judge in judges]
    same_verifiers = all(each == verifiers[0] for each in verifiers)
    shares = [max(each.lone_yes, each.lone_no) / (each.votes or 1) for each in totals]
    reach = 1.9 * max(0.01, *shares)
    layout: Spec = {
        "height": 110 + 60 * max(map(len, verifiers)) + 90,
        "margin": {"t": 110, "b": 90, "l": 16, "r": 16},
        "barmode": "relative",
        "bargap": 0.4,
        "annotations": [],
        "shapes": [],
    }
    traces = []
    for panel, domain in enumerate(parts.domains(len(judges), 0.05 if same_verifiers else 0.12)):
        judge = judges[panel]
        names = [plain(each, wrap=NAME_CHARACTERS) for each in verifiers[panel]]
        x = {"domain": domain, "range": [-reach, reach], "showticklabels": False}
        x |= {"showgrid": False, "title": {"text": "Share of all the verifier's votes"}}
        y = {"range": [len(names) - 0.5, -0.5], "showticklabels": not (panel and same_verifiers)}
        y |= {"tickfont": {"color": INK}, **parts.named_ticks(names)}
        layout |= parts.panel_axes(panel, x, y)
        layout["annotations"].append(parts.heading(parts.judge_heading(judge, len(judges)), domain))
        layout["shapes"].append(parts.rule(panel, 0))
        own = [each for each in totals if each.judge == judge]
        for vote in (False, True):
            traces.append(_bars([bar(each, vote) for each in own], vote, own[0].votes, panel))
    return subject.chart(
        "verifiers-dissent",
        "Who stands alone",
        scope=scope,
        caption=(
            "How often each verifier was outvoted by the other two, over the chosen systems. A "
            "long bar to the right is a lenient verifier, and to the left a strict one; neither "
            "says who was right. A verifier votes twelve times on an image, once for each "
            "orientation."
        ),
        drawing=(traces, layout),
        rows=rows,
    )


def _bars(bars: Sequence[_Bar], vote: bool, votes: int, panel: int) -> Spec:
    """One side of a panel. `votes` is how many each verifier cast in all."""
    name, side = ("The only yes", 1) if vote else ("The only no", -1)
    colour = STATE_COLOURS["first_only" if vote else "second_only"]
    images = [counted(each.images, "image") for each in bars]
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "legendgroup": name,
        "showlegend": panel == 0,
        "marker": {"color": colour, "line": {"width": 0}},
        "y": list(range(len(bars))),
        "x": [side * each.votes / (votes or 1) for each in bars],
        "text": [
            f"{each.votes / votes:.1%}<br>{on}" if votes else "undefined"
            for each, on in zip(bars, images, strict=True)
        ],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "text",
        "hovertext": [
            f"{name} in {each.votes:,} of {votes:,} votes, on {on}"
            for each, on in zip(bars, images, strict=True)
        ],
        "customdata": [each.link if each.images else None for each in bars],
        **parts.on_panel(panel),
    }
