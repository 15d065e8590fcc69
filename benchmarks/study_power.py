"""Stated power against simulated power: `python -m benchmarks.study_power [RUNS]`.

Each line simulates studies item by item, and runs the report's own exact test on each.

- "planned" is what vvb states from a large pilot at the same rates.
- "one report" is what one of the studies states, beside the power found by resampling that
  study's own clusters at the true correlation, which the report has to estimate.
- "median report" is the median of what the studies state, each from its own clusters.

Exits 1 if "planned" is more than five points from the simulated power. The other two show how far
a small study's own estimates can lead it astray.
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.agreement_simulation import simulated, varying
from vvb_core.analysis.agreement.pilots import pilot
from vvb_core.stats.agreement.paired import SIGNIFICANCE, sign_flip_p
from vvb_core.stats.agreement.power import power

GAP, MOST_ERROR, REPORTS = 0.05, 0.05, 150
CASES = (
    # Clusters, items in each, the share on which the judges differ, the correlation of the lead.
    *((clusters, 12, 0.165, 0.001) for clusters in (8, 20, 69)),
    *((clusters, 12, 0.165, 0.2) for clusters in (20, 69, 150)),
    *((clusters, 12, 0.06, 0.001) for clusters in (12, 20)),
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


def on_its_own_clusters(random, items, correlation, runs):
    counts = np.bincount(items.cluster, differing(items)).astype(np.int64)
    drawn = random.choice(counts, (runs, len(counts)))
    right = varying(random, (1 + GAP / differing(items).mean()) / 2, drawn.size, correlation)
    wins = random.binomial(drawn, right.reshape(drawn.shape))
    return np.mean([finds_the_gap(leads) for leads in 2 * wins - drawn])


def stated(items, clusters):
    """As a report does, it goes by the largest possible gap where GAP is not possible."""
    disagreements = pilot(items).disagreements
    return power(disagreements, clusters, min(GAP, disagreements.share))


def main(runs):
    random, worst = np.random.default_rng(1), 0
    print(
        "clusters  items  differ  correlation  simulated  planned  "
        "one report  resampled  median report"
    )
    for clusters, *rates in CASES:
        studies = [study(random, clusters, *rates) for _ in range(runs)]
        found = np.mean([finds_the_gap(leads_of(each)) for each in studies])
        planned = stated(study(random, 20_000, *rates), clusters)
        reported = np.median([stated(each, clusters) for each in studies[:REPORTS]])
        items, share, correlation = rates
        one = next(each for each in studies if differing(each).mean() > GAP)
        said, resampled = stated(one, clusters), on_its_own_clusters(random, one, correlation, runs)
        worst = max(worst, abs(planned - found))
        print(
            f"{clusters:8} {items:6} {share:7.1%} {correlation:12.2f} "
            f"{found:10.1%} {planned:8.1%} {said:11.1%} {resampled:10.1%} {reported:14.1%}"
        )
    print(f"The largest error of the planned power is {100 * worst:.1f} points.")
    return int(worst > MOST_ERROR)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000))
