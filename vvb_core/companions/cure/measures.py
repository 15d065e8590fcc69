"""Scores and people's ratings in one shape: a number for each system, measure and artifact."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from vvb_core.companions.cure.collection import Collection
from vvb_core.companions.cure.scorers import SCORERS
from vvb_core.studies.kinds.rating import Rating

PEOPLE = "people"
RATINGS = {"plausibility": "CuRe*", "likeness": "PS*", "identity": "GT*"}
"""The authors' name for each question."""
RATING_MEANINGS = {
    "CuRe*": "People's rating, 1 to 5, of whether it could turn up in their region.",
    "PS*": "People's rating, 1 to 5, of its likeness to the reference photos.",
    "GT*": "People's rating, 1 to 5, of whether it is the thing named.",
}
_ORDER = [*SCORERS, *RATINGS.values()]


class Series(NamedTuple):
    scorer: str
    encoder: str
    """PEOPLE for a rating."""
    system: str

    @property
    def is_rating(self) -> bool:
        return self.scorer not in SCORERS

    @property
    def better(self) -> str:
        return "higher" if self.is_rating else SCORERS[self.scorer].better


Measures = dict[Series, dict[str, float]]
"""Each series by artifact. An artifact that could not be measured is absent, never zero."""


def measures_of(collection: Collection, ratings: Iterable[Rating]) -> Measures:
    found: Measures = defaultdict(dict)
    for score in collection.scores:
        if score.scorer in SCORERS:
            found[Series(score.scorer, score.encoder, score.system)][score.subject] = score.score
    given: dict[tuple[Series, str], list[int]] = defaultdict(list)
    for rating in ratings:
        sample = rating.image.sample
        series = Series(RATINGS[rating.kind], PEOPLE, sample.system)
        given[series, sample.scenario_id].append(rating.value)
    for (series, artifact), values in given.items():
        found[series][artifact] = fmean(values)
    return {each: found[each] for each in sorted(found, key=lambda s: (_ORDER.index(s.scorer), s))}


def paired(
    first: dict[str, float], second: dict[str, float]
) -> tuple[Sequence[str], list[float], list[float]]:
    """The artifacts that both have, and their values in each."""
    shared = sorted(first.keys() & second.keys())
    return shared, [first[each] for each in shared], [second[each] for each in shared]


def meaning_of(scorer: str) -> str:
    if scorer in RATING_MEANINGS:
        return f"{RATING_MEANINGS[scorer]} Higher is better."
    return f"{SCORERS[scorer].meaning} {SCORERS[scorer].better.capitalize()} is better."
