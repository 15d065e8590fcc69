"""People and verifiers on the same pieces of evidence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vvb_core.analysis.agreement.items import RatedItems
from vvb_core.analysis.agreement.judges import judge
from vvb_core.analysis.agreement.results import Judge
from vvb_core.analysis.agreement.study_items import StudyItems
from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY
from vvb_core.benchmark.evidence import Verdict
from vvb_core.benchmark.methods import Method, decide
from vvb_core.formats.ratings_labels import YES_OR_NO
from vvb_core.stats.agreement.ratings import Ratings, cross_count
from vvb_core.stats.undefined import Floats, Integers, Statistic, Undefined, defined, divide
from vvb_core.studies.decisions import EvidenceAnswer
from vvb_core.studies.kinds import kind_of

_OUTCOMES = {"holds": 0, "not_visible": 1, "not_warranted": 2, "unsure": 3}
_HOLDS, _SEEING, _INTERPRETING, _UNSURE = _OUTCOMES.values()


@dataclass(frozen=True)
class Outcomes:
    accepted: int
    seeing: int
    """Rejected because it is not in the image."""
    interpreting: int
    """Rejected because, though there, it does not show the orientation."""
    unsure: int


@dataclass(frozen=True)
class Cards:
    cards: int
    agreement: Judge
    """The verifiers' majority on a card, against each reviewer's answer on it."""
    reviewers: Outcomes
    verifiers: Outcomes
    same_reason: Statistic
    """Where a reviewer and a verifier both reject a card for a stated reason."""
    added_by_verifiers: Outcomes
    """Reviewers' answers on the cards that verifiers added, which have no verdicts."""


class _Card(NamedTuple):
    scenario: int
    weight: float
    verdicts: tuple[Verdict, ...]


def card_agreement(
    study: StudyItems, answers: Sequence[EvidenceAnswer]
) -> dict[Method, Cards] | Undefined:
    if not kind_of(study.record).has_cards:
        return Undefined("reviewers were asked directly, and saw no evidence text")
    if study.record.design.depth == "quick":
        return Undefined("a quick study asks about cells, not about single cards")
    return {method: _of_method(study, method, answers) for method in study.record.methods}


def _of_method(study: StudyItems, method: Method, answers: Sequence[EvidenceAnswer]) -> Cards:
    cards: list[_Card] = []
    places: dict[str, int] = {}
    given = []
    for _, image, question, answer in answers:
        if question.method == method:
            if question.id not in places:
                places[question.id] = len(cards)
                at, end = study.place[image.id], ORIENTATION_BY_KEY[str(question.orientation)]
                found = _Card(
                    scenario=study.scenarios.of_item[at],
                    weight=study.weights[at, end.index],
                    verdicts=question.candidates(image.assessments)[0].verdicts,
                )
                cards.append(found)
            given.append((places[question.id], _OUTCOMES[answer]))
    card, outcome = np.array(given, dtype=np.int64).reshape(-1, 2).T
    by_reviewers = cross_count(card, len(cards), outcome, len(_OUTCOMES))
    by_verifiers = np.array([_tally(each.verdicts) for each in cards], np.int64).reshape(
        by_reviewers.shape
    )
    verified = by_verifiers.sum(axis=1) > 0

    accepted = np.array([bool(decide([v.accepted for v in each.verdicts])) for each in cards])
    weights: Floats = np.array([each.weight for each in cards], float)
    kept = verified[card]
    holds = (outcome[kept] == _HOLDS).astype(np.int64)
    items = RatedItems(
        scale=YES_OR_NO,
        reviewers=("any",),
        ratings=Ratings.from_matrix(holds[:, None], 2),
        reference=holds,
        judges={},
        cluster=np.array([each.scenario for each in cards], dtype=np.int64)[card[kept]],
        weight=weights[card[kept]],
    )
    reasons = slice(_SEEING, _UNSURE)
    pairs = by_reviewers[:, reasons].T @ (by_verifiers[:, reasons] * weights[:, None])
    return Cards(
        cards=int(verified.sum()),
        agreement=judge(items, accepted[card[kept]].astype(np.int64)),
        reviewers=_outcomes(by_reviewers[verified]),
        verifiers=_outcomes(by_verifiers),
        same_reason=defined(
            divide(np.trace(pairs), pairs.sum()), Undefined("no card was rejected by both")
        ),
        added_by_verifiers=_outcomes(by_reviewers[~verified]),
    )


def _tally(verdicts: tuple[Verdict, ...]) -> list[int]:
    counts = Counter(map(_outcome, verdicts))
    return [counts[outcome] for outcome in _OUTCOMES.values()]


def _outcome(verdict: Verdict) -> int:
    if verdict.accepted:
        return _HOLDS
    if verdict.grounding == "not_grounded":
        return _SEEING
    return _INTERPRETING if verdict.warrant == "not_warranted" else _UNSURE


def _outcomes(counts: Integers) -> Outcomes:
    totals = counts.sum(axis=0).tolist()
    return Outcomes(
        accepted=totals[_HOLDS],
        seeing=totals[_SEEING],
        interpreting=totals[_INTERPRETING],
        unsure=totals[_UNSURE],
    )
