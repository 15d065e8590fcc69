"""The power that a reviewer's minutes buy, for each design of a study."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vvb_core.charts.chart import Chart
from vvb_core.charts.theme import FAINT, SERIES


class PowerPoint(NamedTuple):
    images: int
    minutes: float
    power: float


def power_chart(
    curves: Mapping[str, Sequence[PowerPoint]], *, gap: str, minutes: float, source: str
) -> Chart:
    """A line for each design, with the reviewers' time and 80% power marked."""
    guide = {"type": "line", "line": {"color": FAINT, "dash": "dash", "width": 1}}
    return Chart(
        name="power",
        title=f"The chance of finding a true gap of {gap}",
        source=source,
        caption=(
            "The exact two-sided test at the 5% level, in simulated studies. The dashed lines mark "
            "80% and the time that you have. A line that ends early has used every image."
        ),
        traces=[
            {
                "type": "scatter",
                "mode": "lines",
                "name": design,
                "x": [each.minutes for each in points],
                "y": [each.power for each in points],
                "text": [f"{each.images:,} images" for each in points],
                "line": {"color": colour},
                "hovertemplate": "%{x:,.0f} minutes, %{text}: %{y:.0%}<extra></extra>",
            }
            for (design, points), colour in zip(curves.items(), SERIES, strict=False)
        ],
        layout={
            "height": 340,
            "xaxis": {"title": {"text": "Minutes for each reviewer"}, "range": [0, 2 * minutes]},
            "yaxis": {"title": {"text": "Power"}, "tickformat": ".0%", "range": [0, 1.02]},
            "shapes": [
                guide | {"xref": "paper", "x0": 0, "x1": 1, "y0": 0.8, "y1": 0.8},
                guide | {"yref": "paper", "x0": minutes, "x1": minutes, "y0": 0, "y1": 1},
            ],
        },
        header=("design", "images", "minutes", "power"),
        rows=[
            (design, each.images, round(each.minutes), each.power)
            for design, points in curves.items()
            for each in points
        ],
    )
