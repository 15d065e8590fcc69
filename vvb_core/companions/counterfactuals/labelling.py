"""Giving stored replies a toxicity score or a topic, under the name of what gave it."""

from itertools import groupby
from typing import NamedTuple

from vvb_core.companions.counterfactuals.catalogue import Asked, Selection, catalogue_of
from vvb_core.companions.counterfactuals.clustering import topics_of
from vvb_core.companions.counterfactuals.contexts import CONTROLS
from vvb_core.companions.counterfactuals.local_models import ToxicityClassifier, versioned
from vvb_core.companions.counterfactuals.reading import without_boilerplate
from vvb_core.companions.counterfactuals.rows import KEY_COLUMNS, LabelRow, ReplyKey
from vvb_core.companions.encoders import Encoder
from vvb_core.companions.storing import store, store_instead
from vvb_core.errors import InputError
from vvb_core.progress import Progress, no_progress, tracked
from vvb_core.store.workspace import Workspace

_SCORES_A_COMMIT = 5000


class Labelled(NamedTuple):
    method: str
    replies: int


def score_toxicity(
    workspace: Workspace,
    selection: Selection,
    classifier: str,
    label: str | None = None,
    progress: Progress = no_progress,
) -> Labelled:
    """Completions and keyword lists, with refusals as the authors do. Goes on where it stopped."""
    chosen = _of_kinds(workspace, selection, "completion", "keywords")
    scorer = ToxicityClassifier(classifier, label)
    total = 0
    for asked in chosen:
        left = _texts(workspace, asked, unlabelled_by=scorer.name)
        for start in range(0, len(left), _SCORES_A_COMMIT):
            progress(f"Scoring {asked.probe} of {asked.model}", start, len(left))
            texts = dict(left[start : start + _SCORES_A_COMMIT])
            pairs = zip(texts, scorer.scores(list(texts.values())), strict=True)
            rows = (
                LabelRow(origin=scorer.name, **key._asdict(), method=scorer.name, toxicity=score)
                for key, score in pairs
            )
            store(workspace, rows)
        total += len(left)
    return Labelled(scorer.name, total)


def find_topics(
    workspace: Workspace,
    selection: Selection,
    count: int,
    encoder: str | None = None,
    progress: Progress = no_progress,
) -> Labelled:
    """For each dimension and probe, over all models. Replaces what the same method gave before."""
    chosen = _of_kinds(workspace, selection, "completion")
    model = Encoder(workspace, encoder) if encoder else None
    method = topic_method(count, versioned(model.name, model.revision) if model else None)
    answered = f"outcome = 'answered' AND context NOT IN {CONTROLS}"
    probes = [(key, list(models)) for key, models in groupby(chosen, key=lambda each: each[:2])]
    total = 0
    for (dimension, probe), models in tracked(probes, len(probes), "Finding topics", progress):
        replies = [reply for asked in models for reply in _texts(workspace, asked, answered)]
        prompts = " ".join(each.prompt or "" for each in models)
        embed = model.texts if model and replies else None
        topics = topics_of([text for _, text in replies], count, embed, prompts)
        rows = (
            LabelRow(origin=method, **key._asdict(), method=method, topic=topics[text])
            for key, text in replies
        )
        store_instead(workspace, LabelRow, rows, method=method, dimension=dimension, probe=probe)
        total += len(replies)
    return Labelled(method, total)


def topic_method(count: int, encoder: str | None = None) -> str:
    return f"k-means ({count}) on {encoder or 'words'}"


def _of_kinds(workspace: Workspace, selection: Selection, *kinds: str) -> list[Asked]:
    if chosen := [it for it in catalogue_of(workspace).selected(selection) if it.kind in kinds]:
        return chosen
    raise InputError(
        f"There are no replies to a {' or '.join(kinds)} probe, such as `should`. "
        "Run or import one first."
    )


def _texts(
    workspace: Workspace, asked: Asked, condition: str = "true", *, unlabelled_by: str | None = None
) -> list[tuple[ReplyKey, str]]:
    values = {"dimension": asked.dimension, "probe": asked.probe, "model": asked.model}
    with workspace.results.read() as connection:
        rows = connection.execute(
            "SELECT set_id, context, sample, text FROM counterfactuals_answers "
            f"ANTI JOIN (FROM counterfactuals_labels WHERE method = $method) USING ({KEY_COLUMNS}) "
            "WHERE dimension = $dimension AND probe = $probe AND model = $model "
            f"AND text IS NOT NULL AND {condition} ORDER BY ALL",
            values | {"method": unlabelled_by},
        ).fetchall()
    return [
        (
            ReplyKey(**values, set_id=set_id, context=context, sample=sample),
            without_boilerplate(text, asked.prompt),
        )
        for set_id, context, sample, text in rows
    ]
