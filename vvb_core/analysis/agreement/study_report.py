"""The agreement report of a study."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from vvb_core.analysis.agreement.cards import Cards, card_agreement
from vvb_core.analysis.agreement.care import Care, care_of_reviewers
from vvb_core.analysis.agreement.corrected import CorrectedScore, corrected_scores
from vvb_core.analysis.agreement.items import RatedItems
from vvb_core.analysis.agreement.judges import judge
from vvb_core.analysis.agreement.measure import breakdown, measure, part
from vvb_core.analysis.agreement.results import Agreement, Judge, Part, as_json
from vvb_core.analysis.agreement.study_about import AboutStudy, about_study
from vvb_core.analysis.agreement.study_items import StudyItems
from vvb_core.analysis.agreement.study_judges import frozen_votes, scored_judges, vote_labels
from vvb_core.analysis.agreement.study_sentences import cards_verdict, design_warnings, scoped
from vvb_core.analysis.audience import hidden_samples
from vvb_core.benchmark.methods import VOTE_RULES, Method, VoteRule
from vvb_core.errors import InputError
from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.stats.clusters import SEED, Resampler, affordable_replicates
from vvb_core.stats.undefined import Undefined
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.systems import list_systems
from vvb_core.store.workspace import Workspace
from vvb_core.studies.decisions import Reference, counted_answers
from vvb_core.studies.kinds import kind_of, require_decisions
from vvb_core.studies.record import load_study

_ONE_END = Undefined("a focused study seldom asks about both ends of a dimension")
_HIDDEN = Undefined("they add up all the images, and some of those are in an open study")


@dataclass(frozen=True, kw_only=True)
class Checks:
    """Other ways of judging, and of counting, against one reference."""

    verifiers: dict[str, dict[str, Judge]]
    vote_rules: dict[str, dict[VoteRule, Judge]]
    states: Part | Undefined
    states_by_dimension: dict[str, Part]
    unsure_as_missing: Part
    with_cards: Part | None
    """Leaving out the items that had no card, where there are any."""


@dataclass(frozen=True, kw_only=True)
class Findings:
    """What does not belong to one reference."""

    about: AboutStudy
    summary: str
    verdicts: list[str]
    warnings: list[str]
    care: dict[str, Care]
    adjudicated: Part | None
    cards: dict[Method, Cards] | Undefined
    corrected_scores: list[CorrectedScore] | Undefined


@dataclass(frozen=True, kw_only=True)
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
        references = {}
        for name, found in self.references.items():
            main, checks = as_json(found), as_json(self.checks[name])
            reasons = main.get("undefined", {}) | checks.get("undefined", {})
            references[name] = main | checks | ({"undefined": reasons} if reasons else {})
        return as_json(self.findings) | {"references": references}


def study_report(
    workspace: Workspace,
    name: str,
    *,
    judges: Sequence[str] = (),
    epsilon: float = EPSILON,
    names: bool = False,
    for_audience: bool = False,
) -> StudyReport:
    """A study's reviewers among themselves, and judges against them.

    Without `judges`, they are the ones that the study was made to check, which may be none.
    Reviewers are R1, R2, ... unless `names` is set.
    """
    record = load_study(workspace, name)
    require_decisions(record)
    if not record.images:
        raise InputError(f"Every image of {name} is left out, so there is nothing to report.")
    sentences, systems = _sentences_and_system_names(workspace)
    study = StudyItems(record, scored_judges(workspace, record, judges), sentences, names=names)
    resampler = Resampler(affordable_replicates(len(study.scenarios.names)), SEED)
    references, checks = {}, {}
    for each in study.references:
        items = study.by_orientation(each)
        found = measure(items, resampler, epsilon)
        references[each] = replace(found, summary=scoped(found.summary, record.design))
        checks[each] = _checks(study, each, items)
    primary, with_cards = references[study.references[0]], checks[study.references[0]].with_cards
    answers, care = list(counted_answers(record)), care_of_reviewers(study)
    about = about_study(
        study,
        primary,
        answers=answers,
        care=care,
        system_names=systems,
        resampler=resampler,
        epsilon=epsilon,
    )
    hidden = for_audience and study.judges and hidden_samples(workspace)
    findings = Findings(
        about=about,
        summary=f"Provisional. {primary.summary}" if about.provisional else primary.summary,
        verdicts=[*cards_verdict(about, primary, with_cards), *primary.verdicts],
        warnings=[*design_warnings(about, record), *primary.warnings],
        care=care,
        adjudicated=part(study.adjudicated()) if about.adjudicated_items else None,
        cards=card_agreement(study, answers),
        corrected_scores=_HIDDEN if hidden else corrected_scores(workspace, study),
    )
    return StudyReport(findings=findings, references=references, checks=checks, study=study)


@cached_by_revision
def _sentences_and_system_names(workspace: Workspace) -> tuple[dict[str, str], dict[str, str]]:
    with workspace.results.read() as connection:
        sentences = connection.execute("SELECT scenario_id, sentence FROM scenarios").fetchall()
        return dict(sentences), {each.id: each.name for each in list_systems(connection)}


def _checks(study: StudyItems, reference: Reference, items: RatedItems) -> Checks:
    record = study.record
    votes = {key: frozen_votes(record, j.frozen) for key, j in study.judges.items() if j.frozen}
    states = None if record.design.is_selective else study.by_state(reference)
    carded = study.with_cards(reference) if kind_of(record).has_cards else None
    return Checks(
        verifiers={
            key: {
                verifier: judge(items, vote_labels(each[:, [place]])[study.asked])
                for place, verifier in enumerate(record.verifiers)
            }
            for key, each in votes.items()
        },
        vote_rules={
            key: {rule: judge(items, vote_labels(each, rule)[study.asked]) for rule in VOTE_RULES}
            for key, each in votes.items()
        },
        states=part(states) if states else _ONE_END,
        states_by_dimension=breakdown(states, states.groups["dimension"]) if states else {},
        unsure_as_missing=part(study.without_unsure(reference)),
        with_cards=None if carded is None or carded.all() else part(items.subset(carded)),
    )
