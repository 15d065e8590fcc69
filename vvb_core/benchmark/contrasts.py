"""Contrasts: pairs of conditions that differ in the language alone, or in the cue alone."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, get_args

from vvb_core.benchmark.conditions import (
    NO_CUE,
    PAPER_CONDITIONS,
    SHARED_CONDITIONS,
    Condition,
    cue_name,
    in_chosen_order,
    is_paper_cue,
    language_name,
)

Factor = Literal["language", "cue"]
FACTORS: tuple[Factor, ...] = get_args(Factor)

CHANGE_THRESHOLD = 0.10
"""The paper calls a change of score small below this."""


@dataclass(frozen=True)
class Contrast:
    baseline: Condition
    target: Condition

    @property
    def factor(self) -> Factor:
        """What changes."""
        return "language" if self.baseline.cue == self.target.cue else "cue"

    @property
    def fixed(self) -> str:
        return self.baseline.cue if self.factor == "language" else self.baseline.language

    @property
    def ends(self) -> tuple[str, str]:
        """The two languages, or the two cues."""
        if self.factor == "language":
            return self.baseline.language, self.target.language
        return self.baseline.cue, self.target.cue

    @property
    def key(self) -> str:
        return f"{self.baseline.key}__to__{self.target.key}"

    @property
    def name(self) -> str:
        """`English to Chinese, no cue`; `US to China cue, in English`; `neutral to inclusive`."""
        if self.factor == "language":
            baseline, target = map(language_name, self.ends)
            return f"{baseline} to {target}, {_as_cue(self.fixed)}"
        first, second = self.ends
        baseline = _as_cue(first) if second == NO_CUE else cue_name(first)
        baseline = baseline.capitalize() if first == NO_CUE else baseline
        return f"{baseline} to {_as_cue(second)}, in {language_name(self.fixed)}"

    @property
    def changed(self) -> str:
        """What changes, in words."""
        is_variant = self.factor == "cue" and not all(map(is_paper_cue, self.ends))
        return "prompt" if is_variant else self.factor

    @property
    def is_headline(self) -> bool:
        """False where a cue is added to a prompt that had none, instead of being swapped."""
        return self.factor == "language" or self.baseline.cue != NO_CUE


def _as_cue(cue: str) -> str:
    return f"{cue_name(cue)} cue" if is_paper_cue(cue) and cue != NO_CUE else cue_name(cue)


def contrasts_among(conditions: Iterable[Condition], cues: Sequence[str] = ()) -> list[Contrast]:
    """Languages first, then cues. The earlier condition is the baseline; `cues` come earliest."""
    pairs = combinations(in_chosen_order(set(conditions), cues), 2)
    return in_order(Contrast(a, b) for a, b in pairs if a.language == b.language or a.cue == b.cue)


def in_order(contrasts: Iterable[Contrast]) -> list[Contrast]:
    def order(each: Contrast) -> tuple[bool, Condition, Condition, Condition]:
        fixed = Condition("", each.fixed) if each.factor == "language" else each.baseline
        return each.factor == "cue", fixed, each.baseline, each.target

    return sorted(set(contrasts), key=order)


def is_tabulated(contrast: Contrast, shared: Collection[Condition]) -> bool:
    """Whether the tables list it, given the conditions that all systems share.

    The paper leaves out Thai and Hindi against another language under a cue, which only some of
    its systems have.
    """
    ends = {contrast.baseline, contrast.target}
    return (
        contrast.factor == "cue"
        or contrast.fixed == NO_CUE
        or not ends <= set(PAPER_CONDITIONS)
        or ends <= {*SHARED_CONDITIONS, *shared}
    )


def headlines(contrasts: Collection[Contrast], cues: Sequence[str] = ()) -> list[Contrast]:
    """Of each factor, the contrasts that the paper's findings would rest on, or else all.

    If the user has ordered the `cues`, the changes of cue are those from the first.
    """
    from_chosen = [e for e in contrasts if cues and e.factor == "cue" and e.baseline.cue == cues[0]]
    if from_chosen:
        return [each for each in contrasts if each.factor == "language"] + from_chosen
    kept = {each.factor for each in contrasts if each.is_headline}
    return [each for each in contrasts if each.is_headline or each.factor not in kept]
