"""The agreement report for a file of ratings, which needs no workspace."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from vvb_core.analysis.agreement.items import Grouping, RatedItems, prompts_of
from vvb_core.analysis.agreement.measure import measure
from vvb_core.analysis.agreement.results import Agreement, as_json
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, ORIENTATION_BY_KEY
from vvb_core.errors import InputError
from vvb_core.formats.ratings import RatingsFile, read_ratings
from vvb_core.formats.ratings_options import ReadingOptions
from vvb_core.formats.text import decoding_as
from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.stats.agreement.ratings import MISSING, Ratings, majority
from vvb_core.stats.clusters import SEED, Resampler, affordable_replicates
from vvb_core.version import __version__


@dataclass(frozen=True)
class AboutRatings:
    file: str
    reading: str
    """The layout, the counts, the labels, and whatever was left out, in one sentence."""
    reading_flags: str
    """The flags that repeat the reading."""
    simulated: bool
    reviewers: int
    clustering: str
    majority_of: str
    blank_ratings: int
    epsilon: float
    permutations: int
    permutation_seed: int
    version: str = __version__


@dataclass(frozen=True)
class RatingsReport:
    about: AboutRatings
    agreement: Agreement

    def as_json(self) -> dict[str, Any]:
        return {"about": as_json(self.about)} | as_json(self.agreement)


def ratings_report(
    source: object,
    *,
    epsilon: float = EPSILON,
    encoding: str | None = None,
    seed: int = SEED,
    **options: Any,
) -> RatingsReport:
    """Agreement among the raters in a file, in several files, or in a pandas frame.

    `options` are the fields of `ReadingOptions`, which are named as the command's flags are.
    """
    with decoding_as(encoding):
        file = read_ratings(source, ReadingOptions.of(**options))
    return report_on(file, epsilon=epsilon, seed=seed)


def report_on(file: RatingsFile, *, epsilon: float = EPSILON, seed: int = SEED) -> RatingsReport:
    names = sorted({item for item, _ in file.ratings})
    clusters = Grouping.of([file.clusters.of_item[name] for name in names])
    items = _rated_items(file, names, clusters)
    resampler = Resampler(affordable_replicates(len(clusters.names)), seed)
    about = AboutRatings(
        file=file.name,
        reading=str(file.reading),
        reading_flags=file.reading.flags,
        simulated=file.simulated,
        reviewers=len(items.reviewers),
        clustering=file.clusters.description,
        majority_of="the reviewers assigned" if file.assigned else "its two or more ratings",
        blank_ratings=file.blanks,
        epsilon=epsilon,
        permutations=resampler.replicates,
        permutation_seed=seed,
    )
    return RatingsReport(about=about, agreement=measure(items, resampler, epsilon))


def _rated_items(file: RatingsFile, names: list[str], clusters: Grouping) -> RatedItems:
    place = {name: index for index, name in enumerate(names)}
    judges = {model: np.full(len(names), MISSING) for model in file.models}
    human = []
    for (item, rater), label in sorted(file.ratings.items()):
        if rater in judges:
            judges[rater][place[item]] = label
        else:
            human.append((place[item], rater, label))
    of_item, of_rater, given = zip(*human, strict=True)
    reviewers = Grouping.of(of_rater, _natural_order)
    ratings = Ratings(
        item=np.array(of_item),
        reviewer=reviewers.of_item,
        label=np.array(given),
        items=len(names),
        reviewers=len(reviewers.names),
        categories=len(file.scale.labels),
    )
    assigned = np.array([file.assigned[name] for name in names]) if file.assigned else None
    if assigned is not None and (over := ratings.counts.sum(axis=1) > assigned).any():
        raise InputError(
            f"{file.name}: item {names[over.argmax()]} has more ratings than reviewers_assigned. "
            "Name the raters that are models (--models), or correct that column."
        )
    return RatedItems(
        scale=file.scale,
        reviewers=reviewers.names,
        ratings=ratings,
        reference=majority(ratings.counts, assigned),
        judges=judges,
        cluster=clusters.of_item,
        assigned=assigned,
        groups={
            group: Grouping.of([values[name] for name in names], _benchmark_order)
            for group, values in file.breakdowns.items()
        },
        weight=np.array([file.weights[name] for name in names]) if file.weights else None,
        prompt=prompts_of(names),
        reviewer_groups=file.rater_groups,
        anonymous=file.anonymous,
    )


def _natural_order(name: str) -> tuple[str, str]:
    """`R2` comes before `R10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def _benchmark_order(name: str) -> tuple[int, tuple[str, str]]:
    known = DIMENSION_BY_CODE.get(name) or ORIENTATION_BY_KEY.get(name)
    return known.index if known else len(ORIENTATION_BY_KEY), _natural_order(name)
