"""A methods paragraph, filled from what was really done."""

from collections.abc import Iterator

from vvb_core.analysis.agreement.ratings_report import RatingsReport
from vvb_core.analysis.agreement.results import Agreement
from vvb_core.analysis.agreement.study_about import AboutStudy
from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.analysis.agreement.study_sentences import departures
from vvb_core.stats.undefined import Undefined
from vvb_core.studies.design import Design
from vvb_core.studies.kinds import kind_of
from vvb_core.studies.record import StudyRecord
from vvb_core.wording import counted, in_series

_ASKED = {
    "standard": "card by card until one held for that method and orientation",
    "all": "card by card, to the last card",
    "quick": "once for each method and orientation",
}


def study_methods(report: StudyReport) -> str:
    about, record = report.about, report.study.record
    fewest, most = about.reviewers_per_image
    missing = counted(n, "was", "were") if (n := about.missing_decisions) else "none was"
    sentences = [
        *_status(about),
        f"In all, {counted(about.reviewers, 'reviewer')} judged {counted(about.images, 'image')} "
        f"from {counted(about.scenarios, 'scenario')} on {record.design.dimensions_in_words}.",
        f"Each image went to {f'{fewest} to ' * (fewest != most)}{counted(most, 'reviewer')}.",
        _sampling(about, record.design),
        *_judges(report),
        *_weighting(about, record.design),
        *_procedure(about, record),
        f"The unit is one image and one orientation ({about.items:,} items), and the reference "
        "is the decision of more than half of the reviewers assigned.",
        *_without_cards(about),
        _unsure(about),
        f"Of {about.decisions + about.missing_decisions:,} decisions, "
        f"{missing} missing; {_left_out(report.agreement)}",
        *departures(about, record),
        *_adjudication(about),
        *_statistics(report.agreement, about.epsilon, "scenarios"),
    ]
    scores = report.findings.corrected_scores
    if isinstance(scores, list) and any(isinstance(each.corrected, float) for each in scores):
        sentences.append(
            "Value scores were corrected by prediction-powered inference (PPI++; Angelopoulos, "
            "Duchi and Zrnic, 2023), weighted by inclusion probability."
        )
    return " ".join([*sentences, f"Computed with vvb {about.version}."])


def ratings_methods(report: RatingsReport) -> str:
    about, found = report.about, report.agreement
    sentences = [
        *(["The ratings are simulated."] if about.simulated else []),
        f"{counted(about.reviewers, 'reviewer')} gave {counted(found.humans.ratings, 'rating')} "
        f"of {counted(found.humans.items, 'item')} in {counted(found.clusters, 'cluster')} "
        f"(file {about.file}; clusters: {about.clustering}).",
        about.reading,
        f"An item's reference is the label of more than half of {about.majority_of}; "
        + _left_out(found),
        *(["Items were weighted as the file says."] if found.weighted else []),
        *_statistics(found, about.epsilon, "clusters"),
        f"Computed with vvb {about.version}.",
    ]
    return " ".join(sentences)


def _status(about: AboutStudy) -> Iterator[str]:
    if about.scripted_reviewers:
        scripted = counted(about.scripted_reviewers, "reviewer")
        yield f"This study is simulated: the answers of {scripted} are scripted."
    if simulated := [each.title for each in about.judges.values() if each.simulated]:
        yield f"The decisions of {in_series(simulated)} are simulated."
    elif about.simulated and not about.scripted_reviewers:
        yield "This study was drawn from simulated data."
    if about.provisional:
        yield "The study is unfinished, so these figures are provisional."


def _sampling(about: AboutStudy, design: Design) -> str:
    if about.sampling == "random" and about.images == about.population:
        return "No eligible image was left out."
    out_of = f", out of {about.population:,}" * (about.sampling != "picked")
    return f"The images were {design.sampling_in_words}{out_of} (seed {about.seed})."


def _unsure(about: AboutStudy) -> str:
    if not about.unsure_answers:
        return "Nobody answered 'Can't tell'."
    return (
        f"'Can't tell' ({counted(about.unsure_answers, 'answer')}) counted as no support, and as "
        "missing in a sensitivity check."
    )


