"""What a workspace already holds, as far as that decides how new files are named."""

from collections.abc import Collection
from functools import cached_property

from vvb_core.benchmark.samples import UNNAMED_SYSTEM, Sample, parse_sample_id
from vvb_core.importing.layout import composed
from vvb_core.store.samples import find_samples
from vvb_core.store.workspace import Workspace


class Held:
    """Each question is put to the database once, and only if it comes up."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._coming: dict[str, Sample] = {}
        self.coming_sentences: dict[str, str] = {}
        """Those that this import brings, by scenario id."""

    def expect_sample(self, sample: Sample) -> None:
        """Counts in a sample that this import brings, and whose id does not say what it is."""
        self._coming[sample.sample_id] = sample

    def samples(self, sample_ids: Collection[str]) -> dict[str, Sample]:
        stored = {}
        if sample_ids and self._workspace.results.path.exists():
            with self._workspace.results.read() as connection:
                stored = find_samples(connection, sample_ids)
        return stored | {key: each for key, each in self._coming.items() if key in sample_ids}

    def sample_named(self, text: str) -> Sample | None:
        return self._unnamed.get(text) or parse_sample_id(composed(text))

    def as_held(self, sample: Sample) -> Sample:
        """An id that went under the system `unnamed` stays there, whatever its parts now say."""
        return self._unnamed.get(sample.sample_id, sample)

    def has_sentence(self, scenario_id: str) -> bool:
        return scenario_id in self.coming_sentences or scenario_id in self._with_sentence

    def has_judge(self, name: str) -> bool:
        return name in self._column("SELECT judge FROM judges")

    def spelling(self, field: str, part: str) -> str:
        """The system or scenario of the workspace that differs from `part` only in its case."""
        spellings = self._spellings.get(field, {}).get(part.casefold(), [part])
        return part if part in spellings else spellings[0]

    @cached_property
    def _unnamed(self) -> dict[str, Sample]:
        query = "SELECT sample_id FROM samples WHERE system = ?"
        return self.samples(self._column(query, UNNAMED_SYSTEM))

    @cached_property
    def _with_sentence(self) -> set[str]:
        return self._column("SELECT scenario_id FROM scenarios WHERE sentence IS NOT NULL")

    @cached_property
    def _spellings(self) -> dict[str, dict[str, list[str]]]:
        queries = {
            "system": "SELECT DISTINCT system FROM samples",
            "scenario": "SELECT scenario_id FROM scenarios",
        }
        found: dict[str, dict[str, list[str]]] = {field: {} for field in queries}
        for field, query in queries.items():
            for name in sorted(self._column(query)):
                found[field].setdefault(name.casefold(), []).append(name)
        return found

    def _column(self, query: str, *parameters: str) -> set[str]:
        # Reading a workspace that does not exist would build an empty database each time.
        if not self._workspace.results.path.exists():
            return set()
        with self._workspace.results.read() as connection:
            return {value for (value,) in connection.execute(query, parameters).fetchall()}
