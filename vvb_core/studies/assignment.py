"""Which reviewer sees which images."""

import random
from collections import Counter
from itertools import permutations


def assign(images: int, reviewers: int, per_image: int, seed: int) -> list[list[int]]:
    """Each reviewer's images. Loads differ by at most one, and pairs of reviewers are mixed."""
    if per_image == reviewers:
        return [list(range(images)) for _ in range(reviewers)]
    rng = random.Random(f"{seed}/assignment")
    loads: list[list[int]] = [[] for _ in range(reviewers)]
    together: Counter[tuple[int, int]] = Counter()
    for image in rng.sample(range(images), images):
        waiting = rng.sample(range(reviewers), reviewers)
        panel: list[int] = []
        for _ in range(per_image):
            chosen = min(
                waiting, key=lambda r: (len(loads[r]), sum(together[r, other] for other in panel))
            )
            waiting.remove(chosen)
            panel.append(chosen)
            loads[chosen].append(image)
        together.update((first, second) for first, second in permutations(panel, 2))
    return loads
