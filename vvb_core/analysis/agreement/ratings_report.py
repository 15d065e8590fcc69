"""The agreement report for a file of ratings, which needs no workspace."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vvb_core.analysis.agreement.items import Grouping, RatedItems
from vvb_core.analysis.agreement.measure import measure
from vvb_core.analysis.agreement.results import Agreement, as_json
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, ORIENTATION_BY_KEY
from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import name_key
from vvb_core.formats.ratings import RatingsFile, read_ratings
from vvb_core.formats.ratings_layout import Columns
from vvb_core.formats.text import Notify
from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.stats.agreement.ratings import MISSING, Ratings, majority
from vvb_core.stats.clusters import SEED, Resampler, affordable_replicates
from vvb_core.version import __version__
from vvb_core.wording import counted

_USUAL_SEPARATOR = "/"


@dataclass(frozen=True)
class AboutRatings:
    file: str
    simulated: bool
    reviewers: int
    clustering: str
    majority_of: str
    blank_ratings: int
    epsilon: float
    bootstrap_replicates: int
    bootstrap_seed: int
    version: str = __version__


@dataclass(frozen=True)
class RatingsReport:
    about: AboutRatings
    agreement: Agreement

    def as_json(self) -> dict[str, Any]:
        return {"about": as_json(self.about)} | as_json(self.agreement)


def ratings_report(
    path: str | os.PathLike[str],
    *,
    models: Sequence[str] = (),
    cluster_separator: str | None = None,
    epsilon: float = EPSILON,
    columns: Columns | None = None,
    labels: Sequence[str] = (),
    seed: int = SEED,
    notify: Notify = lambda notice: None,
) -> RatingsReport:
    """Agreement among the raters in a file, and of those named in `models` with the rest.

    An item's cluster is the part of its name before `cluster_separator`; with "" each item stands
    alone. By default it is the `cluster` column, else the part before "/" if all items have one.
    """
    file = read_ratings(Path(path), notify, columns=columns, labels=labels)
    if columns and columns.cluster and cluster_separator is not None:
        raise InputError("Give either a cluster column or a cluster separator, not both.")
    names = sorted({item for item, _ in file.ratings})
    clusters, clustering = _clusters(file, names, cluster_separator, notify)
    items = _rated_items(file, names, _models(file, models), clusters)
    resampler = Resampler(affordable_replicates(len(clusters.names)), seed)
    about = AboutRatings(
        file=file.name,
        simulated=file.simulated,
        reviewers=len(items.reviewers),
        clustering=clustering,
        majority_of="the reviewers assigned" if file.assigned else "its two or more ratings",
        blank_ratings=file.blanks,
        epsilon=epsilon,
        bootstrap_replicates=resampler.replicates,
        bootstrap_seed=seed,
    )
    return RatingsReport(about, measure(items, resampler, epsilon))


def _models(file: RatingsFile, asked: Sequence[str]) -> list[str]:
    """Those asked for, in that order, then any more that the file marks as machines."""
    raters = {name_key(rater): rater for rater in file.raters}
    if unknown := [name for name in asked if name_key(name) not in raters]:
        raise InputError(
            f"{file.name} has no ratings by {some_of(unknown)}. "
            f"Choose the models among its raters: {some_of(file.raters, 20)}."
        )
    models = list(dict.fromkeys([*(raters[name_key(name)] for name in asked), *file.models]))
    if len(models) == len(raters):
        raise InputError(f"Every rater in {file.name} is a model. At least one must be a person.")
    return models


def _clusters(
    file: RatingsFile, items: list[str], separator: str | None, notify: Notify
) -> tuple[Grouping, str]:
    if separator is None and file.clusters:
        return Grouping.of([file.clusters[item] for item in items]), "the cluster column"
    if separator is None and all(_USUAL_SEPARATOR in item for item in items):
        # Items that are paths in one folder would otherwise all be one cluster.
        several = len({item.partition(_USUAL_SEPARATOR)[0] for item in items}) > 1
        separator = _USUAL_SEPARATOR if several else None
    if not separator:
        return Grouping.of(items), "none: each item is taken as independent"
    if whole := sum(separator not in item for item in items):
        notify(f"{file.name}: {counted(whole, 'item')} without {separator!r}, taken whole.")
    clusters = Grouping.of([item.partition(separator)[0] for item in items])
    return clusters, f"the part of the item's name before '{separator}'"


def _rated_items(
    file: RatingsFile, names: list[str], models: list[str], clusters: Grouping
) -> RatedItems:
    place = {name: index for index, name in enumerate(names)}
    judges = {model: np.full(len(names), MISSING) for model in models}
    human = []
    for (item, rater), label in sorted(file.ratings.items()):
        if rater in judges:
            judges[rater][place[item]] = label
        else:
            human.append((place[item], rater, label))
    of_item, of_rater, given = zip(*human, strict=True)
    reviewers = Grouping.of(of_rater, _natural_order)
    sizes = len(names), len(reviewers.names), len(file.scale.labels)
    ratings = Ratings(np.array(of_item), reviewers.of_item, np.array(given), *sizes)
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
            for group, values in file.groups.items()
        },
    )


def _natural_order(name: str) -> tuple[str, str]:
    """`R2` comes before `R10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def _benchmark_order(name: str) -> tuple[int, tuple[str, str]]:
    known = DIMENSION_BY_CODE.get(name) or ORIENTATION_BY_KEY.get(name)
    return known.index if known else len(ORIENTATION_BY_KEY), _natural_order(name)
