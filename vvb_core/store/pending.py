"""The samples that an evaluation has not resolved, kept on disk so that memory stays flat."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from vvb_core.benchmark.methods import Method
from vvb_core.store.images import ImageRef
from vvb_core.store.results import Connection
from vvb_core.store.sql import literal


class PendingSample(msgspec.Struct, frozen=True):
    sample_id: str
    sentence: str
    sha256: str | None = None
    linked_path: str | None = None
    methods: tuple[Method, ...] = ()

    @property
    def image(self) -> ImageRef:
        return ImageRef(self.sha256 or "", self.linked_path)


class PendingSamples:
    """Those of one sentence come together. `scratch` must outlive this."""

    def __init__(self, scratch: Path) -> None:
        self._listed = scratch / "listed.jsonl"
        self._pending = scratch / "pending.jsonl"
        self.in_scope = 0
        """Samples that can be evaluated, resolved or not."""
        self.without_input = 0
        """Samples that cannot, for lack of an image or a sentence."""

    def limit_to(self, samples: Iterable[PendingSample]) -> None:
        """Only these. One that names no image of its own has the workspace's."""
        with self._listed.open("wb") as file:
            file.writelines(msgspec.json.encode(each) + b"\n" for each in samples)

    def select(self, connection: Connection, evaluation: str, methods: Sequence[Method]) -> None:
        connection.execute(f"CREATE OR REPLACE TEMP TABLE scope AS {self._scope()}")
        usable = "sha256 IS NOT NULL AND sentence IS NOT NULL"
        total, self.in_scope = connection.execute(
            f"SELECT count(*), count(*) FILTER ({usable}) FROM scope"
        ).fetchall()[0]
        self.without_input = total - self.in_scope
        connection.execute(
            f"""
            COPY (
                SELECT sample_id, sentence, sha256, linked_path, list(method) AS methods
                FROM (FROM scope, unnest([{", ".join(map(literal, methods))}]) AS wanted (method))
                ANTI JOIN (
                    FROM decision_masks
                    WHERE evaluation = {literal(evaluation)} AND supported IS NOT NULL
                ) USING (sample_id, method)
                WHERE {usable} GROUP BY ALL ORDER BY sentence, sample_id
            ) TO {literal(str(self._pending))} (FORMAT json)
            """
        )

    def __iter__(self) -> Iterator[PendingSample]:
        with self._pending.open("rb") as file:
            for line in file:
                yield msgspec.json.decode(line, type=PendingSample)

    def _scope(self) -> str:
        stored = (
            "SELECT sample_id, sentence, sha256, linked_path FROM samples "
            "LEFT JOIN images ON sha256 = image_sha256 LEFT JOIN scenarios USING (scenario_id)"
        )
        if not self._listed.exists():
            return stored
        return f"""
            SELECT DISTINCT sample_id, listed.sentence,
                coalesce(listed.sha256, stored.sha256) AS sha256, stored.linked_path
            FROM read_json(
                {literal(str(self._listed))}, format = 'newline_delimited',
                columns = {{sample_id: 'VARCHAR', sentence: 'VARCHAR', sha256: 'VARCHAR'}}
            ) AS listed LEFT JOIN ({stored}) AS stored USING (sample_id)
        """
