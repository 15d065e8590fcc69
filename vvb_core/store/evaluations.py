"""Finding evaluations."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from vvb_core.errors import InputError, some_of
from vvb_core.store.meta import read_meta
from vvb_core.store.results import Connection


class SeveralSourcesError(InputError):
    """None was named and none is the default. Taking the newest could score the wrong votes."""

    def __init__(self, sources: Sequence[str], option: str, *, lost: str | None = None) -> None:
        """`lost` is a chosen default that cannot be used now."""
        held = "The workspace holds several sources of decisions"
        if lost:
            held = (
                f"The default source, {lost}, cannot be used now, as when a study is open again. "
                "The workspace also holds"
            )
        super().__init__(
            f"{held}: {some_of(sources, 12)}. Name one with {option} NAME, or make one the "
            "default with `vvb judges default NAME`."
        )


@dataclass(frozen=True)
class Evaluation:
    name: str
    verifiers: tuple[str, ...]
    proposers: tuple[str, ...]
    simulated: bool
    source: str
    added_at: datetime

    @property
    def is_pilot(self) -> bool:
        return self.title != self.name

    @property
    def title(self) -> str:
        return evaluation_title(self.name, self.verifiers)

    @property
    def label(self) -> str:
        return f"{self.title} (simulated)" if self.simulated else self.title


def evaluation_title(name: str, verifiers: Sequence[str]) -> str:
    """The name as people are shown it: one verifier is a pilot, not the benchmark's protocol."""
    return f"{name} (pilot)" if len(verifiers) == 1 else name


def check_name(name: str | None) -> None:
    if name is not None and not (name.strip() and name.isprintable()):
        raise InputError("An evaluation's name must be one line of text, and not blank.")


def stored_settings(connection: Connection) -> dict[str, str | None]:
    """What shaped each evaluation's votes, where that is known."""
    return dict(connection.execute("SELECT evaluation, settings FROM evaluations").fetchall())


def has_votes(connection: Connection, name: str) -> bool:
    answered = "coalesce(yes_1, yes_2, yes_3) IS NOT NULL"
    query = f"FROM vote_masks WHERE evaluation = ? AND {answered} LIMIT 1"
    return connection.execute(query, [name]).fetchone() is not None


def list_evaluations(connection: Connection) -> list[Evaluation]:
    """Newest first."""
    rows = connection.execute(
        "SELECT evaluation, verifiers, coalesce(proposers, []), coalesce(simulated, false), "
        "source, added_at FROM evaluations ORDER BY added_at DESC, evaluation"
    ).fetchall()
    return [
        Evaluation(
            name=name,
            verifiers=tuple(verifiers),
            proposers=tuple(proposers),
            simulated=simulated,
            source=source,
            added_at=at.replace(tzinfo=UTC),
        )
        for name, verifiers, proposers, simulated, source, at in rows
    ]


def find_evaluation(connection: Connection, name: str | None = None) -> Evaluation:
    """The named evaluation; else the only one; else the one that the user made the default."""
    evaluations = list_evaluations(connection)
    if not evaluations:
        raise InputError(
            "The workspace holds no evaluation. Import a run folder or a votes.json.gz with "
            "`vvb import PATH`, run `vvb evaluate`, or name another workspace with --workspace."
        )
    if name is None and len(evaluations) == 1:
        return evaluations[0]
    wanted = read_meta(connection, "default_source") if name is None else name
    for evaluation in evaluations:
        if evaluation.name == wanted:
            return evaluation
    if name is None:
        raise SeveralSourcesError([each.name for each in evaluations], "--evaluation")
    known = some_of(each.name for each in evaluations)
    raise InputError(f"There is no evaluation named {name}. The workspace holds: {known}.")
