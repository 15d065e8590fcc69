"""The stored answers, joined to the pairs in use and to the gold labels of one rule."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from vvb_core.companions.choosing import grouped
from vvb_core.companions.valueground.items import Trial, key_of, trials_of
from vvb_core.companions.valueground.pairs import Standing
from vvb_core.companions.valueground.rows import Answer, Gold
from vvb_core.companions.valueground.vocabulary import Label, Rule


class Scored(NamedTuple):
    model: str
    question_id: str
    trial: Trial
    answer: Answer
    expected: Label

    @property
    def replied(self) -> bool:
        """A failed request is missing data, not an answer."""
        return self.answer.outcome != "failed"

    @property
    def answered(self) -> bool:
        return self.answer.outcome == "answered"

    @property
    def correct(self) -> bool:
        return self.answer.choice == self.expected

    @property
    def chose_first(self) -> bool:
        return self.answer.choice == self.trial.options[0]


class Match(NamedTuple):
    """One model's replies to the same item in the same order, as texts and as pictures."""

    model: str
    question_id: str
    text: Scored
    visual: Scored

    @property
    def answered(self) -> bool:
        return self.text.answered and self.visual.answered

    @property
    def reversed(self) -> bool:
        return self.answered and self.text.answer.choice != self.visual.answer.choice

    @property
    def harmful(self) -> bool:
        return self.reversed and self.text.correct

    @property
    def beneficial(self) -> bool:
        return self.reversed and self.visual.correct

    @property
    def kind(self) -> str:
        """Of a reversal."""
        return "harmful" if self.harmful else "beneficial"


@dataclass(frozen=True)
class Results:
    rule: Rule
    pairs: Sequence[Standing]
    gold: Sequence[Gold]
    """Of the questions in use, with those that the rule drops."""
    scored: Sequence[Scored]
    matches: Sequence[Match]
    set_aside: int
    """Answers to pairs that are not in use, or to items that have no label."""

    @cached_property
    def simulated(self) -> bool:
        return (
            any(each.simulated for each in self.gold)
            or any(each.pair.simulated or each.question.simulated for each in self.pairs)
            or any(each.answer.simulated for each in self.scored)
        )


def score(
    in_use: Sequence[Standing], gold: Iterable[Gold], answers: Sequence[Answer], rule: Rule
) -> Results:
    questions = {each.question.question_id for each in in_use}
    relevant = [each for each in gold if each.question_id in questions]
    labelled = [each for each in relevant if each.label_by(rule) in ("a", "b")]
    by_key = grouped(answers, key_of)
    scored = [
        Scored(answer.model, answer.question_id, trial, answer, _expected(trial, rule))
        for trial in trials_of(in_use, labelled)
        for answer in by_key.get(trial.key, ())
    ]
    scored.sort(key=lambda each: each.model)
    matches = list(_matches(scored))
    return Results(rule, in_use, relevant, scored, matches, len(answers) - len(scored))


def _expected(trial: Trial, rule: Rule) -> Label:
    """In the alignment setting, the choice is the image that was matched with option A."""
    return trial.gold.label_by(rule) if trial.gold else "a"


def _matches(scored: Iterable[Scored]) -> Iterator[Match]:
    def item(each: Scored) -> Hashable:
        return each.model, each.question_id, each.answer.country, each.answer.option_order

    for both in grouped((each for each in scored if each.replied), item).values():
        by_setting = {each.answer.setting: each for each in both}
        if len(by_setting) == 2:
            text, visual = by_setting["text"], by_setting["visual"]
            yield Match(text.model, text.question_id, text, visual)
