"""Does the CDF of changes lie on its noise floor with no effect, and leave it with one?

    python -m benchmarks.analysis_noise_floor [--runs 100] [--scenarios 8 24 60 960]

The simulated language does nothing, and the simulated US cue takes 1 from the log-odds. The gap is
the largest vertical distance between the two curves, each averaged over the runs. Exits 1 if it is
over 0.05 with no effect, or under 0.10 with the effect at 60 scenarios or more.
"""

import argparse
import sys

import numpy as np
from scipy.stats import ks_2samp

from benchmarks.analysis_coverage import EFFECT, NO_EFFECT
from benchmarks.analysis_simulation import simulated_analysis

ON_THE_FLOOR, OFF_THE_FLOOR = 0.05, 0.10


def gap(name, rows):
    rows = [row for row in rows if row.noise]
    observed = np.abs([row.change for row in rows])
    floor = [size for row in rows for size in row.noise.sizes]
    distance = ks_2samp(observed, floor, method="asymp").statistic
    expected = np.mean([row.noise.below_threshold for row in rows])
    print(
        f"  {name:<10} gap {distance:.3f}; below 0.10: {np.mean(observed < 0.1):.1%} observed, "
        f"{expected:.1%} by noise"
    )
    return distance


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--scenarios", type=int, nargs="+", default=[8, 24, 60, 960])
    options, held = parser.parse_args(), True
    for scenarios in options.scenarios:
        rows = {NO_EFFECT: [], EFFECT: []}
        for run in range(options.runs):
            analysis = simulated_analysis(np.random.default_rng(run), scenarios, replicates=0)
            for contrast, own in rows.items():
                own += analysis.shifts_with_noise(contrast)
        print(f"{scenarios} scenarios, {options.runs} runs")
        held &= gap("no effect", rows[NO_EFFECT]) <= ON_THE_FLOOR
        held &= gap("an effect", rows[EFFECT]) >= OFF_THE_FLOOR or scenarios < 60
    sys.exit(not held)


if __name__ == "__main__":
    main()
