"""A methods paragraph, filled from what was really done."""

from collections.abc import Iterator

from vvb_core.analysis.agreement.ratings_report import AboutRatings, RatingsReport
from vvb_core.analysis.agreement.results import Agreement
from vvb_core.analysis.agreement.study_about import AboutStudy
from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.reports.agreement.study_tables import REFERENCE_MEANINGS
from vvb_core.stats.undefined import Undefined
from vvb_core.wording import counted

_ASKED = {
    "standard": "card by card until one held for that method and orientation",
    "all": "card by card, to the last card",
    "quick": "once for each method and orientation",
}


def study_methods(report: StudyReport) -> str:
    about, record = report.about, report.study.record
    methods = " and ".join(method.upper() for method in record.methods)
    fewest, most = about.reviewers_per_image
    sentences = [
        *_status(about),
        f"We validated {methods} (evaluation {about.evaluation}; verifiers "
        f"{', '.join(about.verifiers)}) on {counted(about.images, 'image')} from "
        f"{counted(about.scenarios, 'scenario')}, {record.design.sampling_in_words}"
        + ("" if about.sampling == "picked" else f", out of {about.population:,}")
        + f" (seed {about.seed}).",
        f"{counted(about.reviewers, 'reviewer')} took part, "
        f"{fewest if fewest == most else f'{fewest} to {most}'} for each image.",
        *_procedure(about),
        f"The unit is one image and one orientation ({about.items:,} items), and the reference "
        "is the decision of more than half of the reviewers assigned.",
        f"'Can't tell' ({counted(about.unsure_answers, 'answer')}) counted as no support, and as "
        "missing in a sensitivity check.",
        f"Of {about.decisions + about.missing_decisions:,} decisions, "
        f"{about.missing_decisions:,} were missing; {_left_out(report.agreement)}",
        *_departures(about),
        *_statistics(report.agreement, about, "scenarios"),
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
        f"An item's reference is the label of more than half of {about.majority_of}; "
        + _left_out(found),
        *_statistics(found, about, "clusters"),
        f"Computed with vvb {about.version}.",
    ]
    return " ".join(sentences)


def _status(about: AboutStudy) -> Iterator[str]:
    if about.simulated:
        yield "This study is simulated, in its evaluation, its reviewers or both."
    if about.provisional:
        yield "The study is unfinished, so these figures are provisional."


def _procedure(about: AboutStudy) -> Iterator[str]:
    if about.imported_decisions:
        yield (
            f"{counted(about.imported_decisions, 'decision')} had been gathered outside vvb and "
            "imported from a spreadsheet [describe that procedure here]."
        )
    if about.imported_decisions and not about.answers:
        return
    if about.kind == "direct":
        yield "Reviewers said directly whether each image supports each orientation."
    else:
        yield (
            "Reviewers saw the proposed evidence in unnamed, shuffled sets, judged it "
            f"{_ASKED[about.depth]}, and could add evidence of their own. The primary reference "
            f"rests on {REFERENCE_MEANINGS['pooled']}; each method was also scored against the "
            "majority on its own evidence."
        )
    yield (
        "They were not told the system, the condition, any model's verdict or each other's answers."
        if about.blind
        else "They were shown the verifiers' verdicts and reasoning, and so were not blind."
    )


def _departures(about: AboutStudy) -> Iterator[str]:
    if about.excluded_reviewers:
        reasons = "; ".join(about.excluded_reviewers.values())
        yield f"We excluded {counted(len(about.excluded_reviewers), 'more reviewer')} ({reasons})."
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
        f"{counted(majority.unresolved, 'item')} had no majority ({majority.tied:,} tied), and "
        "such items were left out when judges were scored."
    )


def _statistics(found: Agreement, about: AboutStudy | AboutRatings, clusters: str) -> Iterator[str]:
    generalised = ", generalised to unequal numbers of ratings," * found.humans.fleiss_generalised
    yield (
        "Agreement among reviewers is given as pairwise agreement, Krippendorff's alpha, "
        f"Fleiss' kappa{generalised} and Gwet's AC1."
    )
    if found.clusters > 1:
        yield (
            "Intervals are 95% expanded percentile intervals (Hesterberg, 2015) from "
            f"{about.bootstrap_replicates:,} bootstrap resamples of whole {clusters} (seed "
            f"{about.bootstrap_seed}); they generalise to other {clusters}, not to other reviewers."
        )
    if found.paired and found.paired.n:
        holm = ", with Holm's correction across dimensions" * ("dimension" in found.by)
        yield (
            "The two judges' agreement with the reference was compared by an exact two-sided "
            f"sign-flip test over {clusters}{holm}."
        )
    tests = [judge.alt_test for judge in found.models.values() if judge.alt_test]
    if any(not isinstance(test.passes, Undefined) for test in tests):
        yield (
            "Whether a judge could replace a reviewer was assessed by the Alternative Annotator "
            f"Test (Calderon, Reichart and Dror, 2025) at epsilon {about.epsilon:g}."
        )
