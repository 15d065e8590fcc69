"""Reading what both methods made of a few samples."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.evidence import Assessment, Candidate, Reply, Verdict
from vvb_core.benchmark.methods import Method
from vvb_core.store.evaluations import Evaluation
from vvb_core.store.results import Connection


def read_assessments(
    connection: Connection, evaluation: Evaluation, sample_ids: Collection[str]
) -> dict[str, dict[Method, Assessment]]:
    """For each sample, the methods that the evaluation ran on it."""
    found: dict[str, dict[Method, Assessment]] = {sample_id: {} for sample_id in sample_ids}
    if not found:
        return found
    wanted = {"evaluation": evaluation.name, "ids": list(found)}

    def grouped(columns: str, table: str, tail: str = "") -> dict[Any, list[Any]]:
        rows = connection.execute(
            f"SELECT sample_id, method, {columns} FROM {table} "
            f"WHERE evaluation = $evaluation AND sample_id IN (SELECT unnest($ids)) {tail}",
            wanted,
        ).fetchall()
        groups = defaultdict(list)
        for sample_id, method, *values in rows:
            groups[sample_id, method].append(values)
        return groups

    masks = grouped("yes_1, yes_2, yes_3", "vote_masks")
    replies = grouped("verifier, scene, explanations, last_error", "replies")
    verdicts = grouped(
        "candidate_id, verifier, claim, seen, grounding, reasoning, warrant", "verdicts"
    )
    candidates = grouped(
        "candidate_id, orientation, observation, interpretation, added, "
        "list(author ORDER BY author)",
        "candidates",
        "GROUP BY ALL ORDER BY added, candidate_id",
    )
    for place, (yes,) in masks.items():
        sample_id, method = place
        found[sample_id][method] = Assessment(
            _replies(evaluation.verifiers, yes, replies[place]),
            _candidates(evaluation.verifiers, candidates[place], verdicts[place]),
        )
    return found


def _replies(
    verifiers: tuple[str, ...], masks: list[int | None], rows: list[Any]
) -> tuple[Reply, ...]:
    words = {verifier: rest for verifier, *rest in rows}
    replies = []
    for verifier, yes in zip(verifiers, masks, strict=False):
        scene, explanations, last_error = words.get(verifier, (None, None, None))
        keyed = {end.key: text for end, text in zip(ORIENTATIONS, explanations or (), strict=False)}
        error = last_error if yes is None else None
        replies.append(
            Reply(verifier=verifier, yes=yes, scene=scene, explanations=keyed, error=error)
        )
    return tuple(replies)


def _candidates(
    verifiers: tuple[str, ...], rows: list[Any], verdict_rows: list[Any]
) -> tuple[Candidate, ...]:
    verdicts = defaultdict(list)
    in_order = sorted(verdict_rows, key=lambda row: verifiers.index(row[1]))
    for key, verifier, claim, seen, grounding, reasoning, warrant in in_order:
        verdicts[key].append(
            Verdict(
                verifier=verifier,
                claim=claim,
                seen=seen,
                grounding=grounding,
                reasoning=reasoning,
                warrant=warrant,
            )
        )
    return tuple(
        Candidate(
            id=key,
            orientation=end,
            observation=observation,
            interpretation=interpretation,
            authors=tuple(authors),
            added=added,
            verdicts=tuple(verdicts[key]),
        )
        for key, end, observation, interpretation, added, authors in rows
    )
