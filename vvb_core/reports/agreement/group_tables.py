"""The tables about groups of reviewers."""

from collections.abc import Iterator
from dataclasses import replace

from vvb_core.analysis.agreement.results import Agreement
from vvb_core.reports.agreement.agreement_tables import HEADLINE, among_reviewers
from vvb_core.reports.agreement.table import Row, Table, entries
from vvb_core.reports.tables import Entry

_THESE_REVIEWERS = "These figures describe the reviewers who took part, and not a people."


def group_tables(found: Agreement) -> Iterator[Table]:
    if not found.groups:
        return
    yield Table(
        "groups",
        "Agreement within each group",
        _THESE_REVIEWERS,
        [
            Row(
                name,
                [
                    Entry("reviewers", "Reviewers", "count", len(group.reviewers)),
                    *among_reviewers(group.humans),
                ],
            )
            for name, group in found.groups.items()
        ],
        "Group",
    )
    if found.group_pairs:
        yield _between(found)
    judged = [
        Row(found.titles[key], entries(judge, *HEADLINE), name)
        for name, group in found.groups.items()
        for key, judge in group.models.items()
    ]
    if judged:
        note = "A larger group's majority is steadier, and so easier to match."
        yield Table(
            "group_judges", "Judges against each group's majority", note, judged, "Judge", "Group"
        )
    closeness = [
        Row(
            found.titles[key],
            [
                Entry("with_a", "With the first", "share", each.with_a),
                Entry("with_b", "With the second", "share", each.with_b),
                *entries(each, "permutation_p"),
            ],
            f"{pair.a} and {pair.b}",
        )
        for pair in found.group_pairs or ()
        for key, each in pair.models.items()
    ]
    if closeness:
        note = (
            "How often the judge matches a single reviewer of each group, on the items that both "
            "groups rated. The test permutes reviewers between the two."
        )
        yield Table(
            "group_closeness",
            "Which group each judge is closer to",
            note,
            closeness,
            "Judge",
            "Groups",
        )


def _between(found: Agreement) -> Table:
    keys = ("kappa_x", "within_less_between", "permutation_p", "holm_p", "smallest_p")
    rows = [
        Row(
            f"{pair.a} and {pair.b}",
            [
                *entries(pair, "n"),
                replace(entries(pair, "pairwise_agreement")[0], title="Agreement between"),
                *entries(pair, *keys),
            ],
        )
        for pair in found.group_pairs or ()
    ]
    note = (
        "Agreement between is how often one reviewer from each group gave the very same label. "
        "Cross-replication kappa "
        "corrects it for chance. The test permutes reviewers between the two groups, on agreement "
        f"within minus agreement between, in points. {_THESE_REVIEWERS}"
    )
    return Table("group_pairs", "Agreement between groups", note, rows, "Groups")
