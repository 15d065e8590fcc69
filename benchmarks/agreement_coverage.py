"""Does every kind of interval in an agreement report cover, and does the test hold its level?

    python -m benchmarks.agreement_coverage [RUNS]

Each setting is run at 8, 12, 24 and 60 clusters, through the report's own functions. A cluster has
12 items, a quarter of them yes, unless the setting says otherwise. The rates are assumptions, not
measurements of SAE or IAE. Exits 1 if an interval covers under 93% of the time, if false wins pass
6%, or if the interval of agreement is over 1.2 times as wide as Korn and Graubard's should be.
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np

from benchmarks.agreement_simulation import Coverage, in_two_groups, simulated
from vvb_core.analysis.agreement import groups, judges, reviewers
from vvb_core.formats.ratings_labels import Scale
from vvb_core.stats.agreement.paired import SIGNIFICANCE
from vvb_core.stats.agreement.ppi import corrected_score
from vvb_core.stats.agreement.ratings import Ratings, majority
from vvb_core.stats.clusters import Resampler

CLUSTERS = (8, 12, 24, 60)
LEAST_COVERAGE, MOST_FALSE_WINS = 0.93, 0.06
WIDEST = {(20, 0.97): 1.2 * 0.074, (8, 0.85): 1.2 * 0.27}
SETTINGS = {
    "70% and 75% right": {"accuracies": (0.70, 0.75), "error": 0.2},
    "85% and 85%": {"accuracies": (0.85, 0.85)},
    "97% and 90%": {"accuracies": (0.97, 0.90), "error": 0.03},
    "99% and 96%": {"accuracies": (0.99, 0.96), "error": 0.01},
    "90% and 95%, one yes in 20": {"accuracies": (0.9, 0.95), "yes": 0.05, "error": 0.03},
    "80% and 90%, two items a cluster": {"accuracies": (0.8, 0.9), "items": 2},
}
STATE_SHARES = (
    [0.5, 0.3, 0.1, 0.1],
    [0.25, 0.15, 0.05, 0.55],
    [0.28, 0.02, 0.02, 0.68],
    [0.3, 0.002, 0, 0.698],
    [0.1, 0.05, 0, 0.85],
)
"""First orientation only, second only, both, neither."""
FEW_SWAPS = Resampler(20)
"""Only intervals are measured here, and they use no random draws."""


def with_intervals(result, label):
    return {f"{label}: {key}": (getattr(result, key), at) for key, at in result.intervals.items()}


def figures(items):
    """Every statistic that has an interval, as (value, interval) by name."""
    paired, ceiling = judges.paired(items, swaps=FEW_SWAPS), reviewers.leave_one_out(items)
    (pair,) = groups.group_pairs(in_two_groups(items), FEW_SWAPS)
    return {
        **with_intervals(judges.judge(items, items.judges["a"]), "Judge"),
        "Gap: accuracy": (paired.difference, paired.interval),
        **{f"Gap: {key}": (c.difference, c.interval) for key, c in paired.contrasts.items()},
        **with_intervals(reviewers.humans(items), "Reviewers"),
        **with_intervals(ceiling, "Ceiling"),
        **with_intervals(ceiling.models["a"], "Ceiling"),
        **with_intervals(pair, "Groups"),
    }


def on_a_scale(random, clusters):
    """Three reviewers rate four items a cluster from 1 to 5."""
    level = random.normal(2.5, 0.6, (clusters, 1)) + random.normal(0, 0.6, (clusters, 4))
    noisy = level.reshape(-1, 1) + random.normal(0, 0.8, (4 * clusters, 3))
    ratings = Ratings.from_matrix(noisy.round().clip(0, 4).astype(np.int64), 5)
    items = replace(
        simulated(random, clusters, (), items=4, reviewers=3),
        scale=Scale(tuple("12345"), ordered=True, values=(1, 2, 3, 4, 5)),
        ratings=ratings,
        reference=majority(ratings.counts),
    )
    return with_intervals(reviewers.humans(items), "Reviewers")


def corrected(random, clusters, states):
    """Three images a scenario are reviewed. The judge finds 70% of their states."""
    own = random.dirichlet(6 * np.maximum(states, 1e-9), clusters)
    human = (random.random((clusters, 24, 1)) > own.cumsum(axis=1)[:, None, :3]).sum(axis=2)
    judge = np.where(random.random(human.shape) < 0.7, human, 3)
    found = corrected_score(
        human[:, :3].ravel(),
        judge[:, :3].ravel(),
        cluster=np.repeat(np.arange(clusters), 3),
        inclusion=np.ones(3 * clusters),
        elsewhere=np.eye(4)[judge[:, 3:]].sum(axis=1),
    )
    return {"Corrected score": (found.estimate, found.interval)}


def coverages(random, runs):
    """By statistic, then by setting and number of clusters."""
    draws = {
        name: lambda clusters, s=setting: figures(simulated(random, clusters, **s))
        for name, setting in SETTINGS.items()
    }
    draws["a scale of 1 to 5"] = lambda clusters: on_a_scale(random, clusters)
    truths = {name: {k: v for k, (v, _) in draw(40_000).items()} for name, draw in draws.items()}
    for states in STATE_SHARES:
        draws[f"states {states}"] = lambda clusters, s=states: corrected(random, clusters, s)
        truths[f"states {states}"] = {"Corrected score": (states[0] - states[1]) / (1 - states[3])}
    found = defaultdict(lambda: defaultdict(Coverage))
    for name, draw in draws.items():
        for clusters in CLUSTERS:
            for _ in range(runs):
                for statistic, (_, interval) in draw(clusters).items():
                    found[statistic][name, clusters].add(interval, truths[name][statistic])
    return found


def main(runs):
    random, failed = np.random.default_rng(1), False
    print(f"Least coverage over the settings at {CLUSTERS} clusters, from {runs:,} runs each")
    for statistic, cells in coverages(random, runs).items():
        least = [min(c.rate for (_, at), c in cells.items() if at == size) for size in CLUSTERS]
        worst = min(cells, key=lambda key: cells[key].rate)[0]
        print(
            f"{statistic:32}{'  '.join(f'{each:6.1%}' for each in least)}  mean "
            f"{np.mean([c.rate for c in cells.values()]):.1%}; given "
            f"{min(c.given for c in cells.values()):.0%} or more; worst: {worst}"
        )
        failed |= min(least) < LEAST_COVERAGE
    for (clusters, accuracy), widest in WIDEST.items():
        found = Coverage()
        for items in (simulated(random, clusters, (accuracy,)) for _ in range(runs)):
            found.add(judges.judge(items, items.judges["a"]).intervals["accuracy"], accuracy)
        print(
            f"A judge that is {accuracy:.0%} right, {clusters} clusters: covers {found.rate:.1%}, "
            f"median width {found.width:.3f} (at most {widest:.3f})"
        )
        failed |= found.width > widest or found.rate < LEAST_COVERAGE
    tests = [judges.paired(simulated(random, 20, (0.83, 0.83))) for _ in range(4 * runs)]
    false_wins = np.mean([each.cluster_sign_flip_exact_p <= SIGNIFICANCE for each in tests])
    naive = np.mean([each.mcnemar_exact_p <= SIGNIFICANCE for each in tests])
    print(f"False wins at 20 clusters: {false_wins:.1%}; taking items as independent, {naive:.1%}")
    return int(failed or false_wins > MOST_FALSE_WINS)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 500))
