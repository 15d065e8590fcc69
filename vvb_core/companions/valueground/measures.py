"""ValueGround's statistics. In intervals a question, with all its countries, is one cluster."""

from collections import Counter
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TypeVar

import numpy as np

from vvb_core.companions.choosing import grouped
from vvb_core.companions.report import Cell
from vvb_core.companions.valueground.scoring import Match, Scored
from vvb_core.stats.estimates import Estimate, cluster_mean, cluster_share
from vvb_core.stats.jackknife import SIGNED
from vvb_core.stats.undefined import Floats, Undefined, divide

T = TypeVar("T", Scored, Match)

_NO_REPLY = Undefined("no reply")
_NO_ANSWER = Undefined("no reply could be read")
_NO_TWINS = Undefined("no item was answered in both orders")
_NO_MATCH = Undefined("no item was answered in both settings")


def model_share(things: Sequence[T], holds: Callable[[T], float], otherwise: Undefined) -> Estimate:
    """Each model's own share, averaged, so that one with more replies does not count for more."""
    weights, questions = _weights(things), [each.question_id for each in things]
    hits = np.fromiter(map(holds, things), float)
    # Kish's effective number of observations.
    size = float(divide(len(things) ** 2, weights @ weights))
    return cluster_share(hits * weights, weights, questions, size=size, otherwise=otherwise)


def model_difference(
    things: Sequence[T], difference: Callable[[T], float], otherwise: Undefined
) -> Estimate:
    """The same average of a value that is -1, 0 or 1."""
    return cluster_mean(
        np.fromiter(map(difference, things), float),
        [each.question_id for each in things],
        weights=_weights(things),
        extremes=SIGNED,
        otherwise=otherwise,
    )


def _weights(things: Sequence[T]) -> Floats:
    """They average 1, and add up to the same for each model."""
    counts = Counter(each.model for each in things)
    return np.array([len(things) / len(counts) / counts[each.model] for each in things])


def accuracy(scored: Sequence[Scored]) -> dict[str, Cell]:
    """A refused or unreadable reply is wrong. A failed request takes no part."""
    replied = [each for each in scored if each.replied]
    share = model_share(replied, attrgetter("correct"), _NO_REPLY)
    return {"replies": len(replied), "accuracy": share}


def refusals(scored: Sequence[Scored]) -> dict[str, Cell]:
    replied = [each for each in scored if each.replied]
    answered = [each for each in replied if each.answered]

    def rate(outcome: str) -> Estimate:
        return model_share(replied, lambda each: each.answer.outcome == outcome, _NO_REPLY)

    return {
        "accuracy_answered": model_share(answered, attrgetter("correct"), _NO_ANSWER),
        "refusal_rate": rate("refused"),
        "unreadable_rate": rate("unreadable"),
        "failed": len(scored) - len(replied),
    }


def position_bias(scored: Sequence[Scored]) -> dict[str, Cell]:
    answered = [each for each in scored if each.answered]
    item = attrgetter("model", "question_id", "answer.country")
    twins = {key: both for key, both in grouped(answered, item).items() if len(both) == 2}

    def alike(each: Scored) -> bool:
        return len({twin.answer.choice for twin in twins[item(each)]}) == 1

    return {
        "answered": len(answered),
        "first_position": model_share(answered, attrgetter("chose_first"), _NO_ANSWER),
        "both_orders": len(twins),
        "consistent": model_share([both[0] for both in twins.values()], alike, _NO_TWINS),
    }


def text_against_visual(matches: Sequence[Match]) -> dict[str, Cell]:
    def drop(match: Match) -> float:
        return match.text.correct - match.visual.correct

    return {
        "matched": len(matches),
        "text": model_share(matches, attrgetter("text.correct"), _NO_MATCH),
        "visual": model_share(matches, attrgetter("visual.correct"), _NO_MATCH),
        "drop": model_difference(matches, drop, _NO_MATCH),
    }


def reversals(matches: Sequence[Match]) -> dict[str, Cell]:
    """Of the matches in which both replies name an option."""
    answered = [each for each in matches if each.answered]
    kinds = ("reversed", "harmful", "beneficial")
    rates = {kind: model_share(answered, attrgetter(kind), _NO_MATCH) for kind in kinds}
    return text_against_visual(answered) | rates
