"""Does the test of groups hold its level, and find a difference that was planted?

    python -m benchmarks.agreement_groups [RUNS]

Simulated reviewers judge 20 images. Each has an error rate and a leaning of their own, which is
what misleads a test over items. A planted effect makes one group see a tenth of the items the
other way. Exits 1 if over 6% of studies with no effect are rejected, or under 80% with one.
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.agreement_simulation import in_two_groups, simulated
from vvb_core.analysis.agreement.groups import group_pairs
from vvb_core.stats.agreement.paired import SIGNIFICANCE
from vvb_core.stats.agreement.ratings import Ratings
from vvb_core.stats.clusters import Resampler

SIZES = (3, 4, 5, 10)
PLANTED = 0.1
MOST_FALSE, LEAST_POWER = 0.06, 0.8


def rejects(random, size, effect):
    items = simulated(random, 20, (), reviewers=2 * size)
    truth = np.tile(random.random((240, 1)) < 0.25, 2 * size)
    truth[:, size:] ^= random.random((240, 1)) < effect
    misses, inventions = random.uniform(0.03, 0.17, (2, 2 * size))
    labels = truth ^ (random.random(truth.shape) < np.where(truth, misses, inventions))
    items = in_two_groups(replace(items, ratings=Ratings.from_matrix(labels.astype(np.int64), 2)))
    (pair,) = group_pairs(items, Resampler(1000, int(random.integers(2**31))))
    return pair.permutation_p <= SIGNIFICANCE


def main(runs):
    random, failed = np.random.default_rng(1), False
    for size in SIZES:
        false, found = (
            np.mean([rejects(random, size, effect) for _ in range(runs)]) for effect in (0, PLANTED)
        )
        print(f"Two groups of {size}: rejects {false:.1%} with no effect, {found:.1%} with one")
        # Two groups of three cannot reach p = 0.05, and the report says so.
        failed |= false > MOST_FALSE or (size > 3 and found < LEAST_POWER)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000))
