"""The tables that only a study has."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from vvb_core.analysis.agreement.cards import Cards, Outcomes
from vvb_core.analysis.agreement.care import Care
from vvb_core.analysis.agreement.corrected import CorrectedScore
from vvb_core.analysis.agreement.results import Agreement, Part
from vvb_core.analysis.agreement.study_about import AboutStudy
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
from vvb_core.reports.agreement.group_tables import group_tables
from vvb_core.reports.agreement.table import REFERENCE_NAMES, Row, Table, entries
from vvb_core.reports.tables import Entry
from vvb_core.stats.agreement.ppi import FEWEST_IMAGES
from vvb_core.stats.undefined import Undefined
from vvb_core.studies.decisions import Reference
from vvb_core.studies.monitor import TOO_FAST_MS

Titles = Mapping[str, str]


def study_tables(report: StudyReport) -> Iterator[Table]:
    findings, about, titles = report.findings, report.about, report.agreement.titles
    own = {key: each.frozen for key, each in report.study.judges.items() if each.frozen}
    if len(report.references) > 1 and titles:
        yield _overview(report.references, own)
    if own:
        yield _paper_layout(report.references, own)
    if findings.adjudicated and titles:
        note = (
            f"The primary majority, with the organiser's {about.adjudicated_items:,} "
            "rulings in its place. The organiser may have seen the judges' decisions."
        )
        yield _brief("adjudicated", "After adjudication", note, findings.adjudicated, titles)
    if not isinstance(findings.cards, Undefined):
        yield from _card_tables(findings.cards, asked_all=about.depth == "all")
    if not isinstance(findings.corrected_scores, Undefined):
        yield _corrected(findings.corrected_scores, titles, about.system_names)
    if any(each.timed_answers or each.flagged or each.checks for each in findings.care.values()):
        yield _care(findings.care)
    for reference, found in report.references.items():
        for table in (
            *agreement_tables(found, lambda by, key: _part_name(about, by, key)),
            *group_tables(found),
            *_check_tables(report.checks[reference], titles),
        ):
            yield replace(table, reference=reference)


def _part_name(about: AboutStudy, by: str, key: str) -> str:
    if by == "system":
        return about.system_names[key]
    if by == "condition":
        return Condition.parse(key).name
    return (DIMENSION_BY_CODE.get(key) or ORIENTATION_BY_KEY[key]).name


def _overview(references: Mapping[Reference, Agreement], own: Mapping[str, Method]) -> Table:
    return Table(
        "references",
        "Each judge against each majority",
        "The majority on all the evidence is primary: it holds the judges to one standard, and "
        "measures finding evidence as well as checking it. What reviewers added counts with IAE's "
        "evidence. Compare judges against one majority, since the majorities differ too.",
        [
            Row(
                found.titles[key] + " (its own)" * (own.get(key) == reference),
                entries(judge, *HEADLINE),
                REFERENCE_NAMES[reference],
            )
            for reference, found in references.items()
            for key, judge in found.models.items()
        ],
        "Judge",
        "Majority on",
    )


def _paper_layout(references: Mapping[Reference, Agreement], own: Mapping[str, Method]) -> Table:
    direct = "direct" in references
    rows = []
    for key, method in own.items():
        its_own = references["direct" if direct else method]
        against = [
            replace(
                entries(found.models[key], "accuracy")[0],
                key=f"accuracy_against_{name}",
                title=f"Agreement with {'the majority' if direct else name.upper() + '-H'}",
            )
            for name, found in references.items()
            if name != "pooled"
        ]
        among = {entry.key: entry for entry in among_reviewers(its_own.humans)}
        found = [
            *against,
            replace(among["pairwise_agreement"], title="Mean agreement between reviewers"),
            among["fleiss_kappa"],
            *entries(its_own.models[key], "positive_agreement", "negative_agreement"),
        ]
        rows.append(Row(its_own.titles[key], found))
    note = (
        "Both methods have the same reference: the reviewers' direct answers."
        if direct
        else "SAE-H and IAE-H are the reviewers' majorities on each method's evidence. The other "
        "rows use each method's own majority, so a gap there mixes the methods' quality with "
        "differences between the majorities."
    )
    return Table("paper_layout", "In the paper's layout", note, rows, upright=True)


def _brief(key: str, title: str, note: str, found: Part, titles: Titles) -> Table:
    rows = [Row(titles[name], entries(judge, *HEADLINE)) for name, judge in found.models.items()]
    if found.paired:
        rows.append(Row(f"{lead_title(found.paired, titles)}, in points", lead(found.paired)))
    return Table(key, title, note, rows, "Judge")


def _with_reviewers(table: Table, found: Part) -> Table:
    among = Row("Reviewers", entries(found.humans, "alpha_nominal"))
    return replace(table, rows=[*table.rows, among], subject="Who")


def _check_tables(checks: Checks, titles: Titles) -> Iterator[Table]:
    if checks.with_cards:
        note = (
            "An item without a card is a no for the reviewers, unless one adds evidence, and for "
            "the methods. Such items raise agreement by construction, and are left out here."
        )
        table = _brief(
            "with_cards", "On the items that had a card", note, checks.with_cards, titles
        )
        yield _with_reviewers(table, checks.with_cards)

    keys = ("accuracy", "cohen_kappa", "precision", "recall")
    rows = []
    for key, rules in checks.vote_rules.items():
        judges = [(f"Rule: {rule}", judge) for rule, judge in rules.items()]
        judges += [(f"{name} alone", judge) for name, judge in checks.verifiers[key].items()]
        rows += [Row(name, entries(judge, *keys), titles[key]) for name, judge in judges]
    if rows:
        note = "Exploratory: the best of these was chosen on these images, so it looks too good."
        yield Table("verifiers", "Vote rules and single verifiers", note, rows, "Judge", "Method")

    if not isinstance(checks.states, Undefined):
        yield _states(checks.states, checks.states_by_dimension, titles)

    unsure = checks.unsure_as_missing
    note = (
        "A sensitivity check. Elsewhere 'can't tell' does not hold; here it is missing, which "
        "erases only noes" + " and so favours a judge that says yes more" * bool(titles) + ". "
        f"Items then without a majority: {unsure.majority.unresolved:,}."
    )
    table = _brief("unsure_as_missing", "With 'can't tell' as missing", note, unsure, titles)
    yield _with_reviewers(table, unsure)


def _states(everything: Part, by_dimension: Mapping[str, Part], titles: Titles) -> Table:
    states = {"All dimensions": everything} | {
        DIMENSION_BY_CODE[code].name: each for code, each in by_dimension.items()
    }
    rows = []
    for title, each in states.items():
        rows += [
            Row(titles[key], entries(j, *HEADLINE), title) for key, j in each.models.items() if j.n
        ]
        rows.append(Row("Reviewers", entries(each.humans, "alpha_nominal"), title))
    note = (
        "An item is one image and one dimension, in one of four states: its first orientation "
        "only, its second only, both or neither."
    )
    return Table("states", "As four states", note, rows, "Who", "Dimension")


def _care(care: Mapping[str, Care]) -> Table:
    keys = ["timed_answers", "too_fast", "images", "flagged"]
    keys += ["checks", "checks_failed"] * any(each.checks for each in care.values())
    note = f"Too fast is under {TOO_FAST_MS / 1000:g} s. Such answers still count in every figure."
    rows = [Row(name, entries(each, *keys)) for name, each in care.items()]
    return Table("care", "Signs of careless answering", note, rows, "Reviewer")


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


def _corrected(scores: list[CorrectedScore], titles: Titles, systems: Titles) -> Table:
    shown = {each.system for each in scores if each.reviewed_images >= FEWEST_IMAGES} | {None}
    rows = [
        Row(
            f"{DIMENSION_BY_CODE[each.dimension].name}, {titles[each.method]}",
            [
                Entry("images", "Images", "count", each.images),
                Entry("reviewed_images", "Reviewed", "count", each.reviewed_images),
                Entry("uncorrected", "The judge's score", "score", each.uncorrected),
                Entry("corrected", "Corrected score", "score", each.corrected, each.interval),
            ],
            systems[each.system] if each.system else "All systems",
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
    withheld = {
        systems[s.system]: s.reviewed_images for s in scores if s.system and s.system not in shown
    }
    if withheld:
        listed = ", ".join(f"{system} ({images})" for system, images in withheld.items())
        note += f" Withheld for systems with under {FEWEST_IMAGES} reviewed images: {listed}."
    return Table("corrected_scores", "Corrected value scores", note, rows, "Score", "System")
