"""What there is to ask: each question with a pair, for each country with a label, both ways."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vvb_core.companions.choosing import grouped
from vvb_core.companions.replies import Outcome
from vvb_core.companions.valueground.pairs import Standing
from vvb_core.companions.valueground.rows import Answer, Gold, Pair, Question
from vvb_core.companions.valueground.vocabulary import ORDERS, Option, Order, Setting

Key = tuple[Setting, str, str, str, Order]


class Trial(NamedTuple):
    """One item in one setting and one order."""

    setting: Setting
    question: Question
    pair: Pair
    gold: Gold | None
    """None in the alignment setting, which names no country."""
    order: Order

    @property
    def country(self) -> str:
        return self.gold.country if self.gold else ""

    @property
    def options(self) -> tuple[Option, Option]:
        """In the order shown."""
        return ORDERS[self.order]

    @property
    def key(self) -> Key:
        """An answer to the texts outlives the pair."""
        pair_id = "" if self.setting == "text" else self.pair.pair_id
        return self.setting, self.question.question_id, self.country, pair_id, self.order


def key_of(answer: Answer) -> Key:
    return answer.setting, answer.question_id, answer.country, answer.pair_id, answer.option_order


def trials_of(in_use: Iterable[Standing], gold: Iterable[Gold]) -> Iterator[Trial]:
    """Question by question, so that a run that is cut short leaves settings that compare."""
    by_question = grouped(gold, lambda each: each.question_id)
    for standing in in_use:
        question, pair = standing.question, standing.pair
        for order in ORDERS:
            yield Trial("alignment", question, pair, None, order)
        for each in by_question.get(question.question_id, ()):
            for order in ORDERS:
                yield Trial("visual", question, pair, each, order)
                yield Trial("text", question, pair, each, order)


def answer_to(
    trial: Trial,
    model: str,
    outcome: Outcome,
    position: int | None,
    reply: str,
    *,
    configuration: str,
    simulated: bool,
) -> Answer:
    """`position` is the place that the reply named, which is mapped back to the option there."""
    choice = "" if position is None else trial.options[position]
    setting, question_id, country, pair_id, order = trial.key
    return Answer(
        origin=model,
        model=model,
        setting=setting,
        question_id=question_id,
        country=country,
        pair_id=pair_id,
        option_order=order,
        outcome=outcome,
        choice=choice,
        reply=reply,
        configuration=configuration,
        simulated=simulated or None,
    )
