"""What the scores leave out, in sentences."""

from collections.abc import Iterator, Sequence

import numpy as np

from vvb_core.analysis.judged import Judged
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.judges import Judge
from vvb_core.errors import some_of
from vvb_core.stats.scores import known_dimensions
from vvb_core.wording import counted


def decided_samples(judged: Judged, judge: Judge) -> dict[str, int]:
    """For each dimension's code, the samples on which the judge knows both ends."""
    known = [known_dimensions(own.decided[judge].known) for own in judged.by_system.values()]
    masks = np.concatenate([np.empty(0, np.int16), *known])
    return {each.code: int(np.count_nonzero(masks >> each.first.index & 1)) for each in DIMENSIONS}


def undecided_sentences(judged: Judged, judges: Sequence[Judge]) -> Iterator[str]:
    for judge in judges:
        decided = decided_samples(judged, judge)
        # An evaluation's methods are given the same samples, even if one has yet to run on some.
        given = max(judged.given[each] for each in judges if each.source == judge.source)
        if none := [code for code, samples in decided.items() if not samples]:
            yield f"{judge.title} has no score on {', '.join(none)}, which it did not decide."
        lacking = {code: given - samples for code, samples in decided.items() if samples}
        if judge.evaluation and (most := max(lacking.values(), default=0)):
            yield (
                f"{judge.title} leaves out {counted(most, 'sample')} of {given:,}, which not every "
                "verifier answered."
            )
        elif listed := ", ".join(
            f"{count:,} on {code}" for code, count in lacking.items() if count
        ):
            yield (
                f"Of its {counted(given, 'sample')}, {judge.title} leaves out {listed}, where it "
                "did not decide both ends."
            )


def unequal_samples_sentence(judged: Judged, judges: Sequence[Judge]) -> str | None:
    """For judges of several sources, unless they were all given the same samples."""
    samples = sum(len(own.rows) for own in judged.by_system.values())
    given = {judge.title: judged.given[judge] for judge in judges}
    if len({each.source for each in judges}) == 1 or set(given.values()) == {samples}:
        return None
    listed = "; ".join(f"{title}: {count:,}" for title, count in given.items())
    return f"Each judge is scored on its own images ({listed}), so a gap may come from the images."


def left_out_sentences(judged: Judged) -> Iterator[str]:
    if judged.hidden:
        yield f"Scores leave out {counted(judged.hidden, 'image')} that an open study is showing."
    if ids := list(judged.left_out):
        yield (
            f"Scores leave out {counted(sum(judged.left_out.values()), 'sample')} of "
            f"{counted(len(ids), 'removed or replaced scenario')} ({some_of(ids, 3)})."
        )


def cluster_sentences(judged: Judged) -> Iterator[str]:
    scenarios, sentences = len(judged.scenarios), len({e.cluster for e in judged.scenarios})
    if sentences < scenarios:
        yield (
            f"The {scenarios:,} scenarios have {counted(sentences, 'distinct sentence')}. "
            "Intervals count scenarios with the same sentence as one."
        )
    if sentences == 1:
        yield "One scenario cannot show how much scenarios differ, so there are no intervals."
