"""Do the intervals cover, and does the test hold its level, at 20 images?

    python -m benchmarks.agreement_coverage [RUNS]

Each run is a study of 12 items an image, 25% of them yes, and five reviewers who are each wrong
10% of the time. Two judges agree with the majority about 83% of the time, and their errors
correlate at about 0.14 within an image. These are assumptions, not measurements of SAE or IAE.
Exits 1 if agreement or its difference is covered under 93% of the time, or false wins pass 6%.
"""

import sys
from collections import defaultdict

import numpy as np

from vvb_core.analysis.agreement import judges, reviewers
from vvb_core.analysis.agreement.items import RatedItems
from vvb_core.formats.ratings_labels import YES_OR_NO
from vvb_core.stats.agreement.paired import SIGNIFICANCE
from vvb_core.stats.agreement.ppi import corrected_score
from vvb_core.stats.agreement.ratings import Ratings, majority
from vvb_core.stats.clusters import Interval, Resampler

IMAGES, ITEMS, REVIEWERS = 20, 12, 5
YES, REVIEWER_ERROR, JUDGE_ACCURACY, CORRELATION = 0.25, 0.10, 0.835, 0.145
LEAST_COVERAGE, MOST_FALSE_WINS = 0.93, 0.06
STATE_SHARES = (
    [0.5, 0.3, 0.1, 0.1],
    [0.25, 0.15, 0.05, 0.55],
    [0.28, 0.02, 0.02, 0.68],
    [0.3, 0.002, 0, 0.698],
    [0.1, 0.05, 0, 0.85],
)
"""First orientation only, second only, both, neither."""


def simulated(random, images, *, lead=0.0, items=ITEMS):
    truth = random.random((images, items)) < YES

    def judged(accuracy):
        # A beta distribution of accuracies over images gives exactly this correlation.
        weight = 1 / CORRELATION - 1
        chance = random.beta(accuracy * weight, (1 - accuracy) * weight, (images, 1))
        return (truth ^ (random.random(truth.shape) >= chance)).ravel().astype(np.int64)

    wrong = random.random((truth.size, REVIEWERS)) < REVIEWER_ERROR
    ratings = Ratings.from_matrix((truth.reshape(-1, 1) ^ wrong).astype(np.int64), 2)
    return RatedItems(
        scale=YES_OR_NO,
        reviewers=tuple("abcde"),
        ratings=ratings,
        reference=majority(ratings.counts),
        judges={"a": judged(JUDGE_ACCURACY), "b": judged(JUDGE_ACCURACY + lead)},
        cluster=np.repeat(np.arange(images), items),
    )


def covers(interval, truth):
    """An interval that could not be given counts as a miss."""
    return isinstance(interval, Interval) and interval.low <= truth <= interval.high


def agreement_rates(random, runs):
    everything = simulated(random, 200_000)
    true_judge = judges.judge(everything, everything.judges["a"])
    true_alpha = reviewers.humans(everything).alpha_nominal
    correlation = judges.pilot(everything).correlation
    print(f"Simulated agreement {true_judge.accuracy:.3f}, correlation {correlation:.3f}")
    outcomes = defaultdict(list)
    for run in range(runs):
        items, resampler = simulated(random, IMAGES), Resampler(seed=run)
        judge = judges.judge(items, items.judges["a"], resampler)
        paired = judges.paired(items, resampler)
        alpha = reviewers.humans(items, resampler).intervals["alpha_nominal"]
        naive = 1.96 * (judge.accuracy * (1 - judge.accuracy) / judge.n) ** 0.5
        with_lead = judges.paired(simulated(random, IMAGES, lead=0.05), resampler)
        found = {
            "Covers agreement": covers(judge.intervals["accuracy"], true_judge.accuracy),
            "Covers the difference": covers(paired.cluster_bootstrap_expanded_95_approximate, 0),
            "Covers Cohen's kappa": covers(judge.intervals["cohen_kappa"], true_judge.cohen_kappa),
            "Covers alpha": covers(alpha, true_alpha),
            "False wins": paired.cluster_sign_flip_exact_p <= SIGNIFICANCE,
            "Finds a true 5-point lead": with_lead.cluster_sign_flip_exact_p <= SIGNIFICANCE,
            "Taking items as independent: covers": abs(judge.accuracy - true_judge.accuracy)
            <= naive,
            "Taking items as independent: false wins": paired.mcnemar_exact_p <= SIGNIFICANCE,
        }
        for name, outcome in found.items():
            outcomes[name].append(outcome)
    return {name: float(np.mean(values)) for name, values in outcomes.items()}


def rate_with_few_errors(random, runs, **design):
    """Where a judge is nearly always right, or only one dimension's two items are counted."""
    everything = simulated(random, 200_000, **design)
    truth = judges.judge(everything, everything.judges["b"]).accuracy
    studies = (simulated(random, IMAGES, **design) for _ in range(runs))
    found = (judges.judge(s, s.judges["b"], Resampler(seed=n)) for n, s in enumerate(studies))
    return truth, float(np.mean([covers(each.intervals["accuracy"], truth) for each in found]))


def corrected_score_rates(random, runs, images, states):
    """The judge gives the human state 70% of the time, and otherwise finds nothing."""
    truth = (states[0] - states[1]) / (1 - states[3])
    covered = []
    for run in range(runs):
        human = random.choice(4, images + 2000, p=states)
        judge = np.where(random.random(len(human)) < 0.7, human, 3)
        found = corrected_score(
            human[:images],
            judge[:images],
            cluster=np.arange(images),
            inclusion=np.ones(images),
            elsewhere=np.eye(4)[judge[images:]].reshape(100, -1, 4).sum(axis=1),
            resamplers=(Resampler(2000, run), Resampler(2000, runs + run)),
        )
        if isinstance(found.interval, Interval):
            covered.append(covers(found.interval, truth))
    return len(covered) / runs, float(np.mean(covered or [np.nan]))


def main(runs):
    random = np.random.default_rng(1)
    rates = agreement_rates(random, runs)
    for name, rate in rates.items():
        print(f"{name}: {rate:.1%} (standard error {(rate * (1 - rate) / runs) ** 0.5:.1%})")
    for name, design in {"A better judge": {"lead": 0.14}, "One dimension": {"items": 2}}.items():
        truth, covered = rate_with_few_errors(random, runs, **design)
        print(f"{name}, agreement {truth:.2f}: covers {covered:.1%}")
    for states in STATE_SHARES:
        for images in (20, 60, 200):
            given, covered = corrected_score_rates(random, runs // 5, images, states)
            print(
                f"Corrected score, states {states}, {images} images: "
                f"given {given:.0%} of the time, then covers {covered:.1%}"
            )
    coverage = min(rates["Covers agreement"], rates["Covers the difference"])
    return int(coverage < LEAST_COVERAGE or rates["False wins"] > MOST_FALSE_WINS)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 5000))
