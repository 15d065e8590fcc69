"""The stratified cluster bootstrap: whole scenarios are redrawn within their source dimension."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vvb_core.benchmark.dimensions import DIMENSIONS

_DRAWS_AT_A_TIME = 1 << 20
_EXACT_IN_FLOAT32 = 1 << 24
_FEW_SCENARIOS = 32


def stratify(source_dimensions: Sequence[str | None]) -> list[list[int]]:
    """The scenarios of each stratum, in the order of drawing. Unknown sources are one stratum.

    A scenario alone in its stratum would be drawn every time, and so pass for certain. Such
    scenarios form one stratum together or, if there is only one, join the smallest other.
    """
    members: dict[str | None, list[int]] = {each.code: [] for each in DIMENSIONS}
    for scenario, source in enumerate(source_dimensions):
        members.setdefault(source, []).append(scenario)
    strata = [stratum for stratum in members.values() if len(stratum) > 1]
    alone = [stratum[0] for stratum in members.values() if len(stratum) == 1]
    if len(alone) > 1:
        strata.append(alone)
    elif strata:
        min(strata, key=len).extend(alone)
    return strata


def draw_weights(
    strata: Sequence[Sequence[int]], scenarios: int, replicates: int, seed: int
) -> NDArray[np.float32]:
    """Scenarios x replicates: how often each was drawn. No replicates if there is no stratum."""
    generator = np.random.default_rng(seed)
    weights = np.zeros((scenarios, replicates if strata else 0), np.float32)
    for stratum in strata:
        size = len(stratum)
        # Drawing in parts takes the same numbers from the generator as one call, in less memory.
        step = max(1, _DRAWS_AT_A_TIME // size)
        for start in range(0, replicates, step):
            drawn = generator.multinomial(size, [1 / size] * size, min(step, replicates - start))
            weights[stratum, start : start + step] = drawn.T
    return weights


def resampled_sums(
    values: NDArray[np.integer],
    weights: NDArray[np.float32],
    scenarios: NDArray[np.intp] | None = None,
) -> NDArray[np.floating]:
    """From rows x scenarios of whole numbers, rows x replicates of their exact weighted sums.

    If the values are of some scenarios only, `scenarios` says which.
    """
    # The weights of a replicate add up to the number of scenarios, which bounds every sum.
    bound = int(np.abs(values).max(initial=0)) * len(weights)
    drawn = weights if scenarios is None else weights[scenarios]
    exact: NDArray[np.floating] = values.astype("f4" if bound < _EXACT_IN_FLOAT32 else "f8")
    if len(drawn) <= _FEW_SCENARIOS:
        # On a busy machine, waking the threads behind @ costs far more than so small a product.
        return np.asarray(np.einsum("rs,sb->rb", exact, drawn))
    return exact @ drawn
