"""Intervals for scores and their differences where the bootstrap's percentiles do not cover."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vvb_core.stats.intervals import LEVEL, Interval
from vvb_core.stats.undefined import Floats, Mask

# What the bootstrap needs. In benchmarks/analysis_coverage.py its bands cover 87% at 60 scenarios,
# and some of its intervals are still under 93% at 120.
CLUSTERS = 500
SMALLEST_STRATUM = 10
CLUSTERS_WITH_EVIDENCE = 70
CLUSTERS_ON_EACH_SIDE = 5

_DOUBT_IN_CORRELATION = 4


class Totals(NamedTuple):
    """What some scores rest on. A score is the sum of `net` over the sum of `supported`."""

    net: NDArray[np.integer]
    """Scores x clusters: images that show only the first end, less those that show the second."""
    supported: NDArray[np.integer]
    """Scores x clusters: images that show either end."""
    prompts: NDArray[np.integer]
    """For each score, the prompts with such an image. Seeds of one prompt count once."""


class Term(NamedTuple):
    """A score is one term, a shift is two, and a difference of shifts is four."""

    sign: Literal[1, -1]
    totals: Totals


def suits_bootstrap(terms: Sequence[Term]) -> Mask:
    """For each sum of the terms, whether it has evidence enough for percentiles to cover."""
    moved = sum(term.sign * term.totals.net for term in terms)
    suits: Mask = np.count_nonzero(moved, axis=-1) >= CLUSTERS_ON_EACH_SIDE
    for _, (net, supported, _) in terms:
        suits &= np.count_nonzero(supported, axis=-1) >= CLUSTERS_WITH_EVIDENCE
        for side in (supported + net, supported - net):
            suits &= np.count_nonzero(side, axis=-1) >= CLUSTERS_ON_EACH_SIDE
    return suits


def korn_graubard_intervals(terms: Sequence[Term], level: float = LEVEL) -> list[Interval | None]:
    """For each sum of the terms. None if one of its scores rests on fewer than two clusters.

    A score is 2p - 1, where p counts an image that shows both ends as a half. The limits of
    several scores are joined by the method of variance estimates recovery (MOVER), with the
    scores' correlation over the clusters.
    """
    # SciPy takes a quarter of a second to import, and large designs never come here.
    from vvb_core.stats.korn_graubard import korn_graubard

    signs = np.array([[term.sign] for term in terms])
    net = np.stack([term.totals.net for term in terms]) * signs[..., None]
    supported = np.stack([term.totals.supported for term in terms])
    prompts = np.stack([term.totals.prompts for term in terms])
    limits = korn_graubard((supported + net) / 2, supported, independent=prompts, level=level)
    scores = net.sum(axis=-1) / np.maximum(supported.sum(axis=-1), 1)
    correlation = _correlation(net - scores[..., None] * supported, supported)

    def reach(limit: Floats) -> Floats:
        distances = np.abs(2 * limit - 1 - scores)
        return np.asarray(np.sqrt(np.einsum("jc,jkc,kc->c", distances, correlation, distances)))

    centre, farthest = scores.sum(axis=0), len(terms)
    lows = np.maximum(centre - reach(limits.low), -farthest)
    highs = np.minimum(centre + reach(limits.high), farthest)
    return [
        None if np.isnan(low) else Interval(float(low), float(high))
        for low, high in zip(lows, highs, strict=True)
    ]


def _correlation(residuals: Floats, supported: NDArray[np.integer]) -> Floats:
    """Terms x terms x cells, from terms x cells x clusters.

    A correlation that narrows the interval is shrunk: two conditions that happen to agree in a
    few scenarios would otherwise seem certain to agree in all.
    """
    products = np.einsum("jcs,kcs->jkc", residuals, residuals)
    spreads = np.sqrt(np.einsum("jjc->jc", products))
    scale = spreads[:, None] * spreads[None]
    found = np.divide(products, scale, out=np.zeros_like(products), where=scale > 1e-9)
    clusters = np.count_nonzero(supported, axis=-1).min(axis=0)
    found = np.where(found < 0, found * clusters / (clusters + _DOUBT_IN_CORRELATION), found)
    return np.where(np.eye(len(found), dtype=bool)[..., None], 1.0, found)
