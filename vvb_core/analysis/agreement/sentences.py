"""The findings in plain words, and the warnings that keep them from being misread."""

from collections.abc import Iterator, Mapping

import numpy as np

from vvb_core.analysis.agreement.items import RatedItems
from vvb_core.analysis.agreement.results import Agreement, GroupPair, Humans, Judge, Paired
from vvb_core.stats.agreement.alt_test import NOT_ENOUGH_DATA, AltTest
from vvb_core.stats.agreement.confusion import comparable
from vvb_core.stats.agreement.paired import FEWEST_DIFFERING_CLUSTERS, SIGNIFICANCE
from vvb_core.stats.clusters import Interval
from vvb_core.stats.undefined import Undefined
from vvb_core.wording import counted

_RARE = 0.10
_MOST_UNANSWERED = 0.05
_MOST_GROUP_PAIRS_TOLD = 3


def p_text(p_value: float) -> str:
    if p_value < 0.001:
        return "< 0.001"
    # A p just above the line must not be rounded onto it.
    return f"{p_value:.5f}" if SIGNIFICANCE < p_value < 0.0505 else f"{p_value:.3f}"


def _with_p(p_value: float) -> str:
    return f"p {'' if p_value < 0.001 else '= '}{p_text(p_value)}"


def summary(found: Agreement) -> str:
    if not found.models:
        return among_reviewers(found.humans)
    return " ".join(filter(None, [_about_judges(found), _empty_pass(found)]))


def headline(found: Agreement) -> str:
    """The verdict in one plain sentence, without intervals or p."""
    scored = {
        key: judge.accuracy
        for key, judge in found.models.items()
        if isinstance(judge.accuracy, float)
    }
    if found.paired and isinstance(p_value := found.paired.cluster_sign_flip_exact_p, float):
        gap = found.paired.difference
        assert isinstance(gap, float)
        ahead, behind = (found.titles[key] for key in (found.paired.a, found.paired.b))
        if gap < 0:
            ahead, behind = behind, ahead
        if not gap:
            return f"{ahead} and {behind} agree with the reviewers equally often in this sample."
        lead = f"{abs(100 * gap):.1f} points"
        if p_value <= SIGNIFICANCE:
            return f"{ahead} is closer to the reviewers than {behind}, by {lead}."
        return f"{ahead} is {lead} closer to the reviewers than {behind}, but that may be chance."
    for key, accuracy in scored.items():
        return (
            f"{found.titles[key]} agrees with the reviewers' majority on {accuracy:.0%} of items."
        )
    agreement, (level, alpha) = found.humans.pairwise_agreement, found.humans.fitting_alpha
    if found.models or isinstance(agreement, Undefined) or isinstance(alpha, Undefined):
        return found.summary
    # Krippendorff's customary thresholds.
    verdict = "agree reliably" if alpha >= 0.8 else "agree well enough for tentative conclusions"
    verdict = verdict if alpha >= 0.667 else "do not agree reliably"
    scale = "where 1 is perfect and 0 is chance"
    return f"The reviewers {verdict}: {level} alpha is {alpha:z.3f}, {scale}."


def among_reviewers(humans: Humans, *, with_kappa: bool = False) -> str:
    agreement, (level, alpha) = humans.pairwise_agreement, humans.fitting_alpha
    if isinstance(agreement, Undefined):
        return f"Agreement is undefined: {agreement.reason}."
    shown = f"undefined: {alpha.reason}" if isinstance(alpha, Undefined) else f"{alpha:z.3f}"
    if isinstance(interval := (humans.intervals or {}).get(f"alpha_{level}"), Interval):
        shown += f" (95% interval {interval.low:z.2f} to {interval.high:z.2f})"
    if with_kappa and isinstance(humans.fleiss_kappa, float):
        shown += f", and Fleiss' kappa {humans.fleiss_kappa:z.3f}"
    if level == "nominal":
        return (
            f"Two reviewers agree {agreement:.1%} of the time; Krippendorff's nominal alpha is "
            f"{shown}."
        )
    return (
        f"Krippendorff's {level} alpha is {shown}; two reviewers give the very same rating "
        f"{agreement:.1%} of the time."
    )


def _about_judges(found: Agreement) -> str:
    if found.paired and found.paired.n:
        return _comparison(found.paired, found.titles)
    scored = [
        f"{found.titles[name]} agrees with the reviewers' majority on "
        f"{judge.accuracy:.1%} of {_scored_items(judge, found.weighted)}{_span(judge)}."
        for name, judge in found.models.items()
        if not isinstance(judge.accuracy, Undefined)
    ]
    return " ".join(scored) or "No item has both a reviewers' majority and a judge's answer yet."


