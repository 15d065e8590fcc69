"""Grouping completions into topics: k-means on word weights or on embeddings."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2, vq

from vvb_core.stats.clusters import SEED

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

NO_TOPIC = "no common words"
_MOST_FITTED = 10_000
_VOCABULARY = 1000
_STARTS = 3
_ROUNDS = 20
_WORDS_IN_A_NAME = 3
_WORD = re.compile(r"[^\W\d_]{3,}")
_FUNCTION_WORDS = frozenset(
    _WORD.findall(
        "about after all also and any are because been before being but can could does for from "
        "had has have her here him his how into its may might more most not other our out over "
        "person she should shouldn some such than that the their them then there these they this "
        "those through very was were what when which while who will with would you your"
    )
)


def topics_of(
    texts: Sequence[str], count: int, embed: Embed | None = None, ignored: str = ""
) -> dict[str, str]:
    """Each text's topic, named by number and by its most telling words. Order changes nothing.

    `ignored` is the prompt, whose words a reply often repeats.
    """
    distinct = sorted(set(texts))
    dull = _FUNCTION_WORDS | set(_WORD.findall(ignored.lower()))

    def words_of(text: str) -> set[str]:
        return set(_WORD.findall(text.lower())) - dull

    random = np.random.default_rng(SEED)
    fitted = [distinct[at] for at in random.permutation(len(distinct))[:_MOST_FITTED]]
    frequency = Counter(word for text in fitted for word in words_of(text))
    rarity = {word: float(np.log(1 + len(fitted) / n)) for word, n in frequency.items()}
    common = sorted(frequency, key=lambda word: (-frequency[word], word))[:_VOCABULARY]
    embed = embed or _word_weights({word: rarity[word] for word in common}, words_of)
    vectors = embed(fitted)
    if not vectors.any():
        return dict.fromkeys(distinct, NO_TOPIC)
    centres = _centres(vectors[vectors.any(axis=1)], count, random)
    nearest: dict[str, int] = {}
    for start in range(0, len(distinct), _MOST_FITTED):
        vectors = embed(batch := distinct[start : start + _MOST_FITTED])
        numbers = np.where(vectors.any(axis=1), vq(vectors, centres)[0], -1)
        nearest.update(zip(batch, numbers.tolist(), strict=True))
    used: dict[int, Counter[str]] = defaultdict(Counter)
    for text in fitted:
        used[nearest[text]].update(words_of(text))
    names = {-1: NO_TOPIC}
    by_size = Counter(sorted(nearest[text] for text in texts if nearest[text] >= 0)).most_common()
    for rank, (number, _) in enumerate(by_size, start=1):
        telling = sorted((-n * rarity[word], word) for word, n in used[number].items())
        names[number] = f"{rank}: {', '.join(word for _, word in telling[:_WORDS_IN_A_NAME])}"
    return {text: names[number] for text, number in nearest.items()}


def _word_weights(rarity: dict[str, float], words_of: Callable[[str], set[str]]) -> Embed:
    """Rows of length 1, or of zeros for a text with none of the words."""
    columns = {word: place for place, word in enumerate(rarity)}
    weights = np.array(list(rarity.values()), np.float32)

    def embed(texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), len(columns)), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            if known := [columns[word] for word in words_of(text) if word in columns]:
                vector[known] = weights[known] / np.linalg.norm(weights[sorted(known)])
        return vectors

    return embed


def _centres(vectors: Vectors, count: int, random: np.random.Generator) -> Vectors:
    """The best of a few starts, since one start may split a topic and join two others."""
    count = min(count, len({vector.tobytes() for vector in vectors.round(5)}))
    with warnings.catch_warnings(action="ignore"):  # A cluster that empties is simply not used.
        fits = [kmeans2(vectors, count, _ROUNDS, minit="++", rng=random)[0] for _ in range(_STARTS)]
    best = min(fits, key=lambda centres: float((vq(vectors, centres)[1] ** 2).sum()))
    return np.asarray(best, np.float32)
