"""The agreement report of a study."""

from dataclasses import dataclass, field
from typing import Any

from vvb_core.analysis.agreement.cards import Cards, card_agreement
from vvb_core.analysis.agreement.corrected import CorrectedScore, corrected_scores
from vvb_core.analysis.agreement.judges import judge
from vvb_core.analysis.agreement.measure import breakdown, measure, part
from vvb_core.analysis.agreement.results import Agreement, Judge, Part, as_json
from vvb_core.analysis.agreement.study_about import AboutStudy, about_study, design_warnings
from vvb_core.analysis.agreement.study_items import StudyItems
from vvb_core.benchmark.methods import VOTE_RULES, Method, VoteRule
from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.stats.clusters import SEED, Resampler, affordable_replicates
from vvb_core.stats.undefined import Undefined
from vvb_core.store.workspace import Workspace
from vvb_core.studies.decisions import Reference, counted_answers
from vvb_core.studies.record import load_study


@dataclass(frozen=True)
class Checks:
    """Other ways of judging, and of counting, against one reference."""

    verifiers: dict[Method, dict[str, Judge]]
    vote_rules: dict[Method, dict[VoteRule, Judge]]
    states: Part
    states_by_dimension: dict[str, Part]
    unsure_as_missing: Part


@dataclass(frozen=True)
class Findings:
    """What does not belong to one reference."""

    about: AboutStudy
    summary: str
    warnings: list[str]
    adjudicated: Part | None
    cards: dict[Method, Cards] | Undefined
    corrected_scores: list[CorrectedScore] | Undefined


@dataclass(frozen=True)
class StudyReport:
    findings: Findings
    references: dict[Reference, Agreement]
    """The primary one first."""
    checks: dict[Reference, Checks]
    study: StudyItems = field(repr=False)

    @property
    def about(self) -> AboutStudy:
        return self.findings.about

    @property
    def agreement(self) -> Agreement:
        """Against the primary reference."""
        return self.references[self.about.primary_reference]

    def as_json(self) -> dict[str, Any]:
        references = {
            name: as_json(found) | as_json(self.checks[name])
            for name, found in self.references.items()
        }
        return as_json(self.findings) | {"references": references}


def study_report(
    workspace: Workspace,
    name: str,
    *,
    epsilon: float = EPSILON,
    names: bool = False,
    seed: int = SEED,
) -> StudyReport:
    """SAE and IAE against a study's reviewers, who are R1, R2, ... unless `names` is set."""
    study = StudyItems(load_study(workspace, name), names=names)
    resampler = Resampler(affordable_replicates(len(study.scenarios.names)), seed)
    references = {
        each: measure(study.by_orientation(each), resampler, epsilon) for each in study.references
    }
    checks = {each: _checks(study, each, resampler) for each in study.references}
    primary = references[study.references[0]]
    answers = list(counted_answers(study.record))
    about = about_study(study, answers, primary.majority, resampler, epsilon)
    findings = Findings(
        about=about,
        summary=f"Provisional. {primary.summary}" if about.provisional else primary.summary,
        warnings=[*design_warnings(about), *primary.warnings],
        adjudicated=part(study.adjudicated(), resampler) if about.adjudicated_items else None,
        cards=card_agreement(study, answers, resampler),
        corrected_scores=corrected_scores(workspace, study, resampler),
    )
    return StudyReport(findings, references, checks, study)


def _checks(study: StudyItems, reference: Reference, resampler: Resampler) -> Checks:
    items, states = study.by_orientation(reference), study.by_state(reference)
    return Checks(
        verifiers={
            method: {
                verifier: judge(items, labels, resampler)
                for verifier, labels in zip(study.record.verifiers, votes, strict=True)
            }
            for method, votes in study.votes.items()
        },
        vote_rules={
            method: {
                rule: judge(items, study.judged(method, rule), resampler) for rule in VOTE_RULES
            }
            for method in study.record.methods
        },
        states=part(states, resampler),
        states_by_dimension=breakdown(states, states.groups["dimension"]),
        unsure_as_missing=part(study.by_orientation(reference, unsure_is_missing=True), resampler),
    )
