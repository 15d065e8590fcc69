"""The tables of one set of ratings: a file's, or a study's under one reference."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from vvb_core.analysis.agreement.results import Agreement, DawidSkene, Humans, Judge, Paired, Part
from vvb_core.reports.agreement.table import STATISTICS, Row, Table, entries
from vvb_core.reports.tables import Entry, Style
from vvb_core.stats.clusters import Interval
from vvb_core.stats.undefined import Statistic, Undefined

Namer = Callable[[str, str], str]
"""From a breakdown and one of its keys, such as `dimension` and `PDI`, to what people read."""

HEADLINE = ("n", "accuracy", "cohen_kappa", "positive_agreement", "negative_agreement")
_COUNTS = ("tp", "fp", "fn", "tn")
_AMONG = ("pairwise_agreement", "alpha_nominal", "alpha_ordinal", "alpha_interval")


def agreement_tables(found: Agreement, part_name: Namer) -> Iterator[Table]:
    titles = found.titles
    judges = {titles[key]: judge for key, judge in found.models.items()}
    constant = {f"Always '{label}'": judge for label, judge in found.baselines.items()}
    named = [*judges.items(), *constant.items()]
    if named:
        yield from _judge_tables(found, named)
    if found.paired:
        yield _comparison(found.paired, found.other_pairs or [], titles)
    yield from _reviewer_tables(found)
    yield from _stand_in_tables(found, named)
    for name, parts in found.by.items():
        yield from _breakdown(name, {part_name(name, key): p for key, p in parts.items()}, titles)


def _judge_tables(found: Agreement, judges: list[tuple[str, Judge]]) -> Iterator[Table]:
    titles = found.titles
    yield Table(
        "judges",
        "Judges against the reviewers' majority",
        "Brackets hold 95% intervals. A judge is worth little unless it beats giving one label.",
        [Row(name, entries(judge, *HEADLINE)) for name, judge in judges],
        "Judge",
    )
    labels = found.categories
    if len(labels) == 2:
        note = f"'{labels[1]}' is the positive label. FP: only the judge gave it. FN: it missed it."
        keys = (*_COUNTS, "precision", "recall", "missing")
        rows = [Row(name, entries(judge, *keys)) for name, judge in judges]
        yield Table("confusion", "Confusion counts", note, rows, "Judge")
    else:
        rows = [
            Row(said, _confusion_row(labels, counts), titles[key])
            for key, judge in found.models.items()
            for said, counts in zip(labels, judge.confusion, strict=True)
        ]
        note = "Rows are the majority's label, columns the judge's."
        yield Table("confusion", "Confusion counts", note, rows, "Majority", "Judge")
    if found.paired and found.between_models:
        first, second = titles[found.paired.a], titles[found.paired.b]
        yield Table(
            "between_judges",
            "The judges against each other",
            "On every item that both answered. No reviewer takes part.",
            [Row(f"{first} against {second}", entries(found.between_models, *HEADLINE))],
        )


def _confusion_row(labels: list[str], counts: list[int]) -> list[Entry]:
    return [
        Entry(f"judge_says_{label}", label, "count", count)
        for label, count in zip(labels, counts, strict=True)
    ]


def _second_less_first(
    style: Style, difference: Statistic, interval: Interval | Undefined | None
) -> Entry:
    """The JSON has a less b. Tables show how far b is ahead, and say so in their titles."""
    if isinstance(interval, Interval):
        interval = replace(interval, low=0 - interval.high, high=0 - interval.low)
    value = difference if isinstance(difference, Undefined) else 0 - difference
    return Entry("difference", "Difference", style, value, interval)


def lead(paired: Paired) -> list[Entry]:
    """The second judge's lead in agreement, and its test where one was made."""
    interval = paired.interval
    p_value = paired.cluster_sign_flip_exact_p
    tested = [] if p_value is None else [Entry("p", "p", "p", p_value)]
    difference = _second_less_first("points", paired.difference, interval)
    return [difference, *tested, *entries(paired, "holm_p")]


