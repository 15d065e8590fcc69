"""Drawing a study's images, each with its exact chance of being drawn."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vvb_core.store.samples import Drawable
from vvb_core.studies.design import Design, Factor

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Drawn:
    member: Drawable
    stratum: str | None = None
    inclusion_probability: float | None = None
    """None for a picked image, which no chance chose."""


def draw(population: Sequence[Drawable], design: Design) -> list[Drawn]:
    """Strata get equal shares; within each, images come from as many scenarios as they can."""
    if design.sampling == "picked":
        return [Drawn(each) for each in population]
    rng = np.random.default_rng(design.seed)
    scenario_ids = sorted({each.sample.scenario_id for each in population})
    rank = dict(zip(scenario_ids, rng.permutation(len(scenario_ids)).tolist(), strict=True))
    by_rank = sorted(population, key=lambda each: rank[each.sample.scenario_id])
    grouped = _grouped(by_rank, lambda each: _stratum(each, design.stratify_by))
    names = [str(name) for name in rng.permutation(sorted(grouped))]
    sizes = np.array([len(grouped[name]) for name in names], float)
    shares = _shares(design.images, np.ones_like(sizes), np.zeros_like(sizes), sizes)
    counts = _rounded(shares, rng.random())

    drawn = []
    start = rng.random()
    for index, name in enumerate(names):
        scenarios = list(_grouped(grouped[name], lambda each: each.sample.scenario_id).values())
        available = np.array([len(images) for images in scenarios], float)
        chances = _expected_per_scenario(shares[index], available) / available
        # Staggered starts along one scenario order steer the strata away from the same scenarios.
        taken = _rounded(_spread(counts[index], available), (start + index / len(names)) % 1)
        for images, count, chance in zip(scenarios, taken, chances, strict=True):
            for choice in rng.choice(len(images), count, replace=False) if count else ():
                drawn.append(
                    Drawn(
                        images[choice],
                        stratum=name or None,
                        inclusion_probability=round(float(chance), 12),
                    )
                )
    return sorted(drawn, key=lambda each: each.member.sample.sample_id)


def _stratum(each: Drawable, factors: tuple[Factor, ...]) -> str:
    if not factors:
        return ""
    levels = {
        "dimension": each.source_dimension or "unknown",
        "system": each.sample.system,
        "condition": each.sample.condition.key,
    }
    return " / ".join(levels[factor] for factor in factors)


def _grouped(
    samples: Iterable[Drawable], key: Callable[[Drawable], str]
) -> dict[str, list[Drawable]]:
    groups = defaultdict(list)
    for each in samples:
        groups[key(each)].append(each)
    return groups


def _spread(count: int, available: Floats) -> Floats:
    """Expected images from each scenario: no second from one until each has given its first."""
    most = 1
    while np.minimum(available, most).sum() < count:
        most += 1
    # In proportion to size where those bounds allow, which gives every image the same chance.
    return _shares(count, available, np.minimum(available, most - 1), np.minimum(available, most))


def _expected_per_scenario(share: float, available: Floats) -> Floats:
    """A stratum whose share is 2.3 gives two images in 70% of draws, and three in the rest."""
    fewer = math.floor(share + 1e-9)
    extra = share - fewer
    if extra < 1e-9:
        return _spread(fewer, available)
    return (1 - extra) * _spread(fewer, available) + extra * _spread(fewer + 1, available)


def _shares(total: int, weights: Floats, least: Floats, most: Floats) -> Floats:
    """`total` split in proportion to `weights`, each part kept within its bounds."""
    low, high = 0.0, float(total)
    for _ in range(80):
        middle = (low + high) / 2
        if np.clip(middle * weights, least, most).sum() < total:
            low = middle
        else:
            high = middle
    return np.clip(high * weights, least, most)


def _rounded(shares: Floats, start: float) -> list[int]:
    """Systematic rounding: the sum is kept, and each share is its own expected value."""
    edges = np.floor(np.round(np.cumsum(shares), 9) + start)
    return [int(count) for count in np.diff(edges, prepend=0)]
