"""Finding evaluations."""

from dataclasses import dataclass
from datetime import UTC, datetime

from vvb_core.errors import InputError, some_of
from vvb_core.store.results import Connection


@dataclass(frozen=True)
class Evaluation:
    name: str
    verifiers: tuple[str, ...]
    proposers: tuple[str, ...]
    simulated: bool
    source: str
    added_at: datetime

    @property
    def label(self) -> str:
        return f"{self.name} (simulated)" if self.simulated else self.name


def list_evaluations(connection: Connection) -> list[Evaluation]:
    """Newest first."""
    rows = connection.execute(
        "SELECT evaluation, verifiers, coalesce(proposers, []), coalesce(simulated, false), "
        "source, added_at FROM evaluations ORDER BY added_at DESC, evaluation"
    ).fetchall()
    return [
        Evaluation(
            name, tuple(verifiers), tuple(proposers), simulated, source, at.replace(tzinfo=UTC)
        )
        for name, verifiers, proposers, simulated, source, at in rows
    ]


def find_evaluation(connection: Connection, name: str | None = None) -> Evaluation:
    """The named evaluation, or else the newest."""
    evaluations = list_evaluations(connection)
    if not evaluations:
        raise InputError(
            "The workspace holds no evaluation. Import a run folder or a votes.json.gz first, "
            "with `vvb import PATH`, or name another workspace with --workspace."
        )
    for evaluation in evaluations:
        if name in (None, evaluation.name):
            return evaluation
    known = some_of(each.name for each in evaluations)
    raise InputError(f"There is no evaluation named {name}. The workspace holds: {known}.")