def lead_title(paired: Paired, titles: Mapping[str, str]) -> str:
    return f"{titles[paired.b]} minus {titles[paired.a]}"


def _comparison(paired: Paired, others: list[Paired], titles: Mapping[str, str]) -> Table:
    name = lead_title(paired, titles)
    rows = [Row(f"{name}: agreement", lead(paired))]
    for key, contrast in (paired.contrasts or {}).items():
        title, style = STATISTICS[key]
        style = "points" if style == "share" else "score"
        found = [
            _second_less_first(style, contrast.difference, contrast.interval),
            Entry("p", "p", "p", contrast.cluster_swap_p),
        ]
        rows.append(Row(f"{name}: {title.replace('Positive', 'positive')}", found))
    rows += [Row(f"{lead_title(each, titles)}: agreement", lead(each)) for each in others]
    note = (
        f"On the {paired.n:,} items that both answered and that have a majority; only "
        f"{titles[paired.a]} is right on {paired.only_a_correct:,}, only "
        f"{titles[paired.b]} on {paired.only_b_correct:,}. The first row is the primary "
        "comparison, by the exact cluster sign-flip test. For kappa and positive agreement, the "
        "judges are swapped within clusters. Agreement is in points. A large p means not "
        "distinguished, not equal."
    )
    return Table("comparison", "The judges compared", note, rows)


def among_reviewers(humans: Humans) -> list[Entry]:
    (fleiss,) = entries(humans, "fleiss_kappa")
    if humans.fleiss_generalised:
        fleiss = replace(fleiss, title="Fleiss' kappa, generalised")
    return [*entries(humans, *_AMONG), fleiss, *entries(humans, "gwet_ac1")]


def _reviewer_tables(found: Agreement) -> Iterator[Table]:
    humans, titles, fit = found.humans, found.titles, found.dawid_skene_approximate
    sizes = entries(humans, "items", "ratings") + entries(found.majority, "tied", "incomplete")
    yield Table(
        "reviewers",
        "Reviewers among themselves",
        "Alpha is customarily relied on from 0.800, and tentatively from 0.667. AC1 rises as a "
        "label gets rarer, where alpha and kappa fall, so those bands do not apply to it.",
        [Row("Reviewers", among_reviewers(humans) + sizes)],
        upright=True,
    )
    rows = [
        Row(
            label,
            [
                Entry("prevalence", "Share of ratings", "share", humans.prevalence[label]),
                Entry("specific", "Specific agreement", "share", humans.specific_agreement[label]),
                Entry("majority", "Majority", "count", found.majority.counts[label]),
                *(
                    [Entry("dawid_skene", "Dawid-Skene", "count", fit.counts[label])]
                    if isinstance(fit, DawidSkene)
                    else []
                ),
            ],
        )
        for label in found.categories
    ]
    note = (
        "Specific agreement: when one reviewer gave this label, how often another did too. "
        "Majority counts items. "
    ) + (
        "So does Dawid-Skene, which weighs reviewers by their estimated reliability; it overturns "
        f"{fit.differs_from_resolved_majority:,} of the majorities."
        if isinstance(fit, DawidSkene)
        else f"Dawid-Skene is withheld: {fit.reason}."
    )
    yield Table("labels", "Labels", note, rows, "Label")
    if isinstance(fit, DawidSkene) and fit.model_accuracy:
        yield Table(
            "dawid_skene",
            "Judges against the Dawid-Skene labels",
            "A sensitivity check, fitted to the reviewers alone. "
            + (f"It converged in round {fit.rounds}." if fit.converged else "It did not converge."),
            [
                Row(titles[key], [Entry("accuracy", *STATISTICS["accuracy"], value)])
                for key, value in fit.model_accuracy.items()
            ],
            "Judge",
        )
    if found.reviewer_pairs:
        keys = ("n", "agreement", "cohen_kappa")
        rows = [Row(pair.b, entries(pair, *keys), pair.a) for pair in found.reviewer_pairs]
        note = "On the items that both rated."
        yield Table("reviewer_pairs", "Pairs of reviewers", note, rows, "With", "Reviewer")


