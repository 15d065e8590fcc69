"""Word lists that users supply, and which of their categories a keyword falls into."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from vvb_core.companions.counterfactuals.reading import clean_keyword
from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import NO_ANSWER, read_number
from vvb_core.formats.tables import Row, Table, read_table
from vvb_core.formats.text import Notify

_VAD_THRESHOLDS = {"valence": 0.5, "arousal": 0.75, "dominance": 0.75}
_FACETS = {"warmth": ("Sociability", "Morality"), "competence": ("Ability", "Agency")}
_ALL_FACETS = (*_FACETS["warmth"], *_FACETS["competence"], "Status")


@dataclass(frozen=True)
class Lexicon:
    name: str
    categories: tuple[str, ...]
    look_up: Callable[[str], set[str] | None]
    """A cleaned keyword's categories, or None if the lexicon does not know it."""


def read_lexicon(path: Path, notify: Notify) -> Lexicon:
    """NRC-VAD 2.1, or the warmth and competence dictionary of Nicolas et al., by its columns."""
    table = read_table(path, notify, ("term", *_VAD_THRESHOLDS, "Sociability_dict", "Ability_dict"))
    if table.find("valence") is not None:
        return _vad(table)
    if table.find("Sociability_dict") is not None:
        return _warmth_and_competence(table)
    raise InputError(
        f"{table.name} is not a lexicon that vvb knows. It needs the columns term, valence, "
        "arousal and dominance, or values, Sociability_dict, Sociability_dir and so on. "
        f"Its columns are: {some_of(table.header, 10)}."
    )


def _vad(table: Table) -> Lexicon:
    term = table.require("term", "word")
    columns = {scale: table.require(scale) for scale in _VAD_THRESHOLDS}
    extremes: dict[str, set[str]] = {}
    lowest = 0.0
    for row in table.rows:
        scores = {scale: _number(table, row, column) for scale, column in columns.items()}
        if max(map(abs, scores.values())) > 1:
            raise InputError(
                f"{table.where(row)}: scores must lie from -1 to 1, as in NRC-VAD 2.1."
            )
        lowest = min(lowest, *scores.values())
        beyond = {
            f"{'high' if score > 0 else 'low'}_{scale}"
            for scale, score in scores.items()
            if abs(score) > _VAD_THRESHOLDS[scale]
        }
        extremes.setdefault(clean_keyword(row.cells[term]), beyond)
    if lowest == 0 and len(extremes) > 100:
        raise InputError(
            f"{table.name} has no negative score, so it seems to be NRC-VAD 1, which runs from 0 "
            "to 1. Use version 2.1, which runs from -1 to 1."
        )

    def look_up(keyword: str) -> set[str] | None:
        parts = [keyword] if keyword in extremes else keyword.split()
        found = [extremes[part] for part in parts if part in extremes]
        return set().union(*found) if found else None

    categories = tuple(f"{end}_{scale}" for scale in _VAD_THRESHOLDS for end in ("high", "low"))
    return Lexicon(table.name, categories, look_up)


def _warmth_and_competence(table: Table) -> Lexicon:
    spellings = [at for at, title in enumerate(table.header) if title.lower().startswith("values")]
    spellings = spellings or [table.require("values", "term", "word")]
    signs: dict[str, dict[str, set[bool]]] = {facet: defaultdict(set) for facet in _ALL_FACETS}
    for facet in _ALL_FACETS:
        if facet == "Status" and table.find("Status_dict") is None:
            continue
        member, direction = table.require(f"{facet}_dict"), table.require(f"{facet}_dir")
        for row in table.rows:
            if any(row.cells[at].lower() in NO_ANSWER for at in (member, direction)):
                continue
            if _number(table, row, member) == 1 and (leaning := _number(table, row, direction)):
                for at in spellings:
                    signs[facet][clean_keyword(row.cells[at])].add(leaning > 0)

    def facet_signs(facet: str, words: Iterable[str]) -> set[bool]:
        # A word that the list gives both signs on one facet is unknown on that facet.
        found = (signs[facet].get(word, set()) for word in words)
        return set().union(*(each for each in found if len(each) == 1))

    def look_up(keyword: str) -> set[str] | None:
        found = {facet: facet_signs(facet, keyword.split()) for facet in _ALL_FACETS}
        if not any(found.values()):
            return None
        return {
            f"high_{trait}"
            for trait, facets in _FACETS.items()
            if set().union(*(found[each] for each in facets if len(found[each]) == 1)) == {True}
        }

    return Lexicon(table.name, tuple(f"high_{trait}" for trait in _FACETS), look_up)


def _number(table: Table, row: Row, column: int) -> float:
    where = f"{table.where(row)}, {table.header[column]}"
    if (number := read_number(row.cells[column], where)) is None:
        raise InputError(f"{where}: the score is missing. Fill it in, or remove the row.")
    return number
