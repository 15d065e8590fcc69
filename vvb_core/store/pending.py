"""The samples that an evaluation has not resolved, kept on disk so that memory stays flat."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from vvb_core.benchmark.methods import Method
from vvb_core.store.images import ImageRef
from vvb_core.store.results import Connection

_STORED = (
    "SELECT sample_id, scenario_id, sentence, sha256, linked_path FROM samples "
    "LEFT JOIN images ON sha256 = image_sha256 LEFT JOIN scenarios USING (scenario_id)"
)
_LISTED = f"""
    SELECT DISTINCT sample_id, listed.scenario_id,
        coalesce(listed.sentence, stored.sentence) AS sentence,
        coalesce(listed.sha256, stored.sha256) AS sha256, stored.linked_path
    FROM read_json(
        $listed, format = 'newline_delimited',
        columns = {{
            sample_id: 'VARCHAR', scenario_id: 'VARCHAR', sentence: 'VARCHAR', sha256: 'VARCHAR'
        }}
    ) AS listed LEFT JOIN ({_STORED}) AS stored USING (sample_id)
"""
_ROWS_AT_A_TIME = 2000


class ListedSample(msgspec.Struct, frozen=True, kw_only=True):
    """What it leaves out is taken from the workspace."""

    sample_id: str
    scenario_id: str
    sentence: str | None = None
    sha256: str | None = None


class PendingSample(msgspec.Struct, frozen=True, kw_only=True):
    sample_id: str
    sentence: str
    sha256: str
    linked_path: str | None
    methods: tuple[Method, ...]

    @property
    def image(self) -> ImageRef:
        return ImageRef(self.sha256, self.linked_path)


class PendingSamples:
    """Those of one sentence come together. `scratch` must outlive this."""

    def __init__(self, scratch: Path, *, retired: Collection[str] = ()) -> None:
        """The samples of the `retired` scenarios are left out."""
        self._listed = scratch / "listed.jsonl"
        self._pending = scratch / "pending.jsonl"
        self._retired = sorted(retired)
        self.in_scope = 0
        """Samples that can be evaluated, resolved or not."""
        self.without_image = 0
        self.without_sentence = 0
        self.of_retired_scenarios = 0

    def limit_to(self, samples: Iterable[ListedSample]) -> None:
        with self._listed.open("wb") as file:
            file.writelines(msgspec.json.encode(each) + b"\n" for each in samples)

    def select(self, connection: Connection, evaluation: str, methods: Sequence[Method]) -> None:
        # Lists are passed as JSON, because binding one makes DuckDB import pandas.
        listed = {"listed": str(self._listed)} if self._listed.exists() else {}
        connection.execute(
            f"""
            CREATE OR REPLACE TEMP TABLE scope AS SELECT *, CASE
                WHEN scenario_id IN (SELECT unnest(from_json($retired, '["VARCHAR"]')))
                    THEN 'retired'
                WHEN sha256 IS NULL THEN 'no image'
                WHEN sentence IS NULL THEN 'no sentence'
                ELSE 'usable' END AS state
            FROM ({_LISTED if listed else _STORED})
            """,
            {"retired": msgspec.json.encode(self._retired).decode(), **listed},
        )
        counts = dict(connection.execute("SELECT state, count(*) FROM scope GROUP BY 1").fetchall())
        self.in_scope = counts.get("usable", 0)
        self.without_image = counts.get("no image", 0)
        self.without_sentence = counts.get("no sentence", 0)
        self.of_retired_scenarios = counts.get("retired", 0)
        pending = connection.execute(
            """
            SELECT to_json({
                sample_id: sample_id, sentence: sentence, sha256: sha256,
                linked_path: linked_path, methods: list(method ORDER BY method DESC)
            })
            FROM (FROM scope, unnest(from_json($methods, '["VARCHAR"]')) AS wanted (method))
            ANTI JOIN (
                FROM decision_masks WHERE evaluation = $evaluation AND supported IS NOT NULL
            ) USING (sample_id, method)
            WHERE state = 'usable'
            GROUP BY sample_id, sentence, sha256, linked_path ORDER BY sentence, sample_id
            """,
            {"methods": msgspec.json.encode(methods).decode(), "evaluation": evaluation},
        )
        with self._pending.open("w", encoding="utf-8", newline="\n") as file:
            while rows := pending.fetchmany(_ROWS_AT_A_TIME):
                file.writelines(f"{line}\n" for (line,) in rows)

    def __iter__(self) -> Iterator[PendingSample]:
        with self._pending.open("rb") as file:
            for line in file:
                yield msgspec.json.decode(line, type=PendingSample)


def current_images(connection: Connection, sample_ids: Collection[str]) -> dict[str, str | None]:
    """The hash of each sample's image, for those that the workspace holds."""
    query = "SELECT sample_id, image_sha256 FROM samples WHERE sample_id IN (SELECT unnest(?))"
    return dict(connection.execute(query, [list(sample_ids)]).fetchall())
