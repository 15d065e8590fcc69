"""An index of what judges and verifiers wrote, for workspaces too large to read at each search.

It lies in the cache under the revision that it was made from, so it is never out of date. It finds
exactly what `samples_saying` does, which is used until it is ready.
"""

import atexit
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import tantivy
from filelock import FileLock
from numpy.typing import NDArray
from pyarrow import feather

from vvb_core.errors import VvbError
from vvb_core.store.passages import Passage, phrase_pattern, said_where, word_patterns
from vvb_core.store.scratch import clear_abandoned, scratch_folder
from vvb_core.store.workspace import Workspace
from vvb_core.version import __version__

INDEXED_FROM_SAMPLES = 10_000
_SAMPLES_A_BATCH = 4_000
"""Writers wait for one batch at the most."""
_SAMPLES = "samples.arrow"
_BITS = 48
"""So many samples are found at once, as the sum of their bits, which a float holds exactly."""


def _indexes(workspace: Workspace) -> Path:
    return workspace.folder / "cache" / "search"


def _folder(workspace: Workspace, revision: str) -> Path:
    return _indexes(workspace) / f"v{__version__}-{revision}"


def start_indexing(workspace: Workspace) -> None:
    """In another process, which leaves the server free, and ends with this one."""
    if not _folder(workspace, workspace.results.revision).exists():
        command = [sys.executable, "-P", "-m", __name__, str(workspace.folder)]
        atexit.register(subprocess.Popen(command, stdin=subprocess.DEVNULL).terminate)


def build_index(workspace: Workspace) -> None:
    """Gives up if the results change meanwhile."""
    _indexes(workspace).mkdir(parents=True, exist_ok=True)
    with FileLock(_indexes(workspace) / "lock"):
        revision = workspace.results.revision
        if not (folder := _folder(workspace, revision)).exists():
            delete_indexes(workspace)
            with scratch_folder(folder.parent) as scratch:
                if _fill(scratch, workspace, revision):
                    scratch.rename(folder)


def delete_indexes(workspace: Workspace) -> None:
    """With any that a stopped process left half made."""
    clear_abandoned(_indexes(workspace))
    for folder in _indexes(workspace).glob("v*"):
        shutil.rmtree(folder, ignore_errors=True)


def _fill(folder: Path, workspace: Workspace, revision: str) -> bool:
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("source", tokenizer_name="raw", index_option="basic")
    schema.add_integer_field("number", fast=True, indexed=True, stored=True)
    schema.add_integer_field("bit", fast=True)
    schema.add_text_field("text", tokenizer_name="whitespace", stored=True)
    schema.add_text_field("place", tokenizer_name="raw", index_option="basic", stored=True)
    with workspace.results.read() as connection:
        samples = connection.sql("SELECT sample_id FROM samples ORDER BY ALL").to_arrow_table()
    feather.write_feather(samples, folder / _SAMPLES)
    documents = f"""
        SELECT json_object(
            'source', source, 'number', number, 'bit', 1::BIGINT << (number % {_BITS}),
            'text', list(text), 'place', list(place)
        ) FROM (
            SELECT source, number, text, min(place) AS place
            FROM ({said_where("sample_id BETWEEN $first AND $last")}) JOIN batch USING (sample_id)
            WHERE text IS NOT NULL GROUP BY ALL
        ) GROUP BY source, number
    """
    with tantivy.Index(schema.build(), str(folder)).writer(num_threads=1) as writer:
        for start in range(0, len(samples), _SAMPLES_A_BATCH):
            ids = samples["sample_id"][start : start + _SAMPLES_A_BATCH]
            numbers = pa.arange(start, start + len(ids))
            with workspace.results.read() as connection:
                if workspace.results.revision != revision:
                    return False
                connection.register("batch", pa.table({"sample_id": ids, "number": numbers}))
                ends = {"first": ids[0].as_py(), "last": ids[-1].as_py()}
                rows = connection.execute(documents, ends).fetchall()
            for (document,) in rows:
                writer.add_json(document)
    return workspace.results.revision == revision


class SearchIndex:
    """A sample's number is its place in `sample_ids`."""

    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder))
        self._schema, self._searcher = index.schema, index.searcher()
        self.sample_ids: pa.ChunkedArray = feather.read_table(folder / _SAMPLES)["sample_id"]

    @classmethod
    def ready(cls, workspace: Workspace, revision: str) -> Self | None:
        try:
            return cls(_folder(workspace, revision))
        except (ValueError, OSError):
            return None

    def saying(self, sources: list[str], phrase: str) -> NDArray[np.bool] | None:
        """A flag for each number. None for a word that is too long, or that ends too many."""
        sums = np.zeros(len(self.sample_ids) // _BITS + 1, np.int64)
        # Several times as quick as a list of hits.
        blocks = {
            "histogram": {"field": "number", "interval": _BITS, "min_doc_count": 1},
            "aggs": {"bits": {"sum": {"field": "bit"}}},
        }
        try:
            for source in sources:
                wanted = self._phrase(phrase).and_must_match(self._among("source", [source]))
                for block in self._searcher.aggregate(wanted, {"all": blocks})["all"]["buckets"]:
                    sums[int(block["key"]) // _BITS] |= int(block["bits"]["value"])
        except ValueError:
            return None
        flags = sums[:, None] >> np.arange(_BITS) & 1
        return np.asarray(flags.ravel()[: len(self.sample_ids)], bool)

    def passages(self, sources: list[str], phrase: str, numbers: list[int]) -> dict[str, Passage]:
        """As `sample_passages` gives them."""
        wanted = self._among("number", numbers).and_must_match(self._among("source", sources))
        pattern, found = re.compile(phrase_pattern(phrase)), []
        for _, address in self._searcher.search(wanted, len(numbers) * len(sources)).hits:
            document = self._searcher.doc(address)
            sample_id = self.sample_ids[document["number"][0]].as_py()
            said = map(Passage, document["place"], document["text"])
            found += [(sample_id, each) for each in said if pattern.search(each.text)]
        return dict(sorted(found, reverse=True))

    def _among(self, field: str, values: Sequence[object]) -> tantivy.Query:
        return tantivy.Query.term_set_query(self._schema, field, values)

    def _phrase(self, phrase: str) -> tantivy.Query:
        """Its first word may end a longer one, and its last may begin one."""
        first, *rest = (
            f"(?i){word}" for word in f".*{' '.join(word_patterns(phrase))}.*".split(" ")
        )
        if rest:
            return tantivy.Query.regex_phrase_query(self._schema, "text", [first, *rest])
        return tantivy.Query.regex_query(self._schema, "text", first)


def _main(folder: str) -> None:
    if sys.platform != "win32":
        os.nice(10)
    try:
        with suppress(KeyboardInterrupt):
            build_index(Workspace.existing(folder))
    except (OSError, ValueError, VvbError) as error:
        sys.exit(f"The search index could not be made, so searches will be slow: {error}")


if __name__ == "__main__":
    _main(sys.argv[1])
