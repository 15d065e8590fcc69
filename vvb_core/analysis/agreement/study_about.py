"""What was done in a study, which every export carries, and the warnings that follow from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from vvb_core.analysis.agreement.results import Majority
from vvb_core.analysis.agreement.study_items import StudyItems
from vvb_core.stats.agreement.ratings import MISSING
from vvb_core.stats.clusters import Resampler
from vvb_core.store.evaluations import evaluation_title
from vvb_core.studies.decisions import EvidenceAnswer, Reference
from vvb_core.studies.design import Depth, Sampling, StudyKind
from vvb_core.version import __version__
from vvb_core.wording import counted


@dataclass(frozen=True)
class AboutStudy:
    """Counts of decisions and items are those of the primary reference."""

    study: str
    simulated: bool
    provisional: bool
    evaluation: str
    verifiers: list[str]
    kind: StudyKind
    depth: Depth
    blind: bool
    sampling: Sampling
    stratified_by: list[str]
    seed: int
    population: int
    images: int
    scenarios: int
    reviewers: int
    reviewers_per_image: list[int]
    """The fewest and the most."""
    excluded_reviewers: dict[str, str]
    primary_reference: Reference
    items: int
    decisions: int
    missing_decisions: int
    imported_decisions: int
    flags: int
    answers: int
    """Given on the review screen, to cards, cells or direct questions."""
    unsure_answers: int
    tied_items: int
    incomplete_items: int
    adjudicated_items: int
    epsilon: float
    bootstrap_replicates: int
    bootstrap_seed: int
    version: str = __version__


def about_study(
    study: StudyItems,
    answers: Sequence[EvidenceAnswer],
    majority: Majority,
    resampler: Resampler,
    epsilon: float,
) -> AboutStudy:
    record, design = study.record, study.record.design
    missing = study.decisions[:, 0] == MISSING
    unfinished = [study.showings[place] for place in missing.any(axis=1).nonzero()[0]]
    flags = sum(reviewer.answer(image.flag) is not None for reviewer, image in unfinished)
    imported_questions = {
        question.id
        for image in study.images
        for question in image.questions
        if question.purpose == "imported"
    }
    imported = [
        reviewer.judgments[question].answer
        for reviewer in study.reviewers
        for question in imported_questions & reviewer.judgments.keys()
    ]
    assigned = study.by_orientation(study.references[0]).assigned
    assert assigned is not None
    return AboutStudy(
        study=record.name,
        simulated=record.simulated,
        provisional=record.closed_at is None and len(unfinished) > flags,
        evaluation=evaluation_title(record.evaluation, record.verifiers),
        verifiers=list(record.verifiers),
        kind=record.kind,
        depth=design.depth,
        blind=not design.show_verifiers,
        sampling=design.sampling,
        stratified_by=list(design.stratify_by),
        seed=design.seed,
        population=record.population,
        images=len(study.images),
        scenarios=len(study.scenarios.names),
        reviewers=len(study.reviewers),
        reviewers_per_image=[int(assigned.min()), int(assigned.max())],
        excluded_reviewers={
            study.name(each): each.excluded_reason
            for each in record.reviewers
            if each.excluded_reason is not None
        },
        primary_reference=study.references[0],
        items=len(assigned),
        decisions=int((~missing).sum()),
        missing_decisions=int(missing.sum()),
        imported_decisions=len(imported),
        flags=flags,
        answers=len(answers),
        unsure_answers=sum(each.answer == "unsure" for each in answers) + imported.count("unsure"),
        tied_items=majority.tied,
        incomplete_items=majority.incomplete,
        adjudicated_items=len(record.adjudications),
        epsilon=epsilon,
        bootstrap_replicates=resampler.replicates,
        bootstrap_seed=resampler.seed,
    )


_SAMPLING_WARNINGS = {
    "stratified": "The sample is balanced, and agreement is not reweighted to all the images.",
    "disagreement": (
        "Only images on which SAE and IAE disagree were drawn, so agreement is likely lower, and "
        "the gap between them wider, than over all the images."
    ),
    "picked": "The images were picked, so the figures describe them and no others.",
}


def design_warnings(about: AboutStudy) -> Iterator[str]:
    if about.missing_decisions:
        total = about.decisions + about.missing_decisions
        share = f"{about.missing_decisions:,} of {total:,} decisions"
        yield (
            f"Provisional: {share} are still missing, and every figure may change. Do not stop "
            "the study because of what it shows now."
            if about.provisional
            else f"{share} are missing. A missing decision is never counted as a no."
        )
    if not about.blind:
        yield "This is an audit: reviewers saw the verifiers' verdicts, so they were not blind."
    if about.sampling in _SAMPLING_WARNINGS:
        yield _SAMPLING_WARNINGS[about.sampling]
    if about.excluded_reviewers:
        excluded = "; ".join(f"{who} ({why})" for who, why in about.excluded_reviewers.items())
        yield f"Excluded from every figure: {excluded}."
    if about.imported_decisions:
        yield (
            f"{counted(about.imported_decisions, 'decision')} came from a spreadsheet. "
            "What those reviewers saw is not recorded here."
        )
