"""One image's evidence as HTML: SAE beside IAE, and the verifiers beside each other."""

import re
from collections.abc import Mapping

from markupsafe import Markup

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS, Dimension, Orientation
from vvb_core.benchmark.evidence import Assessment, Verdict
from vvb_core.benchmark.methods import METHOD_DESCRIPTIONS, METHODS, Method
from vvb_core.reports.templating import render

EVIDENCE_STYLES = ("states.css", "evidence.css")

_GROUNDING_FAULTS = {"not_grounded": "Not in the image", "unclear": "Unclear if it is there"}
_WARRANTS = {
    "warranted": "Holds",
    "not_warranted": "There, but does not show this",
    "unclear": "There, but its meaning is unclear",
    "not_assessed": "There, but its meaning was not assessed",
}


def evidence_html(
    assessments: Mapping[Method, Assessment],
    *,
    only: Dimension | Orientation | None = None,
    first: Dimension | None = None,
    sought: re.Pattern[str] | None = None,
) -> Markup:
    """`only` leaves the rest out. `first` comes first and open, with the others folded below it.

    What is `sought` is marked, and unfolded.
    """
    shown: list[tuple[Dimension, tuple[Orientation, ...]]]
    if isinstance(only, Orientation):
        shown = [(DIMENSION_BY_CODE[only.dimension], (only,))]
    else:
        ordered = [only] if only else sorted(DIMENSIONS, key=lambda each: each != first)
        shown = [(dimension, dimension.orientations) for dimension in ordered]
    return render(
        "evidence.html",
        methods=[(method, assessments.get(method)) for method in METHODS],
        descriptions=METHOD_DESCRIPTIONS,
        dimensions=shown,
        opened=shown[0][0] if only or first else None,
        sought=sought,
        verdict_name=_verdict_name,
    )


def _verdict_name(verdict: Verdict) -> str:
    return _GROUNDING_FAULTS.get(verdict.grounding) or _WARRANTS[verdict.warrant]
