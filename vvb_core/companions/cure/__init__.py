"""CuRe: how well a generator draws the artifacts of many cultures."""

from vvb_core.companions.report import Companion

COMPANION = Companion(
    "cure",
    "CuRe",
    "Does a generator know a culture's artifacts well enough to draw them from the name alone?",
    "After Rege et al., ICCV 2025 (arXiv 2506.08071); an independent implementation.",
)
