"""The findings in plain words, and the warnings that keep them from being misread."""

from collections.abc import Iterator

from vvb_core.analysis.agreement.items import RatedItems
from vvb_core.analysis.agreement.results import Agreement, Paired
from vvb_core.stats.agreement.alt_test import PASSING_RATE, AltTest
from vvb_core.stats.agreement.paired import FEWEST_DIFFERING_CLUSTERS, SIGNIFICANCE
from vvb_core.stats.clusters import FEW_CLUSTERS, Interval
from vvb_core.stats.undefined import Undefined
from vvb_core.wording import counted

_RARE = 0.10
_FEW_ERRORS = 10


def p_text(p_value: float) -> str:
    if p_value < 0.001:
        return "< 0.001"
    # A p just above the line must not be rounded onto it.
    return f"{p_value:.5f}" if SIGNIFICANCE < p_value < 0.0505 else f"{p_value:.3f}"


def summary(found: Agreement, items: RatedItems) -> str:
    if found.paired and found.paired.n:
        return _comparison(found.paired, items)
    for name, judge in found.models.items():
        if not isinstance(judge.accuracy, Undefined):
            interval = (judge.intervals or {}).get("accuracy")
            span = (
                f" (95% interval {interval.low:.0%} to {interval.high:.0%})"
                if isinstance(interval, Interval)
                else ""
            )
            return (
                f"{items.title(name)} agrees with the reviewers' majority on "
                f"{judge.accuracy:.1%} of {counted(judge.n, 'item')}{span}."
            )
    if found.models:
        return "No item has both a reviewers' majority and a judge's answer yet."
    agreement, alpha = found.humans.pairwise_agreement, found.humans.alpha_nominal
    if isinstance(agreement, Undefined):
        return f"Agreement is undefined: {agreement.reason}."
    shown = f"undefined: {alpha.reason}" if isinstance(alpha, Undefined) else f"{alpha:.3f}"
    return f"Two reviewers agree {agreement:.1%} of the time; Krippendorff's alpha is {shown}."


def _comparison(paired: Paired, items: RatedItems) -> str:
    difference, p_value = paired.difference, paired.cluster_sign_flip_exact_p
    assert isinstance(difference, float)
    assert isinstance(p_value, float)
    sign = 1 if difference > 0 else -1
    ahead, behind = map(items.title, (paired.a, paired.b)[::sign])
    span = ""
    if isinstance(interval := paired.cluster_bootstrap_expanded_95_approximate, Interval):
        low, high = sorted(100 * sign * end + 0.0 for end in (interval.low, interval.high))
        span = f" (95% interval {low:+.1f} to {high:+.1f})"
    finding = (
        f"{ahead} agrees with the reviewers {abs(100 * difference):.1f} points more often than "
        f"{behind}{span}"
        if difference
        else f"{ahead} and {behind} agree with the reviewers equally often{span}"
    )
    verdict = "distinguished" if p_value <= SIGNIFICANCE else "not distinguished"
    relation = "p " if p_value < 0.001 else "p = "
    return f"{finding}: {verdict} at {_extent(paired)} ({relation}{p_text(p_value)})."


def _extent(paired: Paired) -> str:
    if paired.images is None:
        return counted(paired.clusters, "cluster")
    images = counted(paired.images, "image")
    shared = paired.clusters < paired.images
    return f"{images} from {counted(paired.clusters, 'scenario')}" if shared else images


def stand_in_verdict(title: str, test: AltTest, baselines: list[AltTest | None]) -> str:
    """Whether a judge could replace a reviewer, with whatever weakens a pass."""
    if isinstance(test.passes, Undefined):
        return f"There is not enough data to test whether {title} can stand in for a reviewer."
    assert isinstance(test.winning_rate, float)
    reviewers = len(test.p_values)
    wins = f"{round(test.winning_rate * reviewers)} of {counted(reviewers, 'reviewer')}"
    if not test.passes:
        return f"{title} does not pass the test to stand in for a reviewer (it matches {wins})."
    doubts = []
    if any(baseline and baseline.passes is True for baseline in baselines):
        doubts.append("so does a judge that always gives the same label")
    if isinstance(rate := test.clustered_winning_rate, float) and rate < PASSING_RATE:
        doubts.append("the pass does not survive allowing for clusters")
    but = f", but {', and '.join(doubts)}" if doubts else ""
    return f"{title} passes the test to stand in for a reviewer (it matches {wins}){but}."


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
            "kept for agreement among reviewers, but left out when judges are scored, which "
            "leaves them the easier items."
        )


def warnings(found: Agreement) -> Iterator[str]:
    yield from _rating_warnings(found)
    clusters = found.paired.clusters if found.paired and found.paired.n else found.clusters
    if 1 < clusters < FEW_CLUSTERS:
        yield f"With only {clusters} clusters, the intervals are rough."
    elif any(0 < judge.n - judge.correct < _FEW_ERRORS for judge in found.models.values()):
        yield (
            f"A judge differs from the majority on fewer than {_FEW_ERRORS} items, so its "
            "intervals may be too narrow."
        )
    if found.paired and found.paired.n:
        yield from _test_warnings(found.paired)
    for label, baseline in found.baselines.items():
        if baseline.alt_test and baseline.alt_test.passes is True:
            yield (
                f"Always answering '{label}' passes the Alternative Annotator Test too, "
                "so a judge's pass shows little here."
            )


def _test_warnings(paired: Paired) -> Iterator[str]:
    p_value = paired.cluster_sign_flip_exact_p
    interval = paired.cluster_bootstrap_expanded_95_approximate
    if paired.differing_clusters < FEWEST_DIFFERING_CLUSTERS:
        yield (
            f"The judges' scores differ in {counted(paired.differing_clusters, 'cluster')}. "
            f"With fewer than {FEWEST_DIFFERING_CLUSTERS}, p cannot reach 0.05."
        )
    if isinstance(interval, Interval) and isinstance(p_value, float):
        excludes_zero = interval.low > 0 or interval.high < 0
        if excludes_zero != (p_value <= SIGNIFICANCE):
            yield "The interval and the exact test disagree about zero. The test decides."
