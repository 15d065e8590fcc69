"""How the scores depend on the vote rule and on the scenarios, and which verifier dissents."""

from collections.abc import Mapping, Sequence

from vvb_core.analysis.rows import Cell, Dissent, RuleSensitivity, SourceSensitivity
from vvb_core.benchmark.conditions import Condition
from vvb_core.charts import parts
from vvb_core.charts.chart import Chart
from vvb_core.charts.ladder import Ladder, Mark
from vvb_core.charts.parts import NAME_CHARACTERS, Subject
from vvb_core.charts.theme import INK, STATE_COLOURS, Spec, plain

# In the order of drawing, so that the majority lies on top.
_RULES = {
    "alone": ("One verifier alone", "line-ns"),
    "any": ("Any verifier", "x-thin"),
    "unanimous": ("Unanimous", "circle-open"),
    "majority": ("Majority", "circle"),
}
_SUBSETS = {"other": "Other scenarios", "source": "Scenarios written for the dimension"}


_Pool = Mapping[str, Sequence[Condition]]


def rules_chart(
    subject: Subject, rows: Sequence[RuleSensitivity], *, pool: _Pool, scope: str
) -> Chart:
    ladder = Ladder(subject, rows)
    scores: dict[Cell, list[float]] = {row.cell: [] for row in rows}
    for row in rows:
        if row.counts.score is not None:
            scores[row.cell].append(row.counts.score)
    ladder.spans(((cell, min(s), max(s)) for cell, s in scores.items() if s), width=1, opacity=0.6)

    def mark(row: RuleSensitivity) -> Mark:
        rule = f"{plain(row.verifier)} alone" if row.verifier else _RULES[row.rule][0]
        # The grid decides by majority. Another rule can differ from it only where votes split.
        filters = {} if row.rule == "majority" else {"only": "verifiers_split"}
        opens = "Opens the images on which the verifiers split" if filters else ""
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
    subject: Subject, rows: Sequence[Dissent], totals: Sequence[Dissent], *, scope: str
) -> Chart:
    """`totals` are the rows summed over the systems."""
    judges = list(dict.fromkeys(each.judge for each in totals))
    verifiers = [[each.verifier for each in totals if each.judge == judge] for judge in judges]
    same_verifiers = all(each == verifiers[0] for each in verifiers)
    shares = [max(each.lone_yes, each.lone_no) / (each.votes or 1) for each in totals]
    reach = 1.4 * max(0.01, *shares)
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
        traces += _bars([each for each in totals if each.judge == judge], panel)
    return subject.chart(
        "verifiers-dissent",
        "Who stands alone",
        scope=scope,
        caption=(
            "How often each verifier was outvoted by the other two, over the chosen systems. A "
            "long bar to the right is a lenient verifier, and to the left a strict one; neither "
            "says who was right."
        ),
        drawing=(traces, layout),
        rows=rows,
    )


def _bars(totals: Sequence[Dissent], panel: int) -> list[Spec]:
    sides = (
        ("The only no", -1, STATE_COLOURS["second_only"], [each.lone_no for each in totals]),
        ("The only yes", 1, STATE_COLOURS["first_only"], [each.lone_yes for each in totals]),
    )
    votes = totals[0].votes
    return [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "legendgroup": name,
            "showlegend": panel == 0,
            "marker": {"color": colour, "line": {"width": 0}},
            "y": list(range(len(counts))),
            "x": [side * count / (votes or 1) for count in counts],
            "text": [f"{count / votes:.1%}" if votes else "undefined" for count in counts],
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "text",
            "hovertext": [f"{name} in {count:,} of {votes:,} votes" for count in counts],
            **parts.on_panel(panel),
        }
        for name, side, colour, counts in sides
    ]