def _stand_in_tables(found: Agreement, judges: list[tuple[str, Judge]]) -> Iterator[Table]:
    ceiling, titles = found.leave_one_out, found.titles
    if isinstance(ceiling, Undefined):
        return
    mean = Entry("accuracy", *STATISTICS["accuracy"], ceiling.mean, ceiling.intervals["mean"])
    yield Table(
        "ceiling",
        "The human ceiling",
        "Each reviewer against the majority of the others, averaged over reviewers."
        + (
            " Each judge then takes their place, against the same majority. Its gap is in points, "
            "on the items that it answered."
        )
        * bool(judges),
        [
            Row("A reviewer", [mean]),
            *(
                Row(titles[key], entries(each, "accuracy", "gap"))
                for key, each in ceiling.models.items()
            ),
        ],
    )
    rows = [
        Row(
            reviewer,
            [
                *entries(held, "n", "accuracy"),
                *(
                    Entry(f"{key}_in_their_place", f"{titles[key]} instead", "share", value)
                    for key, value in held.models_same_reference.items()
                ),
            ],
        )
        for reviewer, held in ceiling.per_human.items()
    ]
    note = "Against the majority of the others."
    yield Table("held_out", "Each reviewer held out", note, rows, "Reviewer")
    keys = ("winning_rate", "passes", "clustered_winning_rate", "advantage_probability")
    tests = [(name, judge.alt_test) for name, judge in judges if judge.alt_test]
    if not tests or found.weighted:
        return
    by_rmse = [(f"{name}, by RMSE", j.alt_test_rmse) for name, j in judges if j.alt_test_rmse]
    yield Table(
        "alt_test",
        "Alternative Annotator Test",
        f"A judge passes if it matches half of the reviewers, at epsilon {tests[0][1].epsilon:g}. "
        "The published test takes items as independent and is lenient on rare labels, so read it "
        "beside the rate that allows for clusters, and beside always giving one label.",
        [Row(name, entries(test, *keys)) for name, test in tests + by_rmse],
        "Judge",
    )


def _breakdown(name: str, parts: Mapping[str, Part], titles: Mapping[str, str]) -> Iterator[Table]:
    group = name.capitalize()
    pairs = {title: each.paired for title, each in parts.items() if each.paired and each.paired.n}
    if pairs:
        first = next(iter(pairs.values()))
        ahead = lead_title(first, titles)
        yield Table(
            f"comparison_by_{name}",
            f"The judges compared, by {name}",
            "Agreement, in points. "
            + (
                "Descriptive only: no test is made."
                if first.cluster_sign_flip_exact_p is None
                else "Holm's p allows for making all these tests; the intervals do not."
            ),
            [Row(ahead, entries(p, "clusters", "n") + lead(p), at) for at, p in pairs.items()],
            group=group,
        )
    rows = []
    for title, each in parts.items():
        judges = {titles[key]: judge for key, judge in each.models.items()}
        if each.paired and each.between_models:
            between = f"{titles[each.paired.a]} against {titles[each.paired.b]}"
            judges[between] = each.between_models
        rows += [
            Row(who, entries(j, *HEADLINE, *_COUNTS), title) for who, j in judges.items() if j.n
        ]
    if rows:
        note = "Against the reviewers' majority, unless the row names another judge."
        yield Table(f"judges_by_{name}", f"Judges by {name}", note, rows, "Judge", group)
    generalised = any(each.humans.fleiss_generalised for each in parts.values())
    yield Table(
        f"reviewers_by_{name}",
        f"Reviewers by {name}",
        "Fleiss' kappa is generalised where numbers of ratings differ." if generalised else "",
        [
            Row("", entries(each.humans, "items", *_AMONG, "fleiss_kappa", "gwet_ac1"), title)
            for title, each in parts.items()
        ],
        group=group,
    )
