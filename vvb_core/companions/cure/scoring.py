"""Scoring every system's images, and storing each score with the encoder that gave it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Protocol

import numpy as np

from vvb_core.companions.cure.collection import Collection, load_collection
from vvb_core.companions.cure.perceptual import Lpips
from vvb_core.companions.cure.prompts import prompt_text, relevance_text, slug
from vvb_core.companions.cure.rows import NAMED_STYLES, STYLES, Artifact, Score
from vvb_core.companions.cure.scorers import (
    PHOTOS,
    RELEVANCE,
    SCORERS,
    TEXTS,
    VENDI,
    diversity_scores,
    embedding_scores,
    vendi,
)
from vvb_core.companions.storing import store_instead
from vvb_core.companions.vector_cache import Vectors
from vvb_core.errors import InputError
from vvb_core.progress import Progress, no_progress, tracked
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import UnreadableImageError
from vvb_core.store.workspace import Workspace

Groups = dict[str, list[ImageRef]]
"""One system's images of one artifact by style, and its PHOTOS. No group is empty."""


class Embedder(Protocol):
    name: str
    revision: str

    @property
    def joins_images_and_texts(self) -> bool: ...
    def images(self, images: Sequence[ImageRef], progress: Progress) -> Vectors: ...
    def texts(self, texts: Sequence[str], progress: Progress) -> Vectors: ...


def scorable_collection(workspace: Workspace) -> Collection:
    collection = load_collection(workspace)
    if not collection.images:
        raise InputError(
            "There are no generated images to score. Make them with `vvb cure generate`, "
            "or add them with `vvb cure import`."
        )
    return collection


def check_distinct(encoders: Iterable[Embedder | Lpips]) -> None:
    for name, count in Counter(encoder.name for encoder in encoders).items():
        if count > 1:
            raise InputError(
                f"{count} encoders are named {name}, and scores are stored by that name. "
                "Rename one of the folders."
            )


def score_collection(
    workspace: Workspace,
    collection: Collection,
    encoder: Embedder | Lpips,
    progress: Progress = no_progress,
) -> list[Score]:
    """Replaces all of this encoder's scores, so that two of its revisions are never mixed."""
    with naming_unreadable(workspace, collection):
        if isinstance(encoder, Lpips):
            scores = list(_lpips_scores(collection, encoder, progress))
        else:
            scores = list(encoder_scores(collection, encoder, progress))
    store_instead(workspace, Score, scores, encoder=encoder.name)
    return scores


def encoder_scores(
    collection: Collection, encoder: Embedder, progress: Progress = no_progress
) -> Iterator[Score]:
    groups = {
        (system, artifact.artifact): groups_of(collection, system, artifact)
        for system, artifact in product(collection.systems, collection.artifacts)
    }
    files = list(dict.fromkeys(f for own in groups.values() for some in own.values() for f in some))
    vectors = dict(zip(files, encoder.images(files, progress), strict=True))
    texts = _text_vectors(collection.artifacts, encoder, progress)
    by_category: dict[tuple[str, str], list[Vectors]] = defaultdict(list)
    for system, artifact in product(collection.systems, collection.artifacts):
        own = groups[system, artifact.artifact]
        images = {name: np.stack([vectors[file] for file in some]) for name, some in own.items()}
        values = embedding_scores(images, texts[artifact.artifact])
        yield from _rows(system, artifact, own, values, encoder)
        by_category[system, slug(artifact.category)] += [vectors[f] for f in own.get("n", ())]
    for (system, category), named in by_category.items():
        if len(named) > 1:
            value = vendi(np.stack(named))
            yield Score(
                "", system, category, VENDI, encoder.name, encoder.revision, value, len(named)
            )


def groups_of(collection: Collection, system: str, artifact: Artifact) -> Groups:
    groups: Groups = {PHOTOS: [collection.file(photo) for photo in collection.photos_of(artifact)]}
    for style in STYLES:
        groups[style] = list(map(collection.file, collection.images_of(system, artifact, style)))
    return {name: files for name, files in groups.items() if files}


def images_behind(scorer: str, groups: Groups) -> int:
    """Images are only ever added, so a score with a smaller count than this is out of date."""
    return sum(len(groups.get(name, ())) for name in SCORERS[scorer].needs)


@contextmanager
def naming_unreadable(workspace: Workspace, collection: Collection) -> Iterator[None]:
    try:
        yield
    except UnreadableImageError as failure:
        named = [
            (f"{row.artifact}-gt{row.number}", collection.file(row)) for row in collection.photos
        ]
        named += [(row.id, collection.file(row)) for row in collection.images]
        for name, file in named:
            try:
                workspace.images.read(file)
            except UnreadableImageError as error:
                where = f" ({file.linked_path})" if file.linked_path else ""
                raise InputError(
                    f"The image {name}{where} {error}. Put it back, or import it again."
                ) from error
        raise InputError(f"An image {failure}. Try again.") from failure


def _text_vectors(
    artifacts: Iterable[Artifact], encoder: Embedder, progress: Progress
) -> dict[str, dict[str, Vectors]]:
    if not encoder.joins_images_and_texts:
        return defaultdict(dict)
    texts = {
        each.artifact: {name: prompt_text(each, name) for name in TEXTS}
        | {RELEVANCE: relevance_text(each)}
        for each in artifacts
    }
    distinct = sorted({text for own in texts.values() for text in own.values()})
    vectors = dict(zip(distinct, encoder.texts(distinct, progress), strict=True))
    return {
        artifact: {name: vectors[text][np.newaxis] for name, text in own.items()}
        for artifact, own in texts.items()
    }


def _lpips_scores(collection: Collection, lpips: Lpips, progress: Progress) -> Iterator[Score]:
    pairs = list(product(collection.systems, collection.artifacts))
    for system, artifact in tracked(pairs, len(pairs), "Measuring LPIPS", progress):
        own = groups_of(collection, system, artifact)
        if "n" in own:
            pooled = [file for style in NAMED_STYLES for file in own.get(style, ())]
            complete = own.keys() >= set(NAMED_STYLES)
            values = diversity_scores(lpips.distances(pooled), len(own["n"]), complete, "LPIPS")
            yield from _rows(system, artifact, own, values, lpips)


def _rows(
    system: str,
    artifact: Artifact,
    groups: Groups,
    values: dict[str, float],
    encoder: Embedder | Lpips,
) -> Iterator[Score]:
    for scorer, value in values.items():
        count = images_behind(scorer, groups)
        yield Score(
            "", system, artifact.artifact, scorer, encoder.name, encoder.revision, value, count
        )
