"""From a country's answers to a survey question, the option that is typical of it."""

from collections.abc import Mapping
from typing import NamedTuple

from vvb_core.companions.valueground.vocabulary import Label

# Weights are summed in floating point, where an even split is not exactly even.
_ROUNDING = 1e-9


class Verdict(NamedTuple):
    label: Label
    half_label: Label
    mean: float | None
    margin: float | None


def typical_option(weights: Mapping[int, float], code_a: int, code_b: int) -> Verdict:
    """`weights` are the respondents' summed weights by code. Codes off the scale take no part.

    Either option may have the lower code. The middle code of an odd scale is in neither half.
    """
    lowest, highest = sorted((code_a, code_b))
    valid = {code: weight for code, weight in weights.items() if lowest <= code <= highest}
    total = sum(valid.values())
    if not total:
        return Verdict("none", "none", None, None)

    def towards_b(code: float) -> float:
        return (2 * code - code_a - code_b) / (code_b - code_a)

    mean = sum(code * weight for code, weight in valid.items()) / total
    sides = {code: (towards_b(code) > 0) - (towards_b(code) < 0) for code in valid}
    lead_of_b = sum(sides[code] * weight for code, weight in valid.items()) / total
    lean = towards_b(mean)
    return Verdict(_label(lean), _label(lead_of_b), round(mean, 9), round(abs(lean), 9))


def _label(towards_b: float) -> Label:
    if abs(towards_b) < _ROUNDING:
        return "tie"
    return "b" if towards_b > 0 else "a"
