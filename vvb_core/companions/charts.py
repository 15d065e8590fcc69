"""One column of a companion's table, as points with intervals or as a heat map."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from vvb_core.charts.chart import Chart
from vvb_core.charts.parts import LINE_HEIGHT, legend_height, named_ticks, rule
from vvb_core.charts.theme import DIVERGING, GRID, INK, MUTED, SEQUENTIAL, Spec, plain, series_style
from vvb_core.companions.report import Record, Table
from vvb_core.reports.tables import Entry, Style
from vvb_core.stats.undefined import Undefined

_NAME_CHARACTERS = 30
_MOST_LABELLED_COLUMNS = 16
_TICK_FORMATS: dict[Style | None, str] = {
    "share": ".1~%",
    "points": "+.1~%",
    "dollars": "$,.0f",
    "count": ",.0f",
}


class _Point(NamedTuple):
    row: str
    series: str
    value: float
    entry: Entry
    record: Record

    @property
    def hover(self) -> str:
        place = ", ".join(filter(None, (self.row, self.series)))
        figures = plain(self.entry.full_text, wrap=60)
        return f"<b>{plain(place)}</b><br>{plain(self.entry.title)}: {figures}"


def interval_chart(
    table: Table,
    value: str,
    *,
    rows: str,
    series: str | None = None,
    reference: float | None = None,
    title: str,
    source: str,
    caption: str = "",
    link: Callable[[Record], str] | None = None,
) -> Chart:
    """A line for each label in the column `rows`, and on it a point for each in `series`.

    `reference` draws a dashed line, at chance or at zero. `link` gives where a row's point leads.
    """
    points = _points(table, value, rows, series)
    lines, names = _labels(table, rows), _labels(table, series)
    traces = []
    for place, name in enumerate(names):
        own, style = [point for point in points if point.series == name], series_style(place)
        offset = 0.7 * (place + 0.5) / len(names) - 0.35
        ends = [(point.value, *point.entry.ends) for point in own]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": plain(name),
                "x": [point.value for point in own],
                "y": [lines.index(point.row) + offset for point in own],
                "error_x": {
                    "array": [None if high is None else high - x for x, _, high in ends],
                    "arrayminus": [None if low is None else x - low for x, low, _ in ends],
                    "width": 0,
                    "color": style.colour,
                },
                "marker": {"color": style.colour, "symbol": style.symbol, "size": 9},
                "hovertext": [point.hover for point in own],
                "hoverinfo": "text",
            }
            | ({"customdata": [link(point.record) for point in own]} if link else {})
        )
    column, legend = table.column(value), legend_height(names) if series else 0
    layout = {
        "height": 130 + legend + len(lines) * max(_line_height(lines), 12 + 11 * len(names)),
        "margin": {"t": 72, "b": 50 + legend},
        "xaxis": {
            "tickformat": _TICK_FORMATS.get(column.style, ""),
            "title": {"text": plain(column.title)},
            "range": _span(points, reference),
        },
        "yaxis": _axis(lines) | {"range": [len(lines) - 0.5, -0.5]},
        "shapes": [
            *(_divider(line) for line in range(1, len(lines)) if len(names) > 1),
            *([] if reference is None else [rule(0, reference, colour=MUTED)]),
        ],
        "showlegend": bool(series),
    }
    caption = f"{caption} Lines are 95% intervals. Whether two overlap is not a test.".strip()
    header, data = _data(table, value)
    return Chart(
        name=f"{table.key}-{value}",
        title=title,
        source=source,
        caption=caption,
        traces=traces,
        layout=layout,
        header=header,
        rows=data,
    )


def heat_map(
    table: Table,
    value: str,
    *,
    rows: str,
    columns: str,
    centre: float | None = None,
    title: str,
    source: str,
    caption: str = "",
    link: Callable[[Record], str] | None = None,
) -> Chart:
    """With a `centre`, such as chance or zero, blue is above it and orange below."""
    found = {(point.row, point.series): point for point in _points(table, value, rows, columns)}
    lines, names = _labels(table, rows), _labels(table, columns)
    cells = [[found.get((line, name)) for name in names] for line in lines]
    colours = SEQUENTIAL if centre is None else DIVERGING[::-1]
    few = len(names) <= _MOST_LABELLED_COLUMNS
    trace = {
        "type": "heatmap",
        "z": [[cell and cell.value for cell in line] for line in cells],
        "text": [[plain(cell.entry.text) if cell else "" for cell in line] for line in cells],
        "hovertext": [[cell.hover if cell else "" for cell in line] for line in cells],
        "colorscale": [[at / (len(colours) - 1), colour] for at, colour in enumerate(colours)],
        "showscale": not few,
        "colorbar": {
            "tickformat": _TICK_FORMATS.get(table.column(value).style, ""),
            "thickness": 10,
            "outlinewidth": 0,
        },
        "texttemplate": "%{text}" if few else "",
        "textfont": {"color": INK, "size": 12},
        "xgap": 2,
        "ygap": 2,
        "hoverongaps": False,
        "hoverinfo": "text",
    } | ({} if centre is None else {"zmid": centre})
    if link:
        trace["customdata"] = [[cell and link(cell.record) for cell in line] for line in cells]
    layout = {
        "height": 140 + len(lines) * _line_height(lines),
        "margin": {"t": 72},
        "xaxis": _axis(names, wrap=max(12, 110 // max(len(names), 1))),
        "yaxis": _axis(lines) | {"autorange": "reversed"},
    }
    caption = f"{caption} Point at a cell for its interval. A blank has no value.".strip()
    header, data = _data(table, value)
    return Chart(
        name=f"{table.key}-{value}-map",
        title=title,
        source=source,
        caption=caption,
        traces=[trace],
        layout=layout,
        header=header,
        rows=data,
    )


def _points(table: Table, value: str, rows: str, series: str | None) -> list[_Point]:
    points = [
        _Point(
            row=str(row[rows]),
            series=str(row[series]) if series else "",
            value=float(entry.value),
            entry=entry,
            record=row,
        )
        for row in table.rows
        if (entry := table.entry(row, value)) and not isinstance(entry.value, Undefined)
    ]
    if len({(point.row, point.series) for point in points}) < len(points):
        raise ValueError(f"Rows of {table.key} would hide each other: narrow it with `where`.")
    return points


def _span(points: Iterable[_Point], reference: float | None) -> list[float] | None:
    """With a margin, which Plotly would not leave beside the reference line."""
    places = (reference, *(x for point in points for x in (point.value, *point.entry.ends)))
    drawn = {x for x in places if x is not None}
    if len(drawn) < 2:
        return None
    margin = (max(drawn) - min(drawn)) / 20
    return [min(drawn) - margin, max(drawn) + margin]


def _divider(line: int) -> Spec:
    ends = {"xref": "paper", "x0": 0, "x1": 1, "y0": line - 0.5, "y1": line - 0.5}
    return {"type": "line", "layer": "below", "line": {"color": GRID, "width": 1}, **ends}


def _labels(table: Table, key: str | None) -> list[str]:
    return table.labels(key) if key else [""]


def _axis(names: Iterable[str], wrap: int = _NAME_CHARACTERS) -> Spec:
    return named_ticks([plain(name, wrap=wrap) for name in names])


def _line_height(names: Iterable[str]) -> int:
    breaks = (plain(name, wrap=_NAME_CHARACTERS).count("<br>") for name in names)
    return 28 + LINE_HEIGHT * max(breaks, default=0)


def _data(table: Table, value: str) -> tuple[list[str], list[list[object]]]:
    kept = [each for each in table.columns if each.style in (None, "count") or each.key == value]
    drawn = replace(table, columns=kept)
    return drawn.header, drawn.flat_rows()
