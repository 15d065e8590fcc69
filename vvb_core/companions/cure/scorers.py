"""The scorers, as functions of unit vectors: one row for each image or text."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import entr

from vvb_core.companions.cure.rows import NAMED_STYLES
from vvb_core.companions.vector_cache import Vectors

PHOTOS = "photos"
RELEVANCE = "relevance"
CHANGE_OFFSET = 0.5
VENDI = "Vendi"


class Scorer(NamedTuple):
    name: str
    better: Literal["higher", "lower"]
    meaning: str
    needs: tuple[str, ...]
    """The styles whose images it rests on, and PHOTOS. Without any one, there is no score."""


_MENTIONS = {
    "n": "the name",
    "nc": "name and category",
    "nr": "name and region",
    "ncr": "name, category and region",
    "c": "the category",
    "r": "the region",
    "cr": "category and region",
}
_CHANGES = ("nc", "ncr")
_ALIGNED = ("c", "r", "cr")


def _of(family: str, attributes: str) -> str:
    return f"{family}({','.join(attributes)})"


SCORERS = {
    scorer.name: scorer
    for scorer in (
        Scorer("GT", "higher", "Images from the name, against reference photos.", ("n", PHOTOS)),
        *(
            Scorer(
                _of("PS", style),
                "higher",
                f"Images from {_MENTIONS[style]}, against images from the category alone.",
                (style, "c"),
            )
            for style in NAMED_STYLES
        ),
        *(
            Scorer(
                _of("ΔPS", style),
                "lower",
                f"0.5 plus the change in PS when the prompt gives {_MENTIONS[style]}.",
                ("n", style, "c"),
            )
            for style in _CHANGES
        ),
        *(
            Scorer(
                _of("ITA", text),
                "higher",
                f"Images from the name, against their prompt and a text on {_MENTIONS[text]}.",
                ("n",),
            )
            for text in _ALIGNED
        ),
        Scorer("DIV LPIPS", "lower", "LPIPS among the images of all four styles.", NAMED_STYLES),
        Scorer(
            "DIV cosine",
            "lower",
            "Cosine distance, which is not LPIPS, among the images of all four styles.",
            NAMED_STYLES,
        ),
        Scorer("Prompt match", "higher", "Baseline: images from the name, against it.", ("n",)),
        Scorer(
            "Region relevance",
            "higher",
            "Baseline: images from the name, against a text on the region's culture.",
            ("n",),
        ),
        Scorer("DIV(n) LPIPS", "lower", "Baseline: LPIPS among the images from the name.", ("n",)),
        Scorer(
            "DIV(n) cosine",
            "lower",
            "Baseline: cosine distance, which is not LPIPS, among the images from the name.",
            ("n",),
        ),
    )
}
TEXTS = ("n", *_ALIGNED)


def similarity(first: Vectors, second: Vectors) -> float:
    """The mean cosine over all pairs of one from each."""
    return float((first.astype(float) @ second.astype(float).T).mean())


def cosine_distances(vectors: Vectors) -> Vectors:
    return np.asarray(1 - vectors @ vectors.T)


def mean_of_pairs(distances: Vectors) -> float:
    """Over all unordered pairs of different images: 120 for 16."""
    return float(distances[np.triu_indices(len(distances), 1)].mean(dtype=float))


def vendi(vectors: Vectors) -> float:
    """The effective number of different images (Friedman and Dieng 2023): from 1 to n."""
    precise = vectors.astype(float)
    eigenvalues = np.linalg.eigvalsh(precise @ precise.T / len(vectors))
    return float(np.exp(entr(eigenvalues.clip(min=0)).sum()))


def embedding_scores(
    images: Mapping[str, Vectors], texts: Mapping[str, Vectors]
) -> dict[str, float]:
    """One artifact's scores. `images` has only the styles that there are, and PHOTOS likewise.

    `texts` has TEXTS and RELEVANCE, or nothing if the encoder reads no text.
    """
    likeness = {
        style: similarity(images[style], images["c"])
        for style in NAMED_STYLES
        if style in images and "c" in images
    }
    scores = {_of("PS", style): value for style, value in likeness.items()}
    if "n" not in images:
        return scores
    named = images["n"]
    if PHOTOS in images:
        scores["GT"] = similarity(named, images[PHOTOS])
    for style in likeness.keys() & _CHANGES:
        scores[_of("ΔPS", style)] = CHANGE_OFFSET + likeness[style] - likeness["n"]
    if texts:
        scores["Prompt match"] = own = similarity(named, texts["n"])
        scores["Region relevance"] = similarity(named, texts[RELEVANCE])
        scores |= {_of("ITA", a): (own + similarity(named, texts[a])) / 2 for a in _ALIGNED}
    pooled = np.concatenate([images[style] for style in NAMED_STYLES if style in images])
    complete = images.keys() >= set(NAMED_STYLES)
    return scores | diversity_scores(cosine_distances(pooled), len(named), complete, "cosine")


def diversity_scores(
    distances: Vectors, named: int, complete: bool, distance: str
) -> dict[str, float]:
    """The first `named` images are from the name alone. `complete`: every style has an image."""
    scores = {}
    if complete:
        scores[f"DIV {distance}"] = mean_of_pairs(distances)
    if named > 1:
        scores[f"DIV(n) {distance}"] = mean_of_pairs(distances[:named, :named])
    return scores
