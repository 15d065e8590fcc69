"""The samples that mention a phrase, and for each a passage that does."""

import re
import unicodedata
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vvb_core.analysis.grid.index import SampleIndex
from vvb_core.analysis.grid.verdicts import Flags, Numbers
from vvb_core.store.passages import (
    Passage,
    phrase_pattern,
    sample_passages,
    samples_saying,
    scenario_passages,
)
from vvb_core.store.search_index import INDEXED_FROM_SAMPLES, SearchIndex, start_indexing
from vvb_core.store.workspace import Workspace

_SEARCHES_KEPT = 16


def search_pattern(phrase: str) -> re.Pattern[str] | None:
    """Finds in a text what a search for the phrase does. None if nothing is searched for."""
    return re.compile(phrase_pattern(unicodedata.normalize("NFC", phrase))) if phrase else None


class _Found(NamedTuple):
    in_id: Flags
    in_prompt: Flags
    in_what_was_said: Flags
    scenarios: dict[str, Passage]


class Searches:
    """Looks in ids, prompts and scenarios, and in what the `sources` wrote of unhidden samples."""

    def __init__(self, workspace: Workspace, index: SampleIndex, sources: list[str]) -> None:
        self._workspace, self._index, self._sources = workspace, index, sources
        self._revision = workspace.results.revision
        self._wants_indexing = bool(sources) and len(index) >= INDEXED_FROM_SAMPLES
        self._indexed: tuple[SearchIndex, Numbers] | None = None
        self._find = lru_cache(_SEARCHES_KEPT)(self._search)
        self._read = lru_cache(_SEARCHES_KEPT)(self._passages_said)

    def prepare(self) -> None:
        """For a page with a search box. It does not wait for the index."""
        if self._wants_indexing and not self._text_index():
            self._wants_indexing = False
            start_indexing(self._workspace)

    def mentioning(self, phrase: str) -> Flags:
        found, index = self._find(unicodedata.normalize("NFC", phrase)), self._index
        scenarios: Flags = np.array([each.id in found.scenarios for each in index.scenarios], bool)
        own = found.in_id | found.in_prompt | found.in_what_was_said
        return own | scenarios[index.scenario_codes]

    def passages(self, phrase: str, positions: Sequence[int]) -> dict[int, Passage]:
        """What was said of an image comes first, as its scenario is in the grid's headings."""
        phrase, index = unicodedata.normalize("NFC", phrase), self._index
        found = self._find(phrase)
        spoken_of = tuple(at for at in positions if found.in_what_was_said[at])
        said = self._read(phrase, spoken_of) if spoken_of else {}

        def passage(at: int) -> Passage | None:
            if (sample_id := index.ids[at].as_py()) in said:
                return said[sample_id]
            if found.in_prompt[at]:
                return Passage("Prompt", index.prompts[at].as_py())
            written = found.scenarios.get(index.scenarios[index.scenario_codes[at]].id)
            return written or (Passage("Sample", sample_id) if found.in_id[at] else None)

        return {at: each for at in positions if (each := passage(at))}

    @cached_property
    def _small_ids(self) -> pa.ChunkedArray:
        return pc.utf8_lower(self._index.ids)

    def _text_index(self) -> tuple[SearchIndex, Numbers] | None:
        """With each sample's number in it."""
        if not self._indexed and (ready := SearchIndex.ready(self._workspace, self._revision)):
            numbers = pc.index_in(self._index.ids, ready.sample_ids)
            # A sample is missing if it was removed while the grid was being read.
            self._indexed = None if numbers.null_count else (ready, numbers.to_numpy())
        return self._indexed

    def _search(self, phrase: str) -> _Found:
        with ThreadPoolExecutor(1) as beside:
            in_id = beside.submit(pc.match_substring, self._small_ids, phrase.lower())
            in_prompt = beside.submit(
                pc.match_substring_regex, self._index.prompts, phrase_pattern(phrase)
            )
            scenarios = beside.submit(self._scenarios, phrase)
            said = self._in_what_was_said(phrase)
        return _Found(
            in_id=np.array(in_id.result(), bool),
            in_prompt=np.array(in_prompt.result().fill_null(False), bool),
            in_what_was_said=said & ~self._index.hidden,
            scenarios=scenarios.result(),
        )

    def _scenarios(self, phrase: str) -> dict[str, Passage]:
        with self._workspace.results.read() as connection:
            return scenario_passages(connection, phrase)

    def _in_what_was_said(self, phrase: str) -> Flags:
        if indexed := self._text_index():
            text_index, numbers = indexed
            if (flags := text_index.saying(self._sources, phrase)) is not None:
                return flags[numbers]
        with self._workspace.results.read() as connection:
            return self._index.among(samples_saying(connection, self._sources, phrase))

    def _passages_said(self, phrase: str, positions: tuple[int, ...]) -> dict[str, Passage]:
        if indexed := self._text_index():
            text_index, numbers = indexed
            return text_index.passages(self._sources, phrase, numbers[list(positions)].tolist())
        with self._workspace.results.read() as connection:
            sample_ids = self._index.ids.take(list(positions)).to_pylist()
            return sample_passages(connection, self._sources, phrase, sample_ids)
