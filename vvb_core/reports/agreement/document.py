"""Everything that an agreement report says, ready to be shown or written in any format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from vvb_core.analysis.agreement.pilots import outlook_sentence
from vvb_core.analysis.agreement.ratings_report import RatingsReport
from vvb_core.analysis.agreement.results import Agreement
from vvb_core.analysis.agreement.sentences import headline
from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.analysis.agreement.study_sentences import scope_of, scoped
from vvb_core.reports.agreement.agreement_tables import agreement_tables
from vvb_core.reports.agreement.group_tables import group_tables
from vvb_core.reports.agreement.methods import ratings_methods, study_methods
from vvb_core.reports.agreement.study_tables import study_tables
from vvb_core.reports.agreement.table import Table
from vvb_core.stats.agreement.paired import SIGNIFICANCE
from vvb_core.stats.undefined import Undefined
from vvb_core.stats.weights import NOT_WEIGHTABLE
from vvb_core.studies.kinds import kind_of
from vvb_core.wording import counted

_INTERVALS = "95%, over clusters: Korn-Graubard for a judge's agreement, else a jackknife with t"
_WEIGHTED = "Shares and coefficients are weighted by each item's chance; counts are as asked."


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    simulated: bool
    provisional: bool
    scripted: bool = False
    """Whether the reviewers' answers came from a script."""
    scope: str = ""
    """The images that the figures describe, if others had no chance of being drawn."""
    headline: str
    """The verdict in one plain sentence."""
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
        return kind + ", provisional" * self.provisional + ", scripted answers" * self.scripted

    def find(self, *keys: str, reference: str = "") -> list[Table]:
        """In the order asked for: those of this reference, and those that belong to none."""
        found = {each.key: each for each in self.tables if each.reference in ("", reference)}
        return [found[key] for key in keys if key in found]


def study_document(report: StudyReport) -> Document:
    about, findings, design = report.about, report.findings, report.study.record.design
    states = report.checks[about.primary_reference].states
    absent: dict[str, tuple[str, object]] = {"states": ("The four states are withheld", states)}
    if about.judges:
        absent |= {
            "alt_test": ("The stand-in test is withheld", about.weighted and NOT_WEIGHTABLE),
            "cards": ("Agreement on cards is not available", findings.cards),
            "corrected_scores": ("Corrected scores are withheld", findings.corrected_scores),
        }
    scope = scope_of(design)
    return Document(
        title=f"Agreement report: {about.study}",
        simulated=about.simulated,
        provisional=about.provisional,
        scope=scope or "",
        scripted=about.scripted_reviewers > 0,
        headline="Provisional. " * about.provisional + scoped(headline(report.agreement), design),
        summary=findings.summary,
        verdicts=[*_outlook(report), *findings.verdicts],
        warnings=findings.warnings,
        withheld={
            key: f"{opening}: {found.reason}."
            for key, (opening, found) in absent.items()
            if isinstance(found, Undefined)
        },
        facts=_study_facts(report),
        tables=_noted(study_tables(report), report.agreement, scope),
        methods=study_methods(report),
    )


def _study_facts(report: StudyReport) -> dict[str, str]:
    about, record = report.about, report.study.record
    fewest, most = about.reviewers_per_image
    panel = str(fewest) if fewest == most else f"{fewest} to {most}"
    design = [
        f"{counted(about.images, 'image')} from {counted(about.scenarios, 'scenario')}, "
        + record.design.sampling_in_words,
        "" if record.design.asks_every_dimension else f"on {record.design.dimensions_in_words}",
        "focused" * record.design.is_selective,
        "weighted" * about.weighted,
        f"{counted(about.reviewers, 'reviewer')}, {panel} an image",
        f"depth {about.depth}" if kind_of(record).has_cards else "asked directly",
        "blind" if about.blind else "not blind",
    ]
    judges = (f"{j.title}: {j.description} ({j.source})" for j in about.judges.values())
    facts = {
        "Study": about.study,
        "Evaluation": about.evaluation
        and f"{about.evaluation} (verifiers: {', '.join(about.verifiers)})",
        "Judges": "; ".join(judges),
        "Design": "; ".join(filter(None, design)),
        "Study seed": str(about.seed),
        "Missing": (
            f"{about.missing_decisions:,} of {about.decisions + about.missing_decisions:,} "
            f"decisions; {about.incomplete_items:,} of {about.items:,} items short of ratings"
        ),
        "Items without a card": f"{about.items_without_cards:,}" * kind_of(record).has_cards,
        "Tied items": f"{about.tied_items:,}",
        "Can't tell": counted(about.unsure_answers, "answer"),
        "Intervals": _INTERVALS,
        "Permutations": f"up to {about.permutations:,}, seed {about.permutation_seed}",
        "Version": f"vvb {about.version}",
    }
    return {name: text for name, text in facts.items() if text}


def ratings_document(report: RatingsReport) -> Document:
    about, found = report.about, report.agreement
    facts = {
        "File": about.file,
        "Reading": about.reading,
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
        "Intervals": _INTERVALS,
        "Permutations": f"up to {about.permutations:,}, seed {about.permutation_seed}",
        "Version": f"vvb {about.version}",
    }
    ceiling = found.leave_one_out
    return Document(
        title=f"Agreement report: {about.file}",
        simulated=about.simulated,
        provisional=False,
        headline=headline(found),
        summary=found.summary,
        verdicts=found.verdicts,
        warnings=found.warnings,
        withheld=(
            {"ceiling": f"Figures about single reviewers are withheld: {ceiling.reason}."}
            if isinstance(ceiling, Undefined)
            else {}
        ),
        facts=facts,
        tables=_noted([*agreement_tables(found, lambda _, key: key), *group_tables(found)], found),
        methods=ratings_methods(report),
    )


def _noted(tables: Iterable[Table], found: Agreement, scope: str | None = None) -> list[Table]:
    """A table may be lifted out of the report, so each says what it describes."""
    notes = [f"{scope}." if scope else "", _WEIGHTED * found.weighted]
    return [replace(t, note=" ".join(filter(None, [t.note, *notes]))) for t in tables]


def document_of(report: StudyReport | RatingsReport) -> Document:
    return study_document(report) if isinstance(report, StudyReport) else ratings_document(report)


def _outlook(report: StudyReport) -> list[str]:
    """The test's power, from a finished random sample that left the comparison open."""
    about, paired = report.about, report.agreement.paired
    p_value = paired and paired.cluster_sign_flip_exact_p
    is_open = isinstance(p_value, float) and p_value > SIGNIFICANCE
    if not is_open or about.provisional or scope_of(report.study.record.design):
        return []
    return list(filter(None, [outlook_sentence(report.agreement.pilot)]))
