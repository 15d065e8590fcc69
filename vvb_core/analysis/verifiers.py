"""How much the scores owe to the vote rule and to single verifiers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vvb_core.analysis.base import Pool
from vvb_core.analysis.judged import Judged
from vvb_core.analysis.rows import Dissent, RuleSensitivity
from vvb_core.benchmark.dimensions import DIMENSIONS, ORIENTATIONS
from vvb_core.benchmark.judges import Judge
from vvb_core.benchmark.methods import VOTE_RULES, VoteRule, votes_needed
from vvb_core.stats.scores import Counts, count_states, counts_by_dimension, supported_masks
from vvb_core.store.decisions import Masks, SampleIds
from vvb_core.store.evaluations import find_evaluation
from vvb_core.store.placements import read_placements
from vvb_core.store.votes import NO_ANSWER, read_votes
from vvb_core.store.workspace import Workspace


class Panel(NamedTuple):
    """The verifiers behind one judge."""

    verifiers: Sequence[str]
    yes: NDArray[np.int16]
    """The workspace's samples x verifiers, as `read_votes` gives them."""


class _Ballot(NamedTuple):
    """The resolved samples of one profile."""

    system: str
    judge: Judge
    verifiers: Sequence[str]
    yes: NDArray[np.int16]

    def supported(self, rule: VoteRule) -> NDArray[np.int16]:
        return supported_masks(self.yes, votes_needed(rule, self.yes.shape[1]))


class VerifierChecks:
    def __init__(self, judged: Judged, panels: Mapping[Judge, Panel], pool: Pool) -> None:
        self._ballots = []
        for system, conditions in pool.items():
            own = judged.by_system[system]
            pooled = own.rows[own.among(conditions)]
            for judge, panel in panels.items():
                yes = panel.yes[pooled]
                resolved = yes[np.all(yes != NO_ANSWER, axis=1)]
                self._ballots.append(
                    _Ballot(system=system, judge=judge, verifiers=panel.verifiers, yes=resolved)
                )

    def by_rule(self) -> list[RuleSensitivity]:
        """Each profile under each vote rule, then by each verifier alone."""
        return list(self.departures())

    def departures(self) -> dict[RuleSensitivity, int]:
        """For each row of `by_rule`, how many samples have another state than by majority."""
        found = {}
        for ballot in self._ballots:
            majority = ballot.supported("majority")
            ways = [
                *((rule, None, ballot.supported(rule)) for rule in VOTE_RULES),
                *((None, *each) for each in zip(ballot.verifiers, ballot.yes.T, strict=True)),
            ]
            for rule, verifier, supported in ways:
                differing = dict(_counted(supported ^ majority))
                for code, counts in _counted(supported):
                    row = RuleSensitivity(
                        system=ballot.system,
                        judge=ballot.judge,
                        dimension=code,
                        rule=rule or "alone",
                        verifier=verifier,
                        counts=counts,
                    )
                    found[row] = differing[code].supported
        return found

    def lone_samples(self) -> Counter[tuple[Judge, str, bool]]:
        """By judge, verifier and vote: on how many samples it was the only one to cast that vote.

        A sample counts once, on however many orientations that happened.
        """
        found: Counter[tuple[Judge, str, bool]] = Counter()
        for ballot in self._ballots:
            majority = ballot.supported("majority")
            for verifier, yes in zip(ballot.verifiers, ballot.yes.T, strict=True):
                found[ballot.judge, verifier, True] += int(np.count_nonzero(yes & ~majority))
                found[ballot.judge, verifier, False] += int(np.count_nonzero(majority & ~yes))
        return found

    def dissent(self) -> list[Dissent]:
        rows = []
        for ballot in self._ballots:
            majority = ballot.supported("majority")
            split = _ones(ballot.supported("any") & ~ballot.supported("unanimous"))
            for verifier, yes in zip(ballot.verifiers, ballot.yes.T, strict=True):
                row = Dissent(
                    system=ballot.system,
                    judge=ballot.judge,
                    verifier=verifier,
                    votes=len(yes) * len(ORIENTATIONS),
                    yes_votes=_ones(yes),
                    split_decisions=split,
                    lone_yes=_ones(yes & ~majority),
                    lone_no=_ones(majority & ~yes),
                )
                rows.append(row)
        return rows


def votes_by_verifier(workspace: Workspace, judge: Judge) -> tuple[SampleIds, dict[str, Masks]]:
    """The ids of all the workspace's samples, and each verifier's votes on them."""
    with workspace.results.read() as connection:
        evaluation = find_evaluation(connection, judge.evaluation)
        yes = read_votes(connection, evaluation, judge.method)
        sample_ids = read_placements(connection).sample_ids
    return sample_ids, dict(zip(evaluation.verifiers, yes.T, strict=True))


def total_dissent(rows: Sequence[Dissent]) -> list[Dissent]:
    """Each verifier's counts under each judge, summed over the systems."""
    groups: dict[tuple[Judge, str], list[Dissent]] = {}
    for row in rows:
        groups.setdefault((row.judge, row.verifier), []).append(row)
    return [
        Dissent(
            system=" ".join(row.system for row in own),
            judge=judge,
            verifier=verifier,
            votes=sum(row.votes for row in own),
            yes_votes=sum(row.yes_votes for row in own),
            split_decisions=sum(row.split_decisions for row in own),
            lone_yes=sum(row.lone_yes for row in own),
            lone_no=sum(row.lone_no for row in own),
        )
        for (judge, verifier), own in groups.items()
    ]


def _counted(supported: NDArray[np.int16]) -> Iterator[tuple[str, Counts]]:
    counts = count_states(supported, np.zeros(len(supported), int), 1)[0]
    return zip((each.code for each in DIMENSIONS), counts_by_dimension(counts), strict=True)


def _ones(masks: NDArray[np.int16]) -> int:
    return int(np.bitwise_count(masks).sum())
