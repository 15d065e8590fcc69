"""What a focused study gains over the full design, at the same number of items asked.

    python -m benchmarks.agreement_focus [RUNS]

Two simulated judges agree with the reviewers' majority on 77% and 83% of items, and differ from
each other on about one in six. Items are chosen by the product's own draw, and weighted back by
its own report. Exits 1 if the focused gap has over 0.62 of the full design's SD, a bias of 0.003
or more, coverage under 93%, or over 6% false wins.
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.agreement_simulation import Coverage, simulated, varying
from vvb_core.analysis.agreement import judges, reviewers
from vvb_core.stats.agreement.paired import SIGNIFICANCE
from vvb_core.studies.focus import asking_chances
from vvb_core.studies.workload import Effort

DESIGNS = {"Full": (20, 1.0), "Focused": (69, 0.15), "Focused, keep 0.25": (54, 0.25)}
BOTH_WRONG, ONLY_A_WRONG, ONLY_B_WRONG = 0.1175, 0.1125, 0.0525
MOST_SD, MOST_BIAS, LEAST_COVERAGE, MOST_FALSE_WINS = 0.62, 0.003, 0.93, 0.06
CARDS_IF_DISPUTED, CARDS_OTHERWISE = 2.0, 1.0
"""Assumed: a judge that says yes has a card, and two that agree mostly say no."""


def all_items(random, images, only_a_wrong=ONLY_A_WRONG, only_b_wrong=ONLY_B_WRONG):
    """Images vary in how often the judges part, and in how often both are wrong."""
    items = simulated(random, images, ())
    apart = only_a_wrong + only_b_wrong
    draw = random.random((3, images, 12))
    differ = draw[0] < varying(random, apart, images, 0.03)
    a_is_wrong = draw[1] < only_a_wrong / apart
    both = ~differ & (draw[2] < varying(random, BOTH_WRONG / (1 - apart), images, 0.03))
    wrong = {"a": both | differ & a_is_wrong, "b": both | differ & ~a_is_wrong}
    return replace(items, judges={key: items.reference ^ w.ravel() for key, w in wrong.items()})


def asked(random, items, keep):
    disputed = (items.judges["a"] != items.judges["b"]).reshape(-1, 12)
    chances = asking_chances(np.ones_like(disputed), disputed, keep, random).ravel()
    return replace(items.subset(chances > 0), weight=1 / chances[chances > 0])


def minutes(items, *, cards):
    """For one reviewer after the welcome, at the pace that `vvb study create` assumes."""
    disputed = items.judges["a"] != items.judges["b"]
    read = np.where(disputed, CARDS_IF_DISPUTED, CARDS_OTHERWISE).sum() if cards else len(disputed)
    effort = Effort(answers=float(read), cards=float(read))
    return effort.seconds(len(np.unique(items.cluster))) / 60


def outcomes(random, runs, images, keep, truths):
    gaps, accuracies, wins, false_wins, sizes = [], [], [], [], []
    coverage = {name: Coverage() for name in truths}
    for _ in range(runs):
        items = asked(random, all_items(random, images), keep)
        paired, judge = judges.paired(items), judges.judge(items, items.judges["b"])
        intervals = {"gap": paired.interval} | judge.intervals | reviewers.humans(items).intervals
        for name, each in coverage.items():
            each.add(intervals[name], truths[name])
        gaps.append(paired.difference)
        accuracies.append(judge.accuracy)
        wins.append(paired.cluster_sign_flip_exact_p <= SIGNIFICANCE)
        sizes.append([paired.n, minutes(items, cards=False), minutes(items, cards=True)])
        half = (ONLY_A_WRONG + ONLY_B_WRONG) / 2
        equal = judges.paired(asked(random, all_items(random, images, half, half), keep))
        false_wins.append(equal.cluster_sign_flip_exact_p <= SIGNIFICANCE)
    n, direct, with_cards = np.mean(sizes, axis=0)
    return {
        "items": n,
        "minutes, asked directly": direct,
        "minutes, with cards": with_cards,
        "SD of the gap": np.std(gaps, ddof=1),
        "bias of the gap": np.mean(gaps) - truths["gap"],
        "SD of one judge's agreement": np.std(accuracies, ddof=1),
        "bias of one judge's agreement": np.mean(accuracies) - truths["accuracy"],
        "finds the gap": np.mean(wins),
        "false wins": np.mean(false_wins),
    } | {f"covers {name}": each.rate for name, each in coverage.items()}


def balanced_coverage(random, runs):
    """Half of 20 images are from a system with a tenth of all images, where judges err more."""
    found, accuracy = [Coverage(), Coverage()], 1 - BOTH_WRONG - ONLY_B_WRONG
    for _ in range(runs):
        usual, hard = all_items(random, 20), all_items(random, 20, 0.1, 0.3)
        is_hard = usual.cluster < 10
        wrong = {
            key: np.where(is_hard, hard.judges[key] != hard.reference, labels != usual.reference)
            for key, labels in usual.judges.items()
        }
        items = replace(
            usual,
            judges={key: usual.reference ^ each for key, each in wrong.items()},
            weight=np.where(is_hard, 1.0, 9.0),
        )
        interval = judges.judge(items, items.judges["b"]).intervals["accuracy"]
        found[0].add(interval, 0.9 * accuracy + 0.1 * (1 - BOTH_WRONG - 0.3))
        found[1].add(judges.paired(items).interval, 0.9 * (ONLY_B_WRONG - ONLY_A_WRONG) + 0.1 * 0.2)
    return [each.rate for each in found]


def main(runs):
    random = np.random.default_rng(1)
    everything = all_items(random, 50_000)
    truths = {
        "gap": ONLY_B_WRONG - ONLY_A_WRONG,
        "accuracy": 1 - BOTH_WRONG - ONLY_B_WRONG,
        "cohen_kappa": judges.judge(everything, everything.judges["b"]).cohen_kappa,
        "alpha_nominal": reviewers.humans(everything, intervals=False).alpha_nominal,
    }
    found = {name: outcomes(random, runs, *design, truths) for name, design in DESIGNS.items()}
    print(f"{f'{runs:,} simulated studies each':32}" + "".join(f"{name:>20}" for name in found))
    for figure in found["Full"]:
        print(f"{figure:32}" + "".join(f"{each[figure]:20.4g}" for each in found.values()))
    full, focused = found["Full"], found["Focused"]
    ratio = focused["SD of the gap"] / full["SD of the gap"]
    print(f"The focused SD is {ratio:.2f} of the full design's: {ratio**-2:.1f} times the items.")
    for kind in ("minutes, asked directly", "minutes, with cards"):
        print(f"To match it in {kind}: {full[kind] / ratio**2:.0f} against {focused[kind]:.0f}.")
    balanced = balanced_coverage(random, runs)
    print(
        "A balanced sample, weighted back: covers agreement {:.1%}, the gap {:.1%}".format(
            *balanced
        )
    )
    least = min(*balanced, *(value for name, value in focused.items() if name.startswith("covers")))
    return int(
        ratio > MOST_SD
        or abs(focused["bias of the gap"]) >= MOST_BIAS
        or least < LEAST_COVERAGE
        or focused["false wins"] > MOST_FALSE_WINS
    )


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 1500))