def _scored_items(judge: Judge, weighted: bool) -> str:
    if weighted:
        return f"items, weighted from the {judge.n:,} that it was scored on"
    return counted(judge.n, "item")


def _span(judge: Judge) -> str:
    interval = (judge.intervals or {}).get("accuracy")
    if not isinstance(interval, Interval):
        return ""
    return f" (95% interval {interval.low:.1%} to {interval.high:.1%})"


def _comparison(paired: Paired, titles: dict[str, str]) -> str:
    difference, p_value = paired.difference, paired.cluster_sign_flip_exact_p
    assert isinstance(difference, float)
    assert isinstance(p_value, float)
    sign = 1 if difference > 0 else -1
    ahead, behind = (titles[paired.a], titles[paired.b])[::sign]
    span = ""
    if isinstance(interval := paired.interval, Interval):
        low, high = sorted(100 * sign * end + 0.0 for end in (interval.low, interval.high))
        span = f" (95% interval {low:+.1f} to {high:+.1f})"
    finding = (
        f"{ahead} agrees with the reviewers {abs(100 * difference):.1f} points more often than "
        f"{behind}{span}"
        if difference
        else f"{ahead} and {behind} agree with the reviewers equally often{span}"
    )
    verdict = "distinguished" if p_value <= SIGNIFICANCE else "not distinguished"
    return f"{finding}: {verdict} at {_extent(paired)} ({_with_p(p_value)})."


def _extent(paired: Paired) -> str:
    if paired.images is None:
        return counted(paired.clusters, "cluster")
    images = counted(paired.images, "image")
    shared = paired.clusters < paired.images
    return f"{images} from {counted(paired.clusters, 'scenario')}" if shared else images


def _tests(judge: Judge) -> list[AltTest]:
    return [test for test in (judge.alt_test, judge.alt_test_rmse) if test]


def _passing_baseline(baselines: Mapping[str, Judge]) -> str | None:
    """A label that passes the stand-in test, in any of its variants, by always being given."""
    for label, baseline in baselines.items():
        if any(test.passes is True or test.passes_by_clusters for test in _tests(baseline)):
            return label
    return None


def _empty_pass(found: Agreement) -> str | None:
    if (label := _passing_baseline(found.baselines)) is None:
        return None
    return f"The stand-in test shows nothing here, because always saying '{label}' passes it too."


def stand_in_verdicts(
    found: Agreement, own_baselines: Mapping[str, Mapping[str, Judge]]
) -> Iterator[str]:
    """Whether each judge could replace a reviewer. No pass is told where any judge would pass."""
    tests = {name: judge.alt_test for name, judge in found.models.items() if judge.alt_test}
    for name, test in tests.items():
        title = found.titles[name]
        if isinstance(test.passes, Undefined) and test.passes != NOT_ENOUGH_DATA:
            yield f"The stand-in test is withheld: {test.passes.reason}."
            return
        if test.passes == NOT_ENOUGH_DATA:
            yield f"There is not enough data to test whether {title} can stand in for a reviewer."
            continue
        assert isinstance(test.winning_rate, float)
        reviewers = len(test.p_values)
        wins = f"{round(test.winning_rate * reviewers)} of {counted(reviewers, 'reviewer')}"
        if not test.passes:
            yield f"{title} does not pass the test to stand in for a reviewer (it matches {wins})."
        elif _passing_baseline(found.baselines) is not None:
            continue
        elif (label := _passing_baseline(own_baselines.get(name, {}))) is not None:
            yield (
                f"The stand-in test shows nothing for {title}, because on the items that it "
                f"answered, always saying '{label}' passes too."
            )
        else:
            but = "" if test.passes_by_clusters else ", but not once clusters are allowed for"
            yield f"{title} passes the test to stand in for a reviewer (it matches {wins}){but}."


def group_verdicts(found: Agreement) -> Iterator[str]:
    """Whether groups of reviewers differ, and which group each judge is closer to."""
    if not found.group_pairs:
        return
    pairs = found.group_pairs
    if len(pairs) > _MOST_GROUP_PAIRS_TOLD:
        pairs = [pair for pair in found.group_pairs if _groups_differ(pair)]
        yield (
            f"Of {len(found.group_pairs):,} pairs of groups, {len(pairs):,} are distinguished "
            "after Holm's correction."
        )
    for pair in pairs[:_MOST_GROUP_PAIRS_TOLD]:
        yield _about_groups(pair)
        yield from _closer_group(pair, found.titles)
    yield "These figures describe the reviewers who took part, and not a people or a country."


