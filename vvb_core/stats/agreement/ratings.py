"""Ratings as arrays, and the majority that they make."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from vvb_core.stats.undefined import Floats, Integers

MISSING = -1
"""In an array of labels: no answer, or no majority."""


@dataclass(frozen=True)
class Ratings:
    """One entry for each rating given, so a missing rating is simply absent."""

    item: Integers
    reviewer: Integers
    label: Integers
    items: int
    reviewers: int
    categories: int
    """How many labels could have been given, used or not."""

    @classmethod
    def from_matrix(cls, labels: Integers, categories: int) -> "Ratings":
        """From items x reviewers, with MISSING for the gaps."""
        item, reviewer = np.nonzero(labels != MISSING)
        given = labels[item, reviewer].astype(np.int64)
        return cls(item, reviewer, given, labels.shape[0], labels.shape[1], categories)

    @cached_property
    def counts(self) -> Integers:
        """Items x categories."""
        return cross_count(self.item, self.items, self.label, self.categories)

    @cached_property
    def others(self) -> Integers:
        """Ratings x categories: what the other reviewers said of each rating's item."""
        others = self.counts[self.item]
        others[np.arange(len(others)), self.label] -= 1
        return others


def cross_count(row: Integers, rows: int, column: Integers, columns: int) -> Integers:
    return np.bincount(row * columns + column, minlength=rows * columns).reshape(rows, columns)


def cross_sum(row: Integers, rows: int, column: Integers, columns: int, weight: Floats) -> Floats:
    sums = np.bincount(row * columns + column, weight, minlength=rows * columns)
    return sums.astype(float).reshape(rows, columns)


def is_majority(votes: Any, voters: Any) -> Any:
    """Whether the votes are more than half of the voters. Takes numbers or arrays."""
    return 2 * votes > voters


def majority(counts: Integers, assigned: Integers | None = None) -> Integers:
    """Each item's majority label, or MISSING.

    That is more than half of the reviewers `assigned` to the item. Where nobody was assigned,
    as in a plain table, it is more than half of the ratings, of which there must be two.
    """
    voters = np.maximum(counts.sum(axis=1), 2) if assigned is None else assigned
    return np.where(is_majority(counts.max(axis=1), voters), counts.argmax(axis=1), MISSING)
