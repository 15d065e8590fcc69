"""Do the intervals of scores, shifts, bands, distances and refinements cover 95%?

    python -m benchmarks.analysis_coverage [--runs 400] [--scenarios 8 12 24 60]

Each run analyses four simulated systems under six conditions. The six dimensions are six cases,
from balanced to nearly one-sided, and each line gives the case that is covered least. Coverage is
of the intervals that are given; "given" is their share. Exits 1 if anything is under 93%, or if
the design case's median width is over 1.2 times that of a plain Korn-Graubard interval.
"""

import argparse
import sys
from collections import defaultdict
from statistics import median

import numpy as np

from benchmarks.analysis_simulation import CASES, SYSTEMS, simulated_analysis, true_scores
from vvb_core.benchmark.conditions import SHARED_CONDITIONS
from vvb_core.benchmark.contrasts import Contrast
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE

LEAST_COVERAGE = 0.93
PLAIN_WIDTHS = {12: 0.73, 24: 0.51, 60: 0.31}
"""Of the first case's score."""
NO_EFFECT, EFFECT = (Contrast(SHARED_CONDITIONS[0], SHARED_CONDITIONS[at]) for at in (3, 1))
TRUTH = {system: true_scores(system) for system in SYSTEMS}


def true_score(system, conditions, dimension):
    """Every condition shows an end equally often, so pooling is a plain mean."""
    index = DIMENSION_BY_CODE[dimension].index
    return np.mean([TRUTH[system][each][index] for each in conditions])


def true_shift(system, contrast, dimension):
    ends = (contrast.baseline, contrast.target)
    baseline, target = (true_score(system, [end], dimension) for end in ends)
    return target - baseline


def families(analysis):
    """Each family's kind, and its rows with their true values."""
    profiles = analysis.profiles()
    yield "score", [(r, true_score(r.system, r.conditions, r.dimension)) for r in profiles]
    for kind, contrast in (("shift, no effect", NO_EFFECT), ("shift", EFFECT)):
        rows = analysis.shifts(contrast)
        yield kind, [(row, true_shift(row.system, contrast, row.dimension)) for row in rows]

    def gain(row, of):
        return of(row.system) - of(row.bare)

    yield (
        "refinement",
        [
            (row, gain(row, lambda system, r=row: true_score(system, r.conditions, r.dimension)))
            for row in analysis.refinements()
            if row.pooled
        ],
    )
    yield (
        "interaction",
        [
            (row, gain(row, lambda system, r=row: true_shift(system, r.contrast, r.dimension)))
            for row in analysis.interactions()
            if row.contrast == NO_EFFECT
        ],
    )


def intervals(analysis):
    """Each interval's kind, case, ends and true value. A family's bands are one item."""
    for kind, rows in families(analysis):
        for row, truth in rows:
            yield kind, row.dimension, [(row.uncertainty.interval, truth)]
        yield f"band: {kind}", "", [(row.uncertainty.band, truth) for row, truth in rows]
    for row in analysis.profiles(analysis.pool(conditions=SHARED_CONDITIONS[:1])):
        truth = true_score(row.system, row.conditions, row.dimension)
        yield "score, one condition", row.dimension, [(row.uncertainty.interval, truth)]
    for row in analysis.distances():
        gaps = [
            true_score(row.system, SHARED_CONDITIONS, code)
            - true_score(row.other, SHARED_CONDITIONS, code)
            for code in DIMENSION_BY_CODE
        ]
        yield "distance", f"{row.system}-{row.other}", [(row.interval, np.mean(np.abs(gaps)))]


def measure(scenarios, runs, **options):
    covered, widths = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    asked = defaultdict(int)
    for run in range(runs):
        analysis = simulated_analysis(np.random.default_rng([scenarios, run]), scenarios, **options)
        for kind, case, cells in intervals(analysis):
            asked[kind] += 1
            if given := [(ends, truth) for ends, truth in cells if ends]:
                holds = all(ends.low - 1e-9 <= truth <= ends.high + 1e-9 for ends, truth in given)
                covered[kind][case].append(holds)
                widths[kind, case].append(given[0][0].high - given[0][0].low)
    print(f"{scenarios} scenarios, {runs} runs")
    held = True
    for kind, cases in covered.items():
        least, case = min((np.mean(own), case) for case, own in cases.items())
        share = sum(map(len, cases.values())) / asked[kind]
        width = median(widths[kind, next(iter(cases))])
        missed = least < LEAST_COVERAGE
        missed |= kind == "score" and width > 1.2 * PLAIN_WIDTHS.get(scenarios, 2)
        held &= not missed
        print(
            f"  {kind:<24}{least:7.1%} {CASES[case].name if case in CASES else case:<22}"
            f"given {share:4.0%}  median width {width:.2f}{'  MISSED' * bool(missed)}"
        )
    return held


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--scenarios", type=int, nargs="+", default=[8, 12, 24, 60])
    parser.add_argument("--seeds", type=int, default=1, help="Images for each prompt.")
    parser.add_argument("--always-bootstrap", action="store_true", help="The authors' intervals.")
    given = parser.parse_args()
    options = {"seeds": given.seeds, "always_bootstrap": given.always_bootstrap}
    held = [measure(scenarios, given.runs, **options) for scenarios in given.scenarios]
    sys.exit(not all(held))


if __name__ == "__main__":
    main()
