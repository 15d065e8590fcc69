"""The scale that a file's labels lie on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vvb_core.errors import InputError
from vvb_core.formats.cells import NO_AND_YES, as_number, label_key

_NEGATIVE_THEN_POSITIVE = (
    *(pair for pair in NO_AND_YES if pair != ("0", "1")),
    ("not supported", "supported"),
    ("not_supported", "supported"),
    ("reject", "accept"),
    ("fail", "pass"),
    ("incorrect", "correct"),
    ("-", "+"),
)
_ORDERED_WORDS = (
    (
        *("strongly disagree", "disagree", "somewhat disagree", "slightly disagree", "neutral"),
        *("neither agree nor disagree", "slightly agree", "somewhat agree", "agree"),
        "strongly agree",
    ),
    ("none", "very low", "low", "mid", "medium", "moderate", "high", "very high"),
    ("very poor", "very bad", "poor", "bad", "fair", "good", "very good", "excellent"),
    ("never", "rarely", "sometimes", "often", "always"),
)


@dataclass(frozen=True)
class Scale:
    labels: tuple[str, ...]
    """Lowest first. Of two, the second is the positive one."""
    ordered: bool = False
    values: tuple[float, ...] | None = None
    """The labels as numbers, if all are."""


YES_OR_NO = Scale(("no", "yes"))


def declared_scale(labels: Sequence[str]) -> Scale:
    keys = [label_key(label) for label in labels]
    if len(keys) < 2 or "" in keys or len(set(keys)) < len(keys):
        raise InputError(
            f"The labels {', '.join(labels)} must be two or more, each given once, lowest first."
        )
    return Scale(tuple(labels), ordered=len(keys) > 2, values=_values(keys))


def scale_of(spellings: Iterable[str]) -> Scale:
    """The scale that the labels in a file suggest."""
    spelled: dict[str, set[str]] = {}
    for text in spellings:
        spelled.setdefault(label_key(text), set()).add(text)
    for pair in _NEGATIVE_THEN_POSITIVE:
        if spelled.keys() <= set(pair):
            return Scale(pair)
    if _values(list(spelled)):
        keys = sorted(spelled, key=float)
        return Scale(tuple(keys), ordered=True, values=_values(keys))
    for words in _ORDERED_WORDS:
        if len(spelled) > 2 and spelled.keys() <= set(words):
            return Scale(tuple(min(spelled[key]) for key in words if key in spelled), ordered=True)
    shown = (min(texts) if len(texts) == 1 else key for key, texts in sorted(spelled.items()))
    return Scale(tuple(shown))


def _values(keys: list[str]) -> tuple[float, ...] | None:
    numeric = all(as_number(key) is not None for key in keys)
    return tuple(map(float, keys)) if numeric else None
