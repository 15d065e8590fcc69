"""Path patterns such as `{system}/{scenario}_*.png`, and templates that use what they capture."""

import re
from collections.abc import Container, Mapping, Sequence
from functools import cache
from pathlib import PurePosixPath

from vvb_core.errors import InputError
from vvb_core.importing.layout import composed

_TOKEN = re.compile(r"(\{[^{}]*\}|\*\*/|\.\*$|\*+)")
_NAME = re.compile(r"\{([^{}]*)\}")
_KINDS = {"word": r"[^\W_]+", "number": "[0-9]+"}
_SEED = r"(?:seed[ _=-]?)?[0-9]+"
# Where two wildcards touch, neither may take half of a number or of a word.
_WHOLE_RUNS = r"(?:(?<!\d)|(?!\d))(?:(?<![^\W\d_])|(?![^\W\d_]))"
_MOST_WILDCARDS = 12


class PathPattern:
    """Matches in any case. `{name}` stays within one folder level, and `*` does where it can."""

    def __init__(self, text: str, used: Container[str] | None = None) -> None:
        """A part whose name is not among those `used` is as good as a `*`."""
        plain = composed(text).strip().replace("\\", "/").removeprefix("./")
        # A pattern that ends with a folder means the images in it.
        plain += "*" if plain.endswith("/") else ""
        pieces = _TOKEN.split(plain)
        if any("{" in piece or "}" in piece for piece in pieces[::2]):
            raise InputError(f"--pattern {text!r:.120} has a brace that is not closed. Close it.")
        if len(pieces[1::2]) > _MOST_WILDCARDS:
            raise InputError(f"--pattern has more than {_MOST_WILDCARDS} parts. Use fewer.")
        names = {token: self._part(token)[0] for token in pieces if token.startswith("{")}
        names = {token: name for token, name in names.items() if used is None or name in used}
        self.names = list(dict.fromkeys(names.values()))
        self._tokens = [
            "*" if token.startswith("{") and token not in names else token
            for token in filter(None, pieces)
        ]
        self._names_suffix = "." in plain.rpartition("/")[2]
        # Each is tried from both ends, to find out whether it can read a path in two ways.
        self._readers = [
            (self._compiled(star, from_the_end=False), self._compiled(star, from_the_end=True))
            for star in ("[^/]*", ".*")
        ]

    def match(self, paths: Sequence[str]) -> dict[str, str] | None:
        """The parts of the first of these paths that fits. They are ways of naming one file."""
        stems = [path.removesuffix(PurePosixPath(path).suffix) for path in paths]
        for one, other in self._readers:
            for path in [*paths, *stems] if self._names_suffix else stems:
                if found := one.fullmatch(path):
                    parts, others = self._parts(found), self._parts(other.fullmatch(path) or found)
                    self._refuse_doubt(path, parts, others)
                    return parts
        return None

    def _part(self, token: str) -> tuple[str, str]:
        name, _, kind = (each.strip().lower() for each in token[1:-1].partition(":"))
        if not name.isidentifier() or (kind and kind not in _KINDS):
            raise InputError(
                f"--pattern has {token:.60}, which is not a part. "
                "Write one as {name}, {name:word} or {name:number}."
            )
        return name, kind

    def _compiled(self, star: str, *, from_the_end: bool) -> re.Pattern[str]:
        pieces, seen = [], set()
        for at, token in enumerate(self._tokens):
            before, after = self._tokens[at - 1] if at else "/", self._tokens[at + 1 :]
            if token[0] in "{*" and before[-1] in "}*":
                pieces.append(_WHOLE_RUNS)
            if token.startswith("{"):
                name, kind = self._part(token)
                group = f"part{self.names.index(name)}"
                rival = next((each for each in after if each[0] in "{*" or "/" in each), "")
                free = "[^/]+" if from_the_end and rival.startswith("{") else "[^/]+?"
                shape = _KINDS.get(kind, _SEED if name == "seed" else free)
                pieces.append(f"(?P={group})" if name in seen else f"(?P<{group}>{shape})")
                seen.add(name)
            elif token.startswith("*"):
                lazy = "?" if from_the_end and star == ".*" and self._starts_levels(at) else ""
                pieces.append(f"(?:.*/)?{lazy}" if token == "**/" else star + lazy)
            else:
                pieces.append(r"\.[^./]*" if token == ".*" else re.escape(token))
        return re.compile("".join(pieces), re.IGNORECASE | re.DOTALL)

    def _starts_levels(self, at: int) -> bool:
        """Whether the `*` at this place stands for whole folders."""
        return "".join(self._tokens[at : at + 2]).lstrip("*").startswith("/")

    def _parts(self, found: re.Match[str]) -> dict[str, str]:
        return {name: found[f"part{number}"] for number, name in enumerate(self.names)}

    def _refuse_doubt(self, path: str, one: Mapping[str, str], other: Mapping[str, str]) -> None:
        if name := next((name for name in self.names if one[name] != other[name]), None):
            raise InputError(
                f"--pattern can read {path} in two ways: {name} could be {one[name]!r} or "
                f"{other[name]!r}. Write one * for each folder, and mark a part that is a single "
                "word or a number as {name:word} or {name:number}."
            )


@cache
def names_in(template: str) -> tuple[str, ...]:
    return tuple(name.strip().lower() for name in _NAME.findall(template))


def filled(template: str, values: Mapping[str, str]) -> str:
    return _NAME.sub(lambda name: values.get(name[1].strip().lower(), ""), template)
