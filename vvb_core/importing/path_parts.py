"""The parts that a folder's image paths have in common, and the pattern that names some of them."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from string import digits

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE

_SEPARATORS = ("__", "_", " ", "-")
_MOST_WORDS = 6
_SEED = re.compile(r"seed[ _=-]?\d+", re.IGNORECASE)
_ENDS_WITH_SEED = re.compile(r"(.+?)([ _-]+)(seed[ _=-]?\d+)", re.IGNORECASE)
_ENDS_WITH_NUMBER = re.compile(r"(.+?)([ _-]+)(\d+)(_?)")


@dataclass(frozen=True, eq=False)
class Part:
    """A folder level or the file name, or one word of either."""

    title: str
    level: int
    values: Sequence[str]
    """One for each path."""
    followed_by: str = ""

    @cached_property
    def distinct(self) -> list[str]:
        """In order of appearance. Values that differ only in case are one."""
        return list({value.casefold(): value for value in self.values}.values())

    @property
    def varies(self) -> bool:
        return len(self.distinct) > 1

    @property
    def is_number(self) -> bool:
        return all(value.isascii() and value.isdigit() for value in self.distinct)

    @cached_property
    def before_number(self) -> str | None:
        """The text before the number, if all values are one text and a number: `scene 1`."""
        return common_start(self.distinct)

    @property
    def is_seed(self) -> bool:
        return all(map(_SEED.fullmatch, self.distinct))


@dataclass(frozen=True)
class PathParts:
    parts: list[Part]
    suffix: str
    """The files' one suffix, or `.*`."""
    others: int
    """How many paths have another number of levels, and so are not described."""

    def pattern(self, captures: Mapping[int, str]) -> str:
        """With these pieces of a pattern, such as `{system}`, for the parts at their places."""
        levels: dict[int, list[tuple[int, Part]]] = {}
        for place, part in enumerate(self.parts):
            levels.setdefault(part.level, []).append((place, part))
        texts = [_level_pattern(parts, captures) for parts in levels.values()]
        return "/".join(texts) + ("" if texts[-1].endswith("*") else self.suffix)


def common_start(values: Sequence[str]) -> str | None:
    """What stands before the number with which each of these ends, if that is always the same."""
    starts = {value.rstrip(digits).casefold(): value.rstrip(digits) for value in values}
    is_numbered = len(starts) == 1 and all(value.endswith(tuple(digits)) for value in values)
    start = next(iter(starts.values()), "")
    return start if is_numbered and not set(start) & set("{}*") else None


def _level_pattern(parts: Sequence[tuple[int, Part]], captures: Mapping[int, str]) -> str:
    if len(parts) > 1 and not any(place in captures for place, _ in parts):
        return "*"
    return "".join(
        captures.get(place, _as_written(part)) + part.followed_by for place, part in parts
    )


def _as_written(part: Part) -> str:
    return "*" if part.varies or set(part.distinct[0]) & set("{}*") else part.distinct[0]


def path_parts(paths: Sequence[str]) -> PathParts:
    """Of the paths with the commonest number of levels."""
    depth = Counter(path.count("/") for path in paths).most_common(1)[0][0]
    usual = [PurePosixPath(path) for path in paths if path.count("/") == depth]
    levels = zip(*((*path.parts[:-1], path.stem) for path in usual), strict=True)
    parts = []
    for level, names in enumerate(levels):
        title = "File name" if level == depth else f"Folder {level + 1}"
        words = next((each for each in _splits(names) if _is_telling(each)), None)
        parts += [
            Part(title=f"{title}, part {at}", level=level, values=values, followed_by=after)
            for at, (values, after) in enumerate(words or (), start=1)
        ] or [Part(title=title, level=level, values=names)]
    suffixes = {path.suffix.lower() for path in usual}
    suffix = suffixes.pop() if len(suffixes) == 1 else ".*"
    return PathParts(parts=parts, suffix=suffix, others=len(paths) - len(usual))


_Words = list[tuple[Sequence[str], str]]
"""Each word's value in every name, and the separator after it."""


def _splits(names: Sequence[str]) -> Iterator[_Words]:
    """The ways in which all of these names fall into the same words, the likeliest first."""
    if ending := _split_ending(names, _ENDS_WITH_SEED):
        (heads, between), seed = ending
        inner = next((each for each in _splits(heads) if _is_telling(each)), [(heads, "")])
        yield [*inner[:-1], (inner[-1][0], between), seed]
    for separator in _SEPARATORS:
        split = [name.split(separator) for name in names]
        counts = set(map(len, split))
        if len(counts) == 1 and 1 < (count := counts.pop()) <= _MOST_WORDS and all(map(all, split)):
            afters = [separator] * (count - 1) + [""]
            words: _Words = list(zip(zip(*split, strict=True), afters, strict=True))
            # The parts of an id such as cdeval_pdi_0012 belong together.
            if not any({v.upper() for v in each} <= DIMENSION_BY_CODE.keys() for each, _ in words):
                yield words
            else:
                return
    if ending := _split_ending(names, _ENDS_WITH_NUMBER):
        yield ending


def _split_ending(names: Sequence[str], shape: re.Pattern[str]) -> _Words | None:
    found = [match for name in names if (match := shape.fullmatch(name))]
    marks = {(match[2], "".join(match.groups()[3:])) for match in found}
    if len(found) < len(names) or len(marks) > 1:
        return None
    between, after = marks.pop()
    return [([match[1] for match in found], between), ([match[3] for match in found], after)]


def _is_telling(words: _Words) -> bool:
    """Whether the words vary apart from each other, as a system and a scenario do."""
    if any(all(map(_SEED.fullmatch, values)) for values, _ in words):
        return True
    counts = [len({value.casefold() for value in values}) for values, _ in words]
    whole = len({" ".join(each).casefold() for each in zip(*(v for v, _ in words), strict=True)})
    varying = [count for count in counts if count > 1]
    return len(varying) > 1 and max(varying) < whole and whole >= 0.6 * math.prod(varying)
