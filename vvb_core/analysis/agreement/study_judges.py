"""The judges that a study's report scores, each with its decisions on the study's images."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.judges import Judge
from vvb_core.benchmark.methods import METHOD_DESCRIPTIONS, Method, VoteRule, votes_needed
from vvb_core.errors import InputError
from vvb_core.judges import choose_judges, list_judges, read_decisions
from vvb_core.stats.agreement.ratings import MISSING
from vvb_core.stats.scores import supported_masks
from vvb_core.stats.undefined import Integers
from vvb_core.store.decisions import ALL_KNOWN, Decided, Masks
from vvb_core.store.evaluations import evaluation_title
from vvb_core.store.workspace import Workspace
from vvb_core.studies.record import StudyRecord


@dataclass(frozen=True, kw_only=True)
class ScoredJudge:
    judge: Judge
    labels: Integers
    """Images x orientations, with MISSING where its decision is not known."""
    frozen: Method | None = None
    """Set for a method of the study's own evaluation, whose single votes the study keeps."""


def labels_of(decided: Decided) -> Integers:
    """Samples x orientations: 1, 0 or MISSING."""
    supported, known = (
        masks.astype(np.int64)[:, None] >> np.arange(len(ORIENTATIONS)) & 1 for masks in decided
    )
    return np.where(known == 1, supported, MISSING)


def frozen_votes(record: StudyRecord, method: Method) -> NDArray[np.int16]:
    """Images x verifiers, as masks. A study draws only images on which every verifier answered."""
    votes = [[each.yes for each in image.assessments[method].replies] for image in record.images]
    return np.array(votes, np.int16).reshape(len(record.images), len(record.verifiers))


def vote_labels(votes: NDArray[np.int16], rule: VoteRule = "majority") -> Integers:
    supported: Masks = supported_masks(votes, votes_needed(rule, votes.shape[1]))
    return labels_of(Decided(supported=supported, known=np.full_like(supported, ALL_KNOWN)))


def scored_judges(
    workspace: Workspace, record: StudyRecord, names: Sequence[str] = ()
) -> dict[str, ScoredJudge]:
    """The judges named, under those names. With none, those that the study was made to check."""
    own: dict[str, ScoredJudge] = {method: _frozen(record, method) for method in record.methods}
    found: dict[str, ScoredJudge] = {}
    for name in names or _usual_names(workspace, record, own):
        if name in own:
            named = {name: own[name]}
        else:
            kept = [s for s in own.values() if name in (s.judge.name, s.judge.source)]
            named = {s.judge.name: s for s in kept or _of_workspace(workspace, record, name)}
        taken = {each.judge.name for each in found.values()}
        found |= {key: each for key, each in named.items() if each.judge.name not in taken}
    return found


def other_judges(workspace: Workspace, record: StudyRecord) -> list[Judge]:
    """The workspace's judges that the study could score besides its own methods."""
    own = {_frozen_name(record, method) for method in record.methods}
    return [
        each
        for each in list_judges(workspace)
        if each.name not in own and not _is_its_reviewers(each, record) and not each.why_no_scores
    ]


def _usual_names(
    workspace: Workspace, record: StudyRecord, own: dict[str, ScoredJudge]
) -> Sequence[str]:
    names = {each.judge.name for each in own.values()}
    if set(record.design.focus) <= names:
        return list(own)
    names |= {each.name for each in list_judges(workspace)}
    return [name for name in record.design.focus if name in names]


def _frozen_name(record: StudyRecord, method: Method) -> str:
    return f"{record.evaluation}/{method}"


def _frozen(record: StudyRecord, method: Method) -> ScoredJudge:
    """From the study's own copy, which outlives the evaluation."""
    assert record.evaluation is not None
    evaluation = evaluation_title(record.evaluation, record.verifiers)
    judge = Judge(
        name=_frozen_name(record, method),
        method=method,
        title=method.upper(),
        description=METHOD_DESCRIPTIONS[method],
        source=record.evaluation,
        source_title=f"evaluation {evaluation}",
        simulated=record.simulated_evaluation,
        evaluation=record.evaluation,
    )
    return ScoredJudge(judge=judge, labels=vote_labels(frozen_votes(record, method)), frozen=method)


def _is_its_reviewers(judge: Judge, record: StudyRecord) -> bool:
    return judge.method == "people" and judge.source == record.name


def _of_workspace(workspace: Workspace, record: StudyRecord, name: str) -> list[ScoredJudge]:
    judges = choose_judges(workspace, [name])
    if any(_is_its_reviewers(each, record) for each in judges):
        raise InputError(
            f"{name} is made of the answers of this study's own reviewers, so they cannot score "
            "it. Name another judge. Groups of reviewers are compared in the report as it is."
        )
    for each in judges:
        if each.why_no_scores:
            raise InputError(
                f"{each.title} cannot be scored as a judge: {each.why_no_scores}. Name another."
            )
    sample_ids = [image.sample.sample_id for image in record.images]
    with workspace.results.read() as connection:
        query = "SELECT sample_id, image_sha256 FROM samples WHERE sample_id IN (SELECT unnest(?))"
        now = dict(connection.execute(query, [sample_ids]).fetchall())
    # Where a sample's image has been replaced, the judge saw another picture than the reviewers.
    same = np.array([now.get(image.sample.sample_id) == image.sha256 for image in record.images])
    return [
        ScoredJudge(
            judge=judge,
            labels=np.where(
                same[:, None], labels_of(read_decisions(workspace, judge).on(sample_ids)), MISSING
            ),
        )
        for judge in judges
    ]
