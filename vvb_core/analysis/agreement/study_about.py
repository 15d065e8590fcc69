"""What was done in a study, which every export carries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from vvb_core.analysis.agreement.care import Care
from vvb_core.analysis.agreement.results import Agreement
from vvb_core.analysis.agreement.study_items import StudyItems
from vvb_core.benchmark.systems import default_system
from vvb_core.stats.agreement.ratings import MISSING
from vvb_core.stats.clusters import Resampler
from vvb_core.store.evaluations import evaluation_title
from vvb_core.studies.decisions import EvidenceAnswer, Reference
from vvb_core.studies.design import Depth, Sampling, StudyKind
from vvb_core.studies.exclusions import exclusion_counts
from vvb_core.studies.kinds import kind_of
from vvb_core.version import __version__


@dataclass(frozen=True, kw_only=True)
class AboutJudge:
    title: str
    description: str
    source: str
    simulated: bool


@dataclass(frozen=True, kw_only=True)
class AboutStudy:
    """Counts of decisions and items are those of the primary reference."""

    study: str
    simulated: bool
    scripted_reviewers: int
    provisional: bool
    evaluation: str | None
    verifiers: list[str]
    judges: dict[str, AboutJudge]
    kind: StudyKind
    depth: Depth
    blind: bool
    """False too if any decision was imported, since a sheet shows the system and the condition."""
    sampling: Sampling
    stratified_by: list[str]
    dimensions: list[str]
    focus: list[str]
    keep: float | None
    weighted: bool
    seed: int
    population: int
    images: int
    left_out_images: int
    scenarios: int
    """Scenarios with one sentence count once."""
    system_names: dict[str, str]
    reviewers: int
    reviewers_per_image: list[int]
    """The fewest and the most."""
    excluded_reviewers: dict[str, int]
    """How many, by public category. The organiser's reasons are private."""
    primary_reference: Reference
    items: int
    items_without_cards: int
    """Those on which reviewers had nothing to judge. In a direct study there are none."""
    decisions: int
    missing_decisions: int
    imported_decisions: int
    flags: int
    flagged_through: list[str]
    """Reviewers who flagged most of their images."""
    answers: int
    """Given on the review screen, to cards, cells or direct questions."""
    too_fast_answers: int
    failed_checks: int
    unsure_answers: int
    tied_items: int
    incomplete_items: int
    adjudicated_items: int
    epsilon: float
    permutations: int
    permutation_seed: int
    version: str = __version__


def about_study(
    study: StudyItems,
    primary: Agreement,
    *,
    answers: Sequence[EvidenceAnswer],
    care: Mapping[str, Care],
    system_names: Mapping[str, str],
    resampler: Resampler,
    epsilon: float,
) -> AboutStudy:
    record, design = study.record, study.record.design
    asked = study.asked[study.shown]
    missing = (study.decisions[:, 0] == MISSING) & asked
    unfinished = [study.showings[place] for place in missing.any(axis=1).nonzero()[0]]
    flags = sum(reviewer.answer(image.flag) is not None for reviewer, image in unfinished)
    imported = _imported_answers(study)
    assigned = study.by_orientation(study.references[0]).assigned
    assert assigned is not None
    no_cards = ~study.with_cards(study.references[0]) if kind_of(record).has_cards else None
    return AboutStudy(
        study=record.name,
        simulated=record.simulated or any(each.judge.simulated for each in study.judges.values()),
        scripted_reviewers=sum(each.simulated for each in study.reviewers),
        provisional=record.closed_at is None and len(unfinished) > flags,
        evaluation=record.evaluation and evaluation_title(record.evaluation, record.verifiers),
        verifiers=list(record.verifiers),
        judges={
            key: AboutJudge(
                title=primary.titles[key],
                description=each.judge.description,
                source=each.judge.source_title,
                simulated=each.judge.simulated,
            )
            for key, each in study.judges.items()
        },
        kind=record.kind,
        depth=design.depth,
        blind=not (design.show_verifiers or imported),
        sampling=design.sampling,
        stratified_by=list(design.stratify_by),
        dimensions=list(primary.by["dimension"]),
        focus=list(design.focus),
        keep=design.keep if design.focus else None,
        weighted=primary.weighted,
        seed=design.seed,
        population=record.population,
        images=len(study.images),
        left_out_images=len(record.left_out),
        scenarios=len(study.scenarios.names),
        system_names={
            system: system_names.get(system) or default_system(system).name
            for system in sorted({*system_names, *(i.sample.system for i in study.images)})
        },
        reviewers=len(study.reviewers),
        reviewers_per_image=[int(assigned.min()), int(assigned.max())],
        excluded_reviewers=exclusion_counts(record),
        primary_reference=study.references[0],
        items=len(assigned),
        items_without_cards=0 if no_cards is None else int(no_cards.sum()),
        decisions=int((asked & ~missing).sum()),
        missing_decisions=int(missing.sum()),
        imported_decisions=len(imported),
        flags=flags,
        flagged_through=[name for name, each in care.items() if each.flagged_through],
        answers=len(answers),
        too_fast_answers=sum(each.too_fast for each in care.values()),
        failed_checks=sum(each.checks_failed for each in care.values()),
        unsure_answers=sum(each.answer == "unsure" for each in answers) + imported.count("unsure"),
        tied_items=primary.majority.tied,
        incomplete_items=primary.majority.incomplete,
        adjudicated_items=sum(unit.image_id in study.place for unit in record.adjudications),
        epsilon=epsilon,
        permutations=resampler.replicates,
        permutation_seed=resampler.seed,
    )


def _imported_answers(study: StudyItems) -> list[str | None]:
    questions = {q.id for image in study.images for q in image.questions if q.purpose == "imported"}
    return [
        reviewer.judgments[question].answer
        for reviewer in study.reviewers
        for question in questions & reviewer.judgments.keys()
    ]
