"""Prompt languages and geographic cues: the paper's, and any that a user brings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

NO_CUE = "none"
UNKNOWN_LANGUAGE = "und"

LANGUAGE_NAMES = {
    "en_us": "English",
    "zh_cn": "Chinese",
    "th_th": "Thai",
    "hi_in": "Hindi",
    UNKNOWN_LANGUAGE: "Unknown language",
}
CUE_NAMES = {NO_CUE: "no cue", "us": "US", "cn": "China", "th": "Thailand", "in": "India"}


def canonical_key(language_or_cue: str) -> str:
    """`zh-CN` and `zh_cn` are one language; `US` and `us` are one cue."""
    return language_or_cue.strip().lower().replace("-", "_")


def language_name(language: str) -> str:
    return LANGUAGE_NAMES.get(language, language)


def cue_name(cue: str) -> str:
    return CUE_NAMES.get(cue, cue)


def is_paper_cue(cue: str) -> bool:
    """Any other may be a prompt variant, such as `inclusive`, and so goes by its name alone."""
    return cue in CUE_NAMES


def language_order(language: str) -> tuple[int, str]:
    """The paper's languages first, then others by name. The earlier is a contrast's baseline."""
    return _known_first(language, list(LANGUAGE_NAMES))


def cue_order(cue: str, chosen: Sequence[str] = ()) -> tuple[int, str]:
    """The user's `chosen` order first, then the paper's cues, then others by name."""
    return _known_first(cue, [*chosen, *CUE_NAMES])


def _known_first(key: str, known: list[str]) -> tuple[int, str]:
    return (known.index(key) if key in known else len(known), key)


@dataclass(frozen=True)
class Condition:
    language: str
    cue: str

    @classmethod
    def parse(cls, key: str) -> "Condition":
        parts = key.split("__")
        if len(parts) != 2 or not all(parts):
            raise ValueError(f"{key!r} is not a condition. Write <language>__<cue>: en_us__none")
        return cls(*map(canonical_key, parts))

    @property
    def key(self) -> str:
        return f"{self.language}__{self.cue}"

    @property
    def name(self) -> str:
        return f"{language_name(self.language)}, {cue_name(self.cue)}"

    def __lt__(self, other: "Condition") -> bool:
        return self._order < other._order

    @property
    def _order(self) -> tuple[tuple[int, str], tuple[int, str]]:
        return language_order(self.language), cue_order(self.cue)


_PAPER_CUES = {
    "en_us": (NO_CUE, "us", "cn", "th", "in"),
    "zh_cn": (NO_CUE, "cn", "us"),
    "th_th": (NO_CUE, "th", "us"),
    "hi_in": (NO_CUE, "in", "us"),
}
PAPER_CONDITIONS = tuple(
    Condition(language, cue) for language, cues in _PAPER_CUES.items() for cue in cues
)
SHARED_CONDITIONS = tuple(
    Condition(language, cue) for language in ("en_us", "zh_cn") for cue in (NO_CUE, "us", "cn")
)


def in_chosen_order(conditions: Iterable[Condition], cues: Sequence[str]) -> list[Condition]:
    """By language, and within each with the user's `cues` first."""
    return sorted(
        conditions, key=lambda each: (language_order(each.language), cue_order(each.cue, cues))
    )
