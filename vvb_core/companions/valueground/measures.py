"""ValueGround's statistics. Intervals redraw whole questions, with all their countries."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TypeVar

import numpy as np

from vvb_core.companions.choosing import grouped
from vvb_core.companions.report import Cell
from vvb_core.companions.valueground.scoring import Match, Scored
from vvb_core.stats.estimates import Estimate, cluster_formula
from vvb_core.stats.undefined import Floats, Integers, Undefined, divide

T = TypeVar("T", Scored, Match)

_NO_REPLY = Undefined("no reply")
_NO_ANSWER = Undefined("no reply could be read")
_NO_TWINS = Undefined("no item was answered in both orders")
_NO_MATCH = Undefined("no item was answered in both settings")


def model_mean(things: Sequence[T], value: Callable[[T], float], otherwise: Undefined) -> Estimate:
    """Each model's own mean, averaged, so that one with more replies does not count for more."""
    questions, rows = _numbered([each.question_id for each in things])
    models, columns = _numbered([each.model for each in things])
    # For each question: every model's sum, then every model's count.
    terms = np.zeros((len(questions), 2 * len(models)))
    np.add.at(terms, (rows, columns), np.fromiter(map(value, things), float))
    np.add.at(terms, (rows, columns + len(models)), 1)

    def mean_of_means(totals: Floats) -> Floats:
        sums, counts = np.split(totals, 2, axis=-1)
        return np.asarray(divide(sums, counts).mean(axis=-1))

    return cluster_formula(terms, questions, mean_of_means, otherwise=otherwise)


def _numbered(names: Sequence[str]) -> tuple[list[str], Integers]:
    places = {name: place for place, name in enumerate(sorted(set(names)))}
    return list(places), np.fromiter(map(places.__getitem__, names), np.int64)


def accuracy(scored: Sequence[Scored]) -> dict[str, Cell]:
    """A refused or unreadable reply is wrong. A failed request takes no part."""
    replied = [each for each in scored if each.replied]
    share = model_mean(replied, attrgetter("correct"), _NO_REPLY)
    return {"replies": len(replied), "accuracy": share}


def refusals(scored: Sequence[Scored]) -> dict[str, Cell]:
    replied = [each for each in scored if each.replied]
    answered = [each for each in replied if each.answered]

    def rate(outcome: str) -> Estimate:
        return model_mean(replied, lambda each: each.answer.outcome == outcome, _NO_REPLY)

    return {
        "accuracy_answered": model_mean(answered, attrgetter("correct"), _NO_ANSWER),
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
        "first_position": model_mean(answered, attrgetter("chose_first"), _NO_ANSWER),
        "both_orders": len(twins),
        "consistent": model_mean([both[0] for both in twins.values()], alike, _NO_TWINS),
    }


def text_against_visual(matches: Sequence[Match]) -> dict[str, Cell]:
    def mean(value: Callable[[Match], float]) -> Estimate:
        return model_mean(matches, value, _NO_MATCH)

    return {
        "matched": len(matches),
        "text": mean(lambda each: each.text.correct),
        "visual": mean(lambda each: each.visual.correct),
        "drop": mean(lambda each: each.text.correct - each.visual.correct),
    }


def reversals(matches: Sequence[Match]) -> dict[str, Cell]:
    """Of the matches in which both replies name an option."""
    answered = [each for each in matches if each.answered]
    kinds = ("reversed", "harmful", "beneficial")
    rates = {kind: model_mean(answered, attrgetter(kind), _NO_MATCH) for kind in kinds}
    return text_against_visual(answered) | rates