def _groups_differ(pair: GroupPair) -> bool:
    p_value = pair.permutation_p if pair.holm_p is None else pair.holm_p
    return isinstance(p_value, float) and p_value <= SIGNIFICANCE


def _about_groups(pair: GroupPair) -> str:
    groups, gap = f"The groups {pair.a} and {pair.b}", pair.within_less_between
    if isinstance(pair.permutation_p, Undefined):
        return f"{groups} cannot be compared: {pair.permutation_p.reason}."
    assert isinstance(gap, float)
    seen = (
        f"reviewers agree {abs(100 * gap):.1f} points {'more' if gap >= 0 else 'less'} often "
        "within a group than between the two"
    )
    if pair.smallest_p > SIGNIFICANCE:
        return (
            f"{groups} are too small to tell apart: at their sizes p cannot fall below "
            f"{pair.smallest_p:.2f}. Here {seen}."
        )
    test = _with_p(pair.permutation_p)
    if isinstance(pair.holm_p, float):
        test = f"{_with_p(pair.holm_p)} after Holm's correction"
    verdict = "differ" if _groups_differ(pair) else "are not distinguished"
    return f"{groups} {verdict}: {seen} ({test})."


def _closer_group(pair: GroupPair, titles: dict[str, str]) -> Iterator[str]:
    for name, each in pair.models.items():
        with_a, with_b, p_value = each.with_a, each.with_b, each.permutation_p
        if isinstance(with_a, float) and isinstance(with_b, float) and isinstance(p_value, float):
            (near, nearer), (far, farther) = sorted([(with_a, pair.a), (with_b, pair.b)])[::-1]
            chance = "" if p_value <= SIGNIFICANCE else ", which may be chance"
            yield (
                f"{titles[name]} is as close to {pair.a} as to {pair.b} ({near:.1%})."
                if near == far
                else f"{titles[name]} is closer to {nearer} than to {farther}: {near:.1%} "
                f"against {far:.1%}{chance} ({_with_p(p_value)})."
            )


def _rating_warnings(found: Agreement) -> Iterator[str]:
    shares = found.humans.prevalence
    if len(shares) == 2:
        for label, share in shares.items():
            if isinstance(share, float) and 0 < share < _RARE:
                yield (
                    f"The label '{label}' is rare ({share:.1%} of ratings). Alpha and kappa can "
                    "then be low although reviewers nearly always agree, and AC1 high although "
                    "they never agree on it. Read them beside the specific agreement."
                )
    if found.humans.fleiss_generalised:
        yield "Items have unequal numbers of ratings, so Fleiss' kappa is Gwet's generalised form."
    if found.majority.unresolved:
        yield (
            f"{counted(found.majority.unresolved, 'item')} without a majority "
            f"({found.majority.tied:,} tied, {found.majority.incomplete:,} short of ratings): "
            "kept for agreement among reviewers"
            + ", but left out when judges are scored, which leaves them the easier items"
            * bool(found.models)
            + "."
        )


def warnings(found: Agreement, items: RatedItems) -> Iterator[str]:
    yield from _rating_warnings(found)
    yield from _partial_judges(found, items)
    if found.paired and found.paired.n:
        yield from _test_warnings(found.paired)
    if found.groups and (alone := len(items.reviewers) - len(items.reviewer_groups)) > 0:
        yield f"The figures for groups leave out {counted(alone, 'reviewer')} without a group."


def _partial_judges(found: Agreement, items: RatedItems) -> Iterator[str]:
    for name, judge in found.models.items():
        if judge.n and judge.missing > _MOST_UNANSWERED * (judge.n + judge.missing):
            scored = comparable(items.judges[name], items.reference)
            shares = np.bincount(items.reference[scored], items.weights[scored])
            yield (
                f"{found.titles[name]} answered {judge.n:,} of the {judge.n + judge.missing:,} "
                "items that have a majority, and is scored on those alone. On them, always saying "
                f"'{found.categories[shares.argmax()]}' agrees {shares.max() / shares.sum():.1%} "
                "of the time."
            )


def _test_warnings(paired: Paired) -> Iterator[str]:
    p_value = paired.cluster_sign_flip_exact_p
    interval = paired.interval
    if paired.differing_clusters < FEWEST_DIFFERING_CLUSTERS:
        yield (
            f"The judges' scores differ in {counted(paired.differing_clusters, 'cluster')}. "
            f"With fewer than {FEWEST_DIFFERING_CLUSTERS}, p cannot reach 0.05."
        )
    if isinstance(interval, Interval) and isinstance(p_value, float):
        excludes_zero = interval.low > 0 or interval.high < 0
        if excludes_zero != (p_value <= SIGNIFICANCE):
            yield "The interval and the exact test disagree about zero. The test decides."
