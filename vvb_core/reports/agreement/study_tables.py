"""The tables that only a study has."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from vvb_core.analysis.agreement.cards import Cards, Outcomes
from vvb_core.analysis.agreement.corrected import CorrectedScore
from vvb_core.analysis.agreement.results import Agreement, Part
from vvb_core.analysis.agreement.study_report import Checks, StudyReport
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, ORIENTATION_BY_KEY
from vvb_core.benchmark.methods import Method
from vvb_core.reports.agreement.agreement_tables import (
    HEADLINE,
    agreement_tables,
    among_reviewers,
    lead,
    lead_title,
)
from vvb_core.reports.agreement.table import Row, Table, entries
from vvb_core.reports.tables import Entry
from vvb_core.stats.agreement.ppi import FEWEST_IMAGES
from vvb_core.stats.undefined import Undefined
from vvb_core.studies.decisions import Reference

REFERENCE_MEANINGS: dict[Reference, str] = {
    "pooled": "both methods' evidence, and what reviewers added",
    "sae": "SAE's evidence alone",
    "iae": "IAE's evidence, and what reviewers added",
    "direct": "reviewers' direct answers",
}


def study_tables(report: StudyReport) -> Iterator[Table]:
    findings = report.findings
    if len(report.references) > 1:
        yield _overview(report.references)
    yield _paper_layout(report)
    if findings.adjudicated:
        note = (
            f"The primary majority, with the organiser's {findings.about.adjudicated_items:,} "
            "rulings in its place. The organiser may have seen the methods' decisions."
        )
        yield _brief("adjudicated", "After adjudication", note, findings.adjudicated)
    if not isinstance(findings.cards, Undefined):
        yield from _card_tables(findings.cards, asked_all=findings.about.depth == "all")
    if not isinstance(findings.corrected_scores, Undefined):
        yield _corrected(findings.corrected_scores)
    names = _part_names(report)
    for reference, found in report.references.items():
        tables = agreement_tables(found, str.upper, lambda key: names.get(key, key))
        for table in (*tables, *_check_tables(report.checks[reference])):
            yield replace(table, reference=reference)


def _part_names(report: StudyReport) -> dict[str, str]:
    conditions = {key: Condition.parse(key).name for key in report.agreement.by["condition"]}
    ends = {key: each.name for key, each in ORIENTATION_BY_KEY.items()}
    return conditions | ends | {code: each.name for code, each in DIMENSION_BY_CODE.items()}


def _overview(references: Mapping[Reference, Agreement]) -> Table:
    meanings = "; ".join(f"{REFERENCE_MEANINGS[name]} ({name})" for name in references)
    return Table(
        "references",
        "Each method against each reference",
        f"A reference is the reviewers' majority on {meanings}. Pooled is primary: it holds both "
        "methods to one standard, and measures finding evidence as well as checking it. Compare "
        "methods within a reference: across two, the references differ as well as the methods.",
        [
            Row(
                f"{method.upper()} (its own)" if method == reference else method.upper(),
                entries(judge, *HEADLINE),
                reference,
            )
            for reference, found in references.items()
            for method, judge in found.models.items()
        ],
        "Method",
        "Reference",
    )


def _paper_layout(report: StudyReport) -> Table:
    references = report.references
    direct = "direct" in references
    rows = []
    for method in report.study.record.methods:
        own = references["direct" if direct else method]
        against = [
            replace(
                entries(found.models[method], "accuracy")[0],
                key=f"accuracy_against_{name}",
                title=f"Agreement with {'the majority' if direct else name.upper() + '-H'}",
            )
            for name, found in references.items()
            if name != "pooled"
        ]
        among = {entry.key: entry for entry in among_reviewers(own.humans)}
        found = [
            *against,
            replace(among["pairwise_agreement"], title="Mean agreement between reviewers"),
            among["fleiss_kappa"],
            *entries(own.models[method], "positive_agreement", "negative_agreement"),
        ]
        rows.append(Row(method.upper(), found))
    note = (
        "Both methods have the same reference: the reviewers' direct answers."
        if direct
        else "SAE-H and IAE-H are the reviewers' majorities on each method's evidence: the "
        "references sae and iae. The other rows use each method's own reference, so a gap there "
        "mixes the methods' quality with differences between the references."
    )
    return Table("paper_layout", "In the paper's layout", note, rows, upright=True)


def _brief(key: str, title: str, note: str, found: Part) -> Table:
    rows = [Row(method.upper(), entries(j, *HEADLINE)) for method, j in found.models.items()]
    if found.paired:
        rows.append(Row(f"{lead_title(found.paired, str.upper)}, in points", lead(found.paired)))
    return Table(key, title, note, rows, "Method")


def _check_tables(checks: Checks) -> Iterator[Table]:
    keys = ("accuracy", "cohen_kappa", "precision", "recall")
    rows = []
    for method, rules in checks.vote_rules.items():
        judges = [(f"Rule: {rule}", judge) for rule, judge in rules.items()]
        judges += [(f"{name} alone", judge) for name, judge in checks.verifiers[method].items()]
        rows += [Row(name, entries(judge, *keys), method.upper()) for name, judge in judges]
    note = "Exploratory: the best of these was chosen on these images, so it will look too good."
    yield Table("verifiers", "Vote rules and single verifiers", note, rows, "Judge", "Method")

    states = {"All dimensions": checks.states} | {
        DIMENSION_BY_CODE[code].name: each for code, each in checks.states_by_dimension.items()
    }
    rows = []
    for title, each in states.items():
        judges_ = each.models.items()
        rows += [Row(key.upper(), entries(j, *HEADLINE), title) for key, j in judges_]
        rows.append(Row("Reviewers", entries(each.humans, "alpha_nominal"), title))
    note = (
        "An item is one image and one dimension, in one of four states: its first orientation "
        "only, its second only, both or neither."
    )
    yield Table("states", "As four states", note, rows, "Who", "Dimension")

    unsure = checks.unsure_as_missing
    note = (
        "A sensitivity check. Elsewhere 'can't tell' does not hold; here it is missing, which "
        "erases only noes and so favours the method that says yes more. "
        f"Items then without a majority: {unsure.majority.unresolved:,}."
    )
    table = _brief("unsure_as_missing", "With 'can't tell' as missing", note, unsure)
    among = Row("Reviewers", entries(unsure.humans, "alpha_nominal"))
    yield replace(table, rows=[*table.rows, among], subject="Who")


def _card_tables(cards: Mapping[Method, Cards], *, asked_all: bool) -> Iterator[Table]:
    note = "The verifiers' majority on a card, against each reviewer's answer on it."
    if not asked_all:
        note += (
            " A cell's other cards were not asked once one held, so weak cards are "
            "over-represented: use depth 'all' for figures that describe every card."
        )
    rows = [
        Row(
            method.upper(),
            [
                Entry("cards", "Cards", "count", each.cards),
                Entry("answers", "Answers", "count", each.agreement.n),
                *entries(each.agreement, *HEADLINE[1:]),
                Entry("same_reason", "Rejected for the same reason", "share", each.same_reason),
            ],
        )
        for method, each in cards.items()
    ]
    yield Table("cards", "People and verifiers on the same cards", note, rows, "Method")
    rows = [
        Row(who, _outcomes(outcomes), method.upper())
        for method, each in cards.items()
        for who, outcomes in (
            ("Reviewers", each.reviewers),
            ("Verifiers", each.verifiers),
            ("Reviewers, on cards that verifiers added", each.added_by_verifiers),
        )
        if who == "Reviewers" or outcomes != Outcomes(0, 0, 0, 0)
    ]
    note = "Counts of single answers and verdicts, on the cards that reviewers answered."
    yield Table("rejections", "Seeing or interpreting", note, rows, "Who", "Method")


def _outcomes(outcomes: Outcomes) -> list[Entry]:
    return [
        Entry("accepted", "Holds", "count", outcomes.accepted),
        Entry("seeing", "Not in the image", "count", outcomes.seeing),
        Entry("interpreting", "There, but does not show it", "count", outcomes.interpreting),
        Entry("unsure", "Can't tell", "count", outcomes.unsure),
    ]


def _corrected(scores: list[CorrectedScore]) -> Table:
    shown = {each.system for each in scores if each.reviewed_images >= FEWEST_IMAGES} | {None}
    rows = [
        Row(
            f"{DIMENSION_BY_CODE[each.dimension].name}, {each.method.upper()}",
            [
                Entry("images", "Images", "count", each.images),
                Entry("reviewed_images", "Reviewed", "count", each.reviewed_images),
                Entry("uncorrected", "The method's score", "score", each.uncorrected),
                Entry("corrected", "Corrected score", "score", each.corrected, each.interval),
            ],
            each.system or "All systems",
        )
        for each in scores
        if each.system in shown
    ]
    note = (
        "The score that the reviewers would give all the images that the study was drawn from, "
        "in every condition, by prediction-powered inference against the primary reference. "
        "+1 is high power distance, individualism, achievement, high uncertainty avoidance, the "
        "long term or indulgence."
    )
    withheld = {s.system: s.reviewed_images for s in scores if s.system not in shown}
    if withheld:
        listed = ", ".join(f"{system} ({images})" for system, images in withheld.items())
        note += f" Withheld for systems with under {FEWEST_IMAGES} reviewed images: {listed}."
    return Table("corrected_scores", "Corrected value scores", note, rows, "Score", "System")
