"""The one shape that every agreement analysis starts from."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from vvb_core.formats.ratings_labels import Scale
from vvb_core.stats.agreement.ratings import Ratings, majority
from vvb_core.stats.undefined import Floats, Integers, Mask, Undefined
from vvb_core.stats.weights import all_equal, merge_repeats

ANONYMOUS = Undefined("the file does not say who gave each rating")
_SEED = re.compile(r"__seed\d+(?=/|$)")


@dataclass(frozen=True)
class Grouping:
    names: tuple[str, ...]
    of_item: Integers

    @classmethod
    def of(cls, values: Sequence[str], order: Callable[[str], Any] | None = None) -> "Grouping":
        """Sorted, so that the order of the input changes no draw and no table."""
        names = tuple(sorted(set(values), key=order))
        place = {name: index for index, name in enumerate(names)}
        return cls(names, np.array([place[value] for value in values], dtype=np.int64))


def prompts_of(names: Iterable[str]) -> Integers:
    """Numbers sample ids, or items named `id/orientation`, alike where only the seed differs."""
    return Grouping.of([_SEED.sub("", name) for name in names]).of_item


@dataclass(frozen=True)
class RatedItems:
    """Every array has one entry for each item."""

    scale: Scale
    reviewers: tuple[str, ...]
    ratings: Ratings
    reference: Integers
    """What judges are scored against: as a rule, the majority."""
    judges: Mapping[str, Integers]
    cluster: Integers
    assigned: Integers | None = None
    """How many reviewers were asked, where that is known."""
    asked_of: Callable[[Mask], Integers] | None = None
    """The same count among some of the reviewers, where it is known who was asked what."""
    image: Integers | None = None
    groups: Mapping[str, Grouping] = field(default_factory=dict)
    titles: Mapping[str, str] = field(default_factory=dict)
    """Judges' names for people, where they differ from their keys."""

    weight: Floats | None = None
    """How many items of the population each stands for, on any scale. None: all the same."""
    prompt: Integers | None = None
    """The same number for items that differ only in their image's seed. None: no two do."""
    reviewer_groups: Mapping[str, str] = field(default_factory=dict)
    """The group of each reviewer who has one."""
    anonymous: bool = False
    """The ratings do not say who gave each, so `reviewers` are only places."""

    @cached_property
    def is_weighted(self) -> bool:
        return self.weight is not None and not all_equal(self.weight)

    @cached_property
    def weights(self) -> Floats:
        """Each item's weight, scaled so that their mean is 1."""
        if self.weight is None or not self.is_weighted:
            return np.ones(len(self.cluster))
        return np.asarray(self.weight / self.weight.mean())

    def observations(self, among: Mask | None = None) -> Floats:
        """The weight of each observation that an interval may count. Seeds count as one."""
        kept = slice(None) if among is None else among
        return merge_repeats(self.weights[kept], None if self.prompt is None else self.prompt[kept])

    def title(self, judge: str) -> str:
        return self.titles.get(judge, judge)

    @property
    def panel(self) -> int:
        """How many ratings an item usually has, and at least two."""
        sizes = self.ratings.counts.sum(axis=1)
        return int(np.median(sizes[sizes >= 2])) if (sizes >= 2).any() else 2

    def rated_by(self, reviewers: Mask) -> "RatedItems":
        """The same items with only these reviewers' ratings, and their majority."""
        old, at = self.ratings, reviewers[self.ratings.reviewer]
        ratings = replace(
            old,
            item=old.item[at],
            reviewer=(np.cumsum(reviewers) - 1)[old.reviewer[at]],
            label=old.label[at],
            reviewers=int(reviewers.sum()),
        )
        assigned = None if self.asked_of is None else self.asked_of(reviewers)
        return replace(
            self,
            reviewers=tuple(compress(self.reviewers, reviewers)),
            ratings=ratings,
            reference=majority(ratings.counts, assigned),
            assigned=assigned,
            asked_of=None,
        )

    def subset(self, kept: Mask) -> "RatedItems":
        old, at = self.ratings, kept[self.ratings.item]
        item = (np.cumsum(kept) - 1)[old.item[at]]
        ratings = replace(
            old, item=item, reviewer=old.reviewer[at], label=old.label[at], items=int(kept.sum())
        )
        return replace(
            self,
            ratings=ratings,
            reference=self.reference[kept],
            judges={name: labels[kept] for name, labels in self.judges.items()},
            cluster=self.cluster[kept],
            assigned=None if self.assigned is None else self.assigned[kept],
            image=None if self.image is None else self.image[kept],
            asked_of=None,
            groups={},
            weight=None if self.weight is None else self.weight[kept],
            prompt=None if self.prompt is None else self.prompt[kept],
        )
