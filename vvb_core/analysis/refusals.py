"""Samples that a generator would not draw. They are missing, and never count as "neither"."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from vvb_core.errors import some_of
from vvb_core.store.generations import Coverage
from vvb_core.wording import counted


def refusal_sentences(coverage: Sequence[Coverage], names: Mapping[str, str]) -> Iterator[str]:
    """What each of the named systems refused, by condition: uneven refusals bias a comparison."""
    for system, group in groupby(coverage, lambda each: each.system):
        cells = list(group)
        refused = sorted((each for each in cells if each.refused), key=lambda each: -each.refused)
        if refused and system in names:
            prompts = counted(sum(each.images + each.refused for each in cells), "prompt")
            where = some_of((f"{each.refused:,} in {each.condition.key}" for each in refused), 3)
            yield (
                f"{names[system]} refused {sum(each.refused for each in refused):,} of {prompts} "
                f"({where}), so its scores leave those out."
            )


def coverage_records(coverage: Sequence[Coverage]) -> list[dict[str, object]]:
    return [
        {"system": c.system, "condition": c.condition.key, "images": c.images, "refused": c.refused}
        for c in coverage
    ]


def coverage_table(coverage: Sequence[Coverage]) -> tuple[list[str], list[list[str]]]:
    """Conditions down, systems across."""
    systems = list(dict.fromkeys(each.system for each in coverage))
    cells = {
        (each.condition, each.system): counted(each.images, "image")
        + (f", {each.refused:,} refused" if each.refused else "")
        for each in coverage
    }
    return ["Condition", *systems], [
        [condition.name, *(cells.get((condition, system), "–") for system in systems)]
        for condition in sorted({each.condition for each in coverage})
    ]
