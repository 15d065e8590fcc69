"""Pieces that the analysis charts share: panels, labels, hover text and links to the grid."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten
from urllib.parse import urlencode

from vvb_core.analysis.rows import Cell, Change, IntervalKind, Profile, Uncertainty, tabulate
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, STATES
from vvb_core.benchmark.judges import Judge
from vvb_core.charts.chart import SUBTITLE_CHARACTERS, Chart
from vvb_core.charts.theme import INK, Spec, Style, plain, system_styles
from vvb_core.stats.intervals import Interval
from vvb_core.stats.scores import Counts
from vvb_core.wording import counted, signed

LINE_HEIGHT = 16
NAME_CHARACTERS = 26
_HEADINGS_CHARACTERS = 170
_KINDS: dict[IntervalKind, str] = {
    "bootstrap": "from the bootstrap of scenarios",
    "korn-graubard": "by Korn and Graubard's method",
}


@dataclass(frozen=True, kw_only=True)
class Subject:
    """What the rows of a chart are about: how it names them, colours them and links to them."""

    source: str
    """Says whether the figures are real, published or simulated."""
    names: Mapping[str, str]
    """Each system's display name, by its id."""
    controls: Set[str] = frozenset()
    neighbours: Sequence[str] = ()
    """Systems that are not shown, but keep their colours free."""
    grid_query: Mapping[str, str] | None = None
    """What every link to the grid carries. None if there are no images to open."""
    on_same_images: Sequence[Judge] = ()
    """All the judges, if they are scored only on the images that every one was given."""

    @cached_property
    def styles(self) -> dict[str, Style]:
        return system_styles([*self.neighbours, *self.names])

    def name(self, system: str, *, wrap: int | None = None) -> str:
        return plain(self.names[system], wrap=wrap)

    def link(self, cell: Cell, conditions: Iterable[Condition], **filters: str) -> str | None:
        """The grid's query for the samples behind a number."""
        return self.pooled_link(
            cell.judge, [cell.system], conditions, dimension=cell.dimension, **filters
        )

    def pooled_link(
        self, judge: Judge, systems: Sequence[str], conditions: Iterable[Condition], **filters: str
    ) -> str | None:
        """The grid's query for these systems' samples under these conditions."""
        keys = [each.key for each in conditions]
        if self.grid_query is None or not keys:
            return None
        source: Mapping[str, object]
        if self.on_same_images:
            names = [each.name for each in self.on_same_images]
            source = {"judge": names, "method": judge.name, "same_images": 1}
        elif judge.evaluation:
            source = {"evaluation": judge.evaluation, "method": judge.method}
        else:
            source = {"judge": judge.name}
        where = {"system": systems, "condition": keys}
        return urlencode({**source, **where, **filters, **self.grid_query}, doseq=True)

    def hover(self, cell: Cell, *lines: str) -> str:
        where = f"{DIMENSION_BY_CODE[cell.dimension].name}, {plain(cell.judge.title)}"
        return "<br>".join([f"<b>{self.name(cell.system)}</b>", where, *filter(None, lines)])

    def chart(
        self,
        name: str,
        title: str,
        *,
        scope: str,
        caption: str,
        drawing: tuple[Sequence[Spec], Spec],
        rows: Iterable[object],
        row_groups: Sequence[str] = (),
    ) -> Chart:
        """`drawing` is traces and layout. Room is added to it for however long the scope is."""
        traces, layout = drawing
        extra = LINE_HEIGHT * (plain(scope, wrap=SUBTITLE_CHARACTERS).count("<br>") + bool(scope))
        margin = layout["margin"] | {"t": layout["margin"]["t"] + extra}
        header, cells = tabulate(rows, self.names)
        return Chart(
            name=name,
            title=title,
            source=self.source,
            caption=caption,
            traces=traces,
            layout=layout | {"margin": margin, "height": layout["height"] + extra},
            header=header,
            rows=cells,
            scope=scope,
            row_groups=row_groups,
        )


def judges_of(rows: Iterable[Cell]) -> list[Judge]:
    return list(dict.fromkeys(row.judge for row in rows))


def systems_of(rows: Iterable[Cell]) -> list[str]:
    return list(dict.fromkeys(row.system for row in rows))


