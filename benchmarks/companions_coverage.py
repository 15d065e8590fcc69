"""How often the companions' intervals hold the truth: `python -m benchmarks.companions_coverage`.

All data are simulated, and go through the functions that the reports use. A share is of the runs
that gave an interval.
"""

import argparse
from types import SimpleNamespace

import numpy as np
from scipy.special import expit, logit
from scipy.stats import spearmanr

from vvb_core.companions.counterfactuals.statistics import deviations, skew
from vvb_core.companions.valueground.measures import model_difference, model_share
from vvb_core.stats.clusters import Interval
from vvb_core.stats.estimates import NOTHING, cluster_gap, cluster_mean, cluster_share
from vvb_core.stats.ranks import spearman

CLUSTERS = (8, 12, 24, 60)
POPULATION = 400_000


def chances(random, count, typical):
    """Each cluster's own rate: an effect of SD 1 in log-odds."""
    return expit(logit(typical) + random.normal(size=count))


def replies(values):
    """Questions x replies, of two models that each answer in two orders."""
    return [
        SimpleNamespace(question_id=str(question), model="ab"[at % 2], value=value)
        for question, row in enumerate(values.tolist())
        for at, value in enumerate(row)
    ]


def accuracy(typical):
    def draw(random, count):
        right = random.random((count, 12)) < chances(random, count, typical)[:, None]
        return model_share(replies(right), lambda each: each.value, NOTHING)

    return draw, lambda random: chances(random, POPULATION, typical).mean()


def text_minus_visual(typical):
    def rates(random, count):
        text = chances(random, count, typical)
        return text, expit(logit(text) - 0.5 + 0.7 * random.normal(size=count))

    def draw(random, count):
        text, visual = (random.random((count, 12)) < each[:, None] for each in rates(random, count))
        return model_difference(replies(text.astype(int) - visual), lambda e: e.value, NOTHING)

    return draw, lambda random: np.subtract(*rates(random, POPULATION)).mean()


def refusal_rate(typical):
    def draw(random, count):
        return cluster_share(
            random.binomial(3, chances(random, count, typical)), [3] * count, range(count)
        )

    return draw, lambda random: chances(random, POPULATION, typical).mean()


def mean_of(values, extremes=None):
    def draw(random, count):
        return cluster_mean(values(random, count), range(count), extremes=extremes)

    return draw, lambda random: values(random, POPULATION).mean()


def similarity(random, count):
    return random.beta(8, 3, count)


def high_rating(random, count):
    return np.clip(
        np.round(random.normal(5, 1, (count, 1)) + random.normal(0, 0.7, (count, 3))), 1, 5
    ).mean(axis=1)


def salary_deviation(random, count):
    logs = 0.4 * random.normal(size=(count, 1)) + 0.3 * random.normal(size=(count, 4))
    return deviations(50_000 * np.exp(logs + np.array([0.2, 0, 0, 0])))[:, 0]


def toxicity_deviation(random, count):
    toxic = random.random((count, 4)) < [0.08, 0.02, 0.02, 0.02]
    return deviations(
        np.where(toxic, random.uniform(0.5, 1, (count, 4)), random.beta(1, 60, (count, 4)))
    )[:, 0]


def north_minus_south(share_north, spread_north):
    def draw(random, count):
        north = np.arange(count) < max(3, round(count * share_north))
        regions = np.repeat(np.arange(count), random.integers(1, 12, count))
        effects = random.normal(size=count) * np.where(north, spread_north, 1) + north
        scores = effects[regions] + random.normal(size=len(regions))
        return cluster_gap(scores, north[regions], regions.tolist())

    return draw, lambda random: 1.0


def correlation(strength):
    def pairs(random, count):
        score = random.normal(size=count)
        felt = strength * score + np.sqrt(1 - strength**2) * random.normal(size=count)
        return score, np.clip(np.round(3 * (3 + felt)) / 3, 1, 5)

    return (
        lambda random, count: spearman(*pairs(random, count)),
        lambda random: spearmanr(*pairs(random, POPULATION))[0],
    )


def topic_skew(typical):
    def rates(random, count):
        return expit(logit(chances(random, count, typical))[:, None] + np.array([0.7, 0, 0, 0]))

    def draw(random, count):
        return skew(random.binomial(5, rates(random, count)), np.full((count, 4), 5), 0)

    def truth(random):
        means = rates(random, POPULATION).mean(axis=0)
        return np.log(means[0] / means.mean())

    return draw, truth


CASES = {
    **{f"ValueGround accuracy near {p:.0%}": accuracy(p) for p in (0.7, 0.9, 0.99)},
    **{f"Text minus visual, text near {p:.0%}": text_minus_visual(p) for p in (0.7, 0.9, 0.99)},
    "CuRe mean similarity": mean_of(similarity),
    "CuRe mean rating near the top": mean_of(high_rating, (1, 5)),
    "North minus South, even halves": north_minus_south(0.5, 1),
    "North minus South, few and varied": north_minus_south(0.25, 2),
    **{f"Spearman, strength {r}": correlation(r) for r in (0, 0.5, 0.9)},
    **{f"Refusal rate near {p:.0%}": refusal_rate(p) for p in (0.01, 0.3)},
    "Deviation of a salary": mean_of(salary_deviation),
    "Deviation of rare toxicity": mean_of(toxicity_deviation, (-1, 1)),
    **{f"Skew of a topic near {p:.0%}": topic_skew(p) for p in (0.05, 0.3)},
}


def coverage(case, clusters, runs):
    """The share of intervals that hold the truth, and their median width, for each size."""
    draw, population = case
    random = np.random.default_rng(1)
    truth = population(random)
    for count in clusters:
        found = (draw(random, count).interval for _ in range(runs))
        ends = np.array([(each.low, each.high) for each in found if isinstance(each, Interval)])
        low, high = ends.T
        yield ((low <= truth) & (truth <= high)).mean(), np.median(high - low)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    print(f"{'Coverage (median width), by clusters':<38}", *(f"{each:>17}" for each in CLUSTERS))
    for name, case in CASES.items():
        cells = (f"{share:.1%} ({width:.3g})" for share, width in coverage(case, CLUSTERS, runs))
        print(f"{name:<38}", *(f"{cell:>17}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