def _judges(report: StudyReport) -> Iterator[str]:
    about = report.about
    if not about.judges:
        return
    described = (
        f"{each.title} ({each.description}; {each.source})" for each in about.judges.values()
    )
    yield f"We compared their majority with {in_series(described)}."
    if any(each.frozen for each in report.study.judges.values()):
        yield f"The verifiers of evaluation {about.evaluation} were {in_series(about.verifiers)}."


def _weighting(about: AboutStudy, design: Design) -> Iterator[str]:
    if design.is_selective:
        yield (
            f"The study was focused: it asked {design.focus_in_words}. The items were fixed "
            "beforehand, and reviewers were not told why an item was asked."
        )
    if about.weighted:
        yield (
            "Every share, coefficient, interval and test weights an item by the inverse of its "
            "recorded chance of being asked. Statistics that cannot be weighted are withheld."
        )


def _procedure(about: AboutStudy, record: StudyRecord) -> Iterator[str]:
    if about.imported_decisions:
        yield (
            f"{counted(about.imported_decisions, 'decision')} had been gathered outside vvb and "
            "imported from a spreadsheet, whose sample ids show the system and the condition, so "
            "they do not count as blind [describe that procedure here]."
        )
    if about.imported_decisions and not about.answers:
        return
    if kind_of(record).has_cards:
        yield (
            "Reviewers saw the proposed evidence in unnamed, shuffled sets, judged it "
            f"{_ASKED[about.depth]}, and could add evidence of their own. The primary reference "
            "rests on all of that evidence; there is also one for each method's own evidence."
        )
    else:
        yield "Reviewers said directly whether each image supports each orientation."
    yield (
        "They were shown the verifiers' verdicts and reasoning, and so were not blind."
        if record.design.show_verifiers
        else "The review screen did not show the system, the condition, any model's verdict or "
        "another reviewer's answers."
    )


def _without_cards(about: AboutStudy) -> Iterator[str]:
    if about.items_without_cards:
        yield (
            f"No evidence had been proposed for {counted(about.items_without_cards, 'item')}, "
            "which were a no unless a reviewer added some, so figures are given both with and "
            "without them."
        )


def _adjudication(about: AboutStudy) -> Iterator[str]:
    if about.adjudicated_items:
        yield (
            f"The organiser adjudicated {counted(about.adjudicated_items, 'item')}; those rulings "
            "form a separate reference and enter no other figure."
        )


def _left_out(found: Agreement) -> str:
    majority = found.majority
    if not majority.unresolved:
        return "every item had a majority."
    return (
        f"{counted(majority.unresolved, 'item')} had no majority ({majority.tied:,} tied)"
        + ", and such items were left out when judges were scored" * bool(found.models)
        + "."
    )


def _statistics(found: Agreement, epsilon: float, clusters: str) -> Iterator[str]:
    generalised = ", generalised to unequal numbers of ratings," * found.humans.fleiss_generalised
    yield (
        "Agreement among reviewers is given as pairwise agreement, Krippendorff's alpha, "
        f"Fleiss' kappa{generalised} and Gwet's AC1."
    )
    if found.clusters > 1:
        yield (
            f"The 95% intervals allow for whole {clusters} moving together. They are "
            + "Korn and Graubard's (1998) for a judge's agreement, and otherwise "
            * bool(found.models)
            + "jackknife intervals with Student's t, lengthened for skew and for rare outcomes. "
            f"They generalise to other {clusters}, not to other reviewers."
        )
    if found.group_pairs:
        yield (
            "Groups of reviewers were compared by cross-replication kappa (Wong, Paritosh and "
            "Aroyo, 2021), and by permuting reviewers between two groups, on agreement within "
            "minus agreement between them."
        )
    if found.paired and found.paired.n:
        holm = ", with Holm's correction across dimensions" * ("dimension" in found.by)
        yield (
            "The judges' agreement with the reference was compared by an exact two-sided "
            f"sign-flip test over {clusters}{holm}."
        )
    tests = [judge.alt_test for judge in found.models.values() if judge.alt_test]
    if any(not isinstance(test.passes, Undefined) for test in tests):
        yield (
            "Whether a judge could replace a reviewer was assessed by the Alternative Annotator "
            f"Test (Calderon, Reichart and Dror, 2025) at epsilon {epsilon:g}."
        )
