"""The Planner's advice, in words."""

from collections.abc import Mapping

from vvb_core.analysis.agreement.pilots import percent, points
from vvb_core.analysis.study_plans import Budget, Outcome, Planner
from vvb_core.stats.agreement.power import WANTED_POWER
from vvb_core.wording import counted

_WORTH_FOCUSING = 0.03
"""A focused study gives no profile of its own, so it has to gain more power than noise would."""


def advice(
    planner: Planner, budget: Budget, outcomes: Mapping[bool, Outcome | None], *, for_gap: bool
) -> tuple[Outcome | None, list[str]]:
    """The better design, if there is one, and sentences on it. The first is the answer."""
    fitting = [each for each in outcomes.values() if each]
    if not fitting:
        return None, [
            f"{counted(round(budget.minutes), 'minute')} is too short for a study.",
            "The welcome and the practice take five, and each reviewer needs at least one image.",
        ]
    return _for_gap(planner, budget, fitting) if for_gap else _for_margin(planner, fitting)


def _for_gap(
    planner: Planner, budget: Budget, fitting: list[Outcome]
) -> tuple[Outcome | None, list[str]]:
    gap, material = points(planner.gap), planner.material
    if not planner.gap_is_possible:
        why = (
            f"They differ on only {material.share:.1%} of items."
            if material.share < planner.gap
            else f"The weaker one already agrees on {planner.rates.weaker_accuracy:.1%} of items."
        )
        return None, [f"Neither judge can lead by {gap}.", why, "Plan for a smaller gap."]
    best = max(fitting, key=lambda each: (each.power or 0) - _WORTH_FOCUSING * each.focused)
    power = best.power or 0
    sentences = [f"A {_name(best)} study has {percent(power)} power to find a gap of {gap}."]
    if power >= WANTED_POWER:
        return best, sentences
    if (needed := planner.images_for_power()) is None:
        return best, [
            *sentences,
            f"Even all {material.images:,} images would not give 80%: that takes more scenarios.",
        ]
    needed = max(needed, best.images + 1)
    full, focused = (planner.minutes(needed, budget, focused=each) for each in (False, True))
    return best, [
        *sentences,
        f"Reaching 80% takes about {needed:,} images: {focused:,.0f} minutes each in a focused "
        f"study, or {full:,.0f} in a full one.",
    ]


def _for_margin(planner: Planner, fitting: list[Outcome]) -> tuple[Outcome | None, list[str]]:
    best = min(fitting, key=lambda each: each.margin or 1)
    if best.margin is None or best.margin >= 0.5:
        return None, ["So few scenarios give no useful margin.", "Allow more time or scenarios."]
    sentences = [
        f"A {_name(best)} study gives one judge's agreement to within about {points(best.margin)}."
    ]
    if best.margin > planner.gap:
        more = "scenarios" if best.clusters == planner.material.clusters else "time"
        sentences.append(f"To get within {points(planner.gap)}, it needs more {more}.")
    return best, sentences


def _name(outcome: Outcome) -> str:
    return "focused" if outcome.focused else "full"
