"""Stated power against simulated power: `python -m benchmarks.study_power [RUNS]`.

Each line simulates studies item by item, and runs the report's own exact test on each.

- "planned" is what vvb states from a large pilot at the same rates.
- "one report" is what one of the studies states of itself, beside the power found by resampling
  that study's own clusters at the rates that it states.
- "median report" is the median of what the studies state, each from its own clusters.
- "covered" is how often a study's 95% range holds the simulated power, and "width" is the median
  width of that range.
- "needed" is how often a study's range holds the number of clusters that gives 80% power.

Exits 1 if "planned" or "one report" is more than five points out, or if the ranges cover less than
93%. The rest shows how far a small study's own rates are from the true ones.
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.agreement_simulation import simulated, varying
from vvb_core.analysis.agreement.pilots import clusters_needed, own_power, pilot
from vvb_core.stats.agreement.paired import SIGNIFICANCE, sign_flip_p
from vvb_core.stats.agreement.power import clusters_for_power, power

GAP, MOST_ERROR, LEAST_COVERAGE, REPORTS = 0.05, 0.05, 0.93, 300
CASES = (
    # Clusters, items in each, the share on which the judges differ, the correlation of the lead.
    *((clusters, 12, 0.165, 0.001) for clusters in (8, 20, 69)),
    *((clusters, 12, 0.165, 0.2) for clusters in (20, 69, 150)),
    *((clusters, 12, 0.06, 0.001) for clusters in (12, 20)),
    (24, 12, 0.165, 0.5),
    (8, 72, 0.165, 0.2),
    (12, 72, 0.165, 0.1),
    (60, 2, 0.3, 0.1),
    (400, 2, 0.165, 0.1),
)


def study(random, clusters, items, share, correlation):
    """Judge b leads a by GAP. Clusters vary in how often the two part, and in who is right."""
    found = simulated(random, clusters, (), items=items, reviewers=3)
    draw = random.random((3, clusters, items))
    differ = draw[0] < varying(random, share, clusters, 0.03)
    b_is_right = draw[1] < varying(random, (1 + GAP / share) / 2, clusters, correlation)
    both = ~differ & (draw[2] < 0.1)
    wrong = {"a": both | differ & b_is_right, "b": both | differ & ~b_is_right}
    return replace(found, judges={key: found.reference ^ w.ravel() for key, w in wrong.items()})


def finds_the_gap(leads):
    return leads.sum() > 0 and sign_flip_p(leads) <= SIGNIFICANCE


def leads_of(items):
    a, b = ((items.judges[key] == items.reference).astype(int) for key in "ab")
    return np.bincount(items.cluster, b - a).astype(np.int64)


def differing(items):
    return items.judges["a"] != items.judges["b"]


def on_its_own_clusters(random, items, runs):
    counts = np.bincount(items.cluster, differing(items)).astype(np.int64)
    drawn = random.choice(counts, (runs, len(counts)))
    correlation = pilot(items).disagreements.correlation
    right = varying(random, (1 + GAP / differing(items).mean()) / 2, drawn.size, correlation)
    wins = random.binomial(drawn, right.reshape(drawn.shape))
    return np.mean([finds_the_gap(leads) for leads in 2 * wins - drawn])


def stated(items, clusters):
    """As a report does, it goes by the largest possible gap where GAP is not possible."""
    disagreements = pilot(items).disagreements
    return power(disagreements, clusters, min(GAP, disagreements.share))


def main(runs):
    random, errors, coverages = np.random.default_rng(1), [], []
    print(
        "clusters  items  differ  correlation  simulated  planned  "
        "one report  resampled  median report  covered  width  needed"
    )
    for clusters, *rates in CASES:
        studies = [study(random, clusters, *rates) for _ in range(runs)]
        found = np.mean([finds_the_gap(leads_of(each)) for each in studies])
        large = study(random, 20_000, *rates)
        planned, enough = (
            stated(large, clusters),
            clusters_for_power(pilot(large).disagreements, GAP),
        )
        # The others state no range for GAP, since their judges differ on too few items.
        able = [each for each in studies if differing(each).mean() >= GAP][:REPORTS]
        reports = [own_power(pilot(each), GAP) for each in able]
        said, resampled = reports[0].value, on_its_own_clusters(random, able[0], runs)
        median = np.median([stated(each, clusters) for each in studies[:REPORTS]])
        covered = np.mean([each.low <= found <= each.high for each in reports])
        width = np.median([each.high - each.low for each in reports])
        errors += [planned - found, said - resampled]
        ranges = (clusters_needed(pilot(each), GAP) for each in able)
        needed = np.mean([each.low <= enough <= each.high for each in ranges])
        coverages += [covered, needed]
        items, share, correlation = rates
        print(
            f"{clusters:8} {items:6} {share:7.1%} {correlation:12.2f} {found:10.1%} {planned:8.1%} "
            f"{said:11.1%} {resampled:10.1%} {median:14.1%} {covered:8.1%} {width:6.1%} "
            f"{needed:7.1%}",
            flush=True,
        )
    worst = max(map(abs, errors))
    print(
        f"The largest error is {100 * worst:.1f} points, the least coverage {min(coverages):.1%}."
    )
    return int(worst > MOST_ERROR or min(coverages) < LEAST_COVERAGE)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000))
