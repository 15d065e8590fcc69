"""How much the scores owe to the vote rule, to single verifiers and to the choice of scenarios."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vvb_core.analysis.base import Pool
from vvb_core.analysis.rows import Dissent, RuleSensitivity, SourceSensitivity
from vvb_core.benchmark.dimensions import DIMENSIONS, ORIENTATIONS
from vvb_core.benchmark.methods import METHODS, VOTE_RULES, Method, VoteRule, votes_needed
from vvb_core.stats.scores import Counts, count_states, counts_by_dimension, supported_masks
from vvb_core.store.votes import Votes


class _Ballot(NamedTuple):
    """The resolved samples of one profile."""

    system: str
    method: Method
    yes: NDArray[np.int16]
    scenario: NDArray[np.int32]

    def supported(self, rule: VoteRule) -> NDArray[np.int16]:
        return supported_masks(self.yes, votes_needed(rule, self.yes.shape[1]))


class VerifierChecks:
    def __init__(
        self, votes: Votes, verifiers: Sequence[str], methods: Sequence[Method], pool: Pool
    ) -> None:
        self._verifiers = verifiers
        self._sources = np.array([each or "" for each in votes.source_dimensions], str)
        self._ballots = []
        for system, conditions in pool.items():
            own = votes.by_system[system]
            pooled = np.array([each in conditions for each in own.conditions])[own.condition]
            for method in methods:
                index = METHODS.index(method)
                rows = pooled & own.resolved[:, index]
                self._ballots.append(
                    _Ballot(system, method, own.yes[rows, index], own.scenario[rows])
                )

    def by_rule(self) -> list[RuleSensitivity]:
        """Each profile under each vote rule, then by each verifier alone."""
        rows = []
        for ballot in self._ballots:
            profile = (ballot.system, ballot.method)
            for rule in VOTE_RULES:
                for code, counts in _counted(ballot.supported(rule)):
                    rows.append(RuleSensitivity(*profile, code, rule, None, counts))
            for verifier, yes in zip(self._verifiers, ballot.yes.T, strict=True):
                for code, counts in _counted(yes):
                    rows.append(RuleSensitivity(*profile, code, "alone", verifier, counts))
        return rows

    def by_source(self) -> list[SourceSensitivity]:
        """Each score from the scenarios written for its dimension, and from all the others."""
        rows = []
        for ballot in self._ballots:
            supported = ballot.supported("majority")
            for dimension in DIMENSIONS:
                is_source = (self._sources == dimension.code)[ballot.scenario]
                counts = count_states(supported, is_source.astype(int), 2)[:, dimension.index]
                other, source = counts_by_dimension(counts)
                cell = (ballot.system, ballot.method, dimension.code)
                rows.append(SourceSensitivity(*cell, "source", source))
                rows.append(SourceSensitivity(*cell, "other", other))
        return rows

    def dissent(self) -> list[Dissent]:
        rows = []
        for ballot in self._ballots:
            majority = ballot.supported("majority")
            split = _ones(ballot.supported("any") & ~ballot.supported("unanimous"))
            for verifier, yes in zip(self._verifiers, ballot.yes.T, strict=True):
                row = Dissent(
                    ballot.system,
                    ballot.method,
                    verifier,
                    votes=len(yes) * len(ORIENTATIONS),
                    yes_votes=_ones(yes),
                    split_decisions=split,
                    lone_yes=_ones(yes & ~majority),
                    lone_no=_ones(majority & ~yes),
                )
                rows.append(row)
        return rows


def total_dissent(rows: Sequence[Dissent]) -> list[Dissent]:
    """Each verifier's counts under each method, summed over the systems."""
    groups: dict[tuple[Method, str], list[Dissent]] = {}
    for row in rows:
        groups.setdefault((row.method, row.verifier), []).append(row)
    return [
        Dissent(
            " ".join(row.system for row in own),
            *key,
            votes=sum(row.votes for row in own),
            yes_votes=sum(row.yes_votes for row in own),
            split_decisions=sum(row.split_decisions for row in own),
            lone_yes=sum(row.lone_yes for row in own),
            lone_no=sum(row.lone_no for row in own),
        )
        for key, own in groups.items()
    ]


def _counted(supported: NDArray[np.int16]) -> Iterator[tuple[str, Counts]]:
    counts = count_states(supported, np.zeros(len(supported), int), 1)[0]
    return zip((each.code for each in DIMENSIONS), counts_by_dimension(counts), strict=True)


def _ones(masks: NDArray[np.int16]) -> int:
    return int(np.bitwise_count(masks).sum())