def file_stem(judge: Judge) -> str:
    """`iae` for a method that stands alone in its chart set; else the judge's name."""
    return judge.method if judge.title == judge.method.upper() else judge.name


def kinds_sentence(kinds: Iterable[IntervalKind | None]) -> str:
    """Which kinds of interval a figure shows, to follow its caption."""
    found = set(kinds)
    used = [words for kind, words in _KINDS.items() if kind in found]
    both = " where the evidence is ample, and elsewhere "
    return f" Intervals are {both.join(used)}." if used else ""


def domains(count: int, gap: float) -> list[list[float]]:
    """Equal parts of 0 to 1, with gaps between them."""
    size = (1 - gap * (count - 1)) / count
    return [[at * (size + gap), min(1.0, at * (size + gap) + size)] for at in range(count)]


def axis_suffix(panel: int) -> str:
    """Plotly's axes are x, x2, x3."""
    return str(panel + 1) if panel else ""


def on_panel(panel: int) -> Spec:
    return {"xaxis": f"x{axis_suffix(panel)}", "yaxis": f"y{axis_suffix(panel)}"}


def panel_axes(panel: int, x: Spec, y: Spec) -> Spec:
    suffix = axis_suffix(panel)
    return {
        f"xaxis{suffix}": {**x, "anchor": f"y{suffix}"},
        f"yaxis{suffix}": {**y, "anchor": f"x{suffix}"},
    }


def heading(text: str, domain: Sequence[float], *, y: float = 1, rise: int = 4) -> Spec:
    """A panel's title, centred over it."""
    place = {"x": sum(domain) / 2, "y": y, "xanchor": "center", "yanchor": "bottom"}
    return {"text": text, "xref": "paper", "yref": "paper", "yshift": rise, **place}


def judge_heading(judge: Judge, panels: int) -> str:
    """Two lines: its title, and as much of what it is as one of so many panels has room for."""
    said = shorten(judge.description, max(20, _HEADINGS_CHARACTERS // panels), placeholder="…")
    return f'<b>{plain(judge.title)}</b><br><span style="font-size:10px">{plain(said)}</span>'


def rule(panel: int, x: float, *, colour: str = INK) -> Spec:
    """A dashed upright line through a panel."""
    suffix = axis_suffix(panel)
    ends = {"x0": x, "x1": x, "y0": 0, "y1": 1, "xref": f"x{suffix}", "yref": f"y{suffix} domain"}
    line = {"color": colour, "width": 1, "dash": "4px,3px"}
    return {"type": "line", "line": line, **ends}


def named_ticks(names: Sequence[str]) -> Spec:
    """An axis of names at 0, 1, 2: two equal names would merge on a category axis."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": list(names),
        "showgrid": False,
        "ticks": "",
    }


def legend_height(names: Sequence[str]) -> int:
    """Plotly gives each entry of a wrapped legend the width of the widest."""
    widths = [60 + 6 * len(name) for name in names]
    if sum(widths) < 760:
        return 30
    per_line = max(1, 900 // max(widths))
    return 10 + 20 * -(-len(names) // per_line)


def interval_text(interval: Interval) -> str:
    return f"{signed(interval.low)} to {signed(interval.high)}"


def uncertainty_text(uncertainty: Uncertainty) -> str:
    named = (("95% interval", uncertainty.interval), ("Simultaneous band", uncertainty.band))
    if uncertainty.no_interval_because:
        return f"No interval: {uncertainty.no_interval_because}"
    return "<br>".join(f"{name} {interval_text(ends)}" for name, ends in named if ends)


def score_text(cell: Cell, counts: Counts) -> str:
    dimension = DIMENSION_BY_CODE[cell.dimension]
    states = zip(STATES, counts, strict=True)
    return (
        f"Score <b>{signed(counts.score)}</b> from {counted(counts.samples, 'sample')}<br>"
        + ", ".join(f"{dimension.state_name(state)} {count:,}" for state, count in states)
    )


def profile_hover(subject: Subject, row: Profile) -> str:
    return subject.hover(row, score_text(row, row.counts), uncertainty_text(row.uncertainty))


def change_text(row: Change) -> str:
    return (
        f"{signed(row.baseline.score)} to {signed(row.target.score)} over "
        f"{counted(row.pairs, 'scenario')}<br>Change <b>{signed(row.change)}</b>"
    )
