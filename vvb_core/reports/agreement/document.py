"""Everything that an agreement report says, ready to be shown or written in any format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vvb_core.analysis.agreement.planner import assumptions_from, plan_study
from vvb_core.analysis.agreement.ratings_report import RatingsReport
from vvb_core.analysis.agreement.results import Agreement
from vvb_core.analysis.agreement.sentences import stand_in_verdict
from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.reports.agreement.agreement_tables import agreement_tables
from vvb_core.reports.agreement.methods import ratings_methods, study_methods
from vvb_core.reports.agreement.study_tables import study_tables
from vvb_core.reports.agreement.table import Table
from vvb_core.stats.agreement.paired import SIGNIFICANCE
from vvb_core.stats.clusters import FEW_CLUSTERS
from vvb_core.stats.undefined import Undefined
from vvb_core.wording import counted


@dataclass(frozen=True)
class Document:
    title: str
    simulated: bool
    provisional: bool
    summary: str
    verdicts: Sequence[str]
    """What would settle the comparison, and whether each judge could stand in for a reviewer."""
    warnings: Sequence[str]
    withheld: dict[str, str]
    """Why a table is absent, by its key."""
    facts: dict[str, str]
    """What every export carries: the design, the seeds, what is missing, and the version."""
    tables: Sequence[Table]
    methods: str

    @property
    def source(self) -> str:
        kind = "Simulated data" if self.simulated else "Real data"
        return f"{kind}, provisional" if self.provisional else kind

    def find(self, *keys: str, reference: str = "") -> list[Table]:
        """In the order asked for: those of this reference, and those that belong to none."""
        found = {each.key: each for each in self.tables if each.reference in ("", reference)}
        return [found[key] for key in keys if key in found]


def study_document(report: StudyReport) -> Document:
    about, findings = report.about, report.findings
    fewest, most = about.reviewers_per_image
    panel = str(fewest) if fewest == most else f"{fewest} to {most}"
    asked = "asked directly" if about.kind == "direct" else f"depth {about.depth}"
    facts = {
        "Study": about.study,
        "Evaluation": f"{about.evaluation} (verifiers: {', '.join(about.verifiers)})",
        "Design": (
            f"{counted(about.images, 'image')} from {counted(about.scenarios, 'scenario')}, "
            f"{report.study.record.design.sampling_in_words}; "
            f"{counted(about.reviewers, 'reviewer')}, {panel} an image; {asked}; "
            f"{'blind' if about.blind else 'not blind'}"
        ),
        "Study seed": str(about.seed),
        "Missing": (
            f"{about.missing_decisions:,} of {about.decisions + about.missing_decisions:,} "
            f"decisions; {about.incomplete_items:,} of {about.items:,} items short of ratings"
        ),
        "Tied items": f"{about.tied_items:,}",
        "Can't tell": counted(about.unsure_answers, "answer"),
        "Bootstrap": f"{about.bootstrap_replicates:,} resamples, seed {about.bootstrap_seed}",
        "Version": f"vvb {about.version}",
    }
    absent = {
        "cards": ("Agreement on cards is not available", findings.cards),
        "corrected_scores": ("Corrected scores are withheld", findings.corrected_scores),
    }
    return Document(
        title=f"Agreement report: {about.study}",
        simulated=about.simulated,
        provisional=about.provisional,
        summary=findings.summary,
        verdicts=[*_outlook(report), *_verdicts(report.agreement, str.upper)],
        warnings=findings.warnings,
        withheld={
            key: f"{opening}: {found.reason}."
            for key, (opening, found) in absent.items()
            if isinstance(found, Undefined)
        },
        facts=facts,
        tables=list(study_tables(report)),
        methods=study_methods(report),
    )


def ratings_document(report: RatingsReport) -> Document:
    about, found = report.about, report.agreement
    facts = {
        "File": about.file,
        "Design": (
            f"{counted(about.reviewers, 'reviewer')}, {counted(found.humans.items, 'item')}, "
            f"{counted(found.clusters, 'cluster')}"
        ),
        "Clusters": about.clustering,
        "Missing": (
            f"{counted(about.blank_ratings, 'blank rating')}; "
            f"{counted(found.majority.incomplete, 'item')} short of ratings"
        ),
        "Tied items": f"{found.majority.tied:,}",
        "Bootstrap": f"{about.bootstrap_replicates:,} resamples, seed {about.bootstrap_seed}",
        "Version": f"vvb {about.version}",
    }
    return Document(
        title=f"Agreement report: {about.file}",
        simulated=about.simulated,
        provisional=False,
        summary=found.summary,
        verdicts=_verdicts(found, str),
        warnings=found.warnings,
        withheld={},
        facts=facts,
        tables=list(agreement_tables(found, str, str)),
        methods=ratings_methods(report),
    )


def document_of(report: StudyReport | RatingsReport) -> Document:
    return study_document(report) if isinstance(report, StudyReport) else ratings_document(report)


def _outlook(report: StudyReport) -> list[str]:
    """Only from a sample that can serve as a pilot, and that left the comparison open."""
    paired, assumptions = report.agreement.paired, assumptions_from(report.agreement.pilot)
    p_value = paired and paired.cluster_sign_flip_exact_p
    if isinstance(assumptions, Undefined) or not isinstance(p_value, float):
        return []
    usable = report.about.sampling in ("random", "stratified") and not report.about.provisional
    usable = usable and report.about.scenarios >= FEW_CLUSTERS
    return (
        [plan_study(assumptions).difference_sentence] if usable and p_value > SIGNIFICANCE else []
    )


def _verdicts(found: Agreement, judge_name: Callable[[str], str]) -> list[str]:
    baselines = [each.alt_test for each in found.baselines.values()]
    return [
        stand_in_verdict(judge_name(key), judge.alt_test, baselines)
        for key, judge in found.models.items()
        if judge.alt_test
    ]
