"""From the names that a user gave, or left out, to judges."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from vvb_core.benchmark.judges import Judge
from vvb_core.errors import InputError, some_of
from vvb_core.judges.closed_studies import study_rows
from vvb_core.judges.registry import list_judges
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.evaluations import SeveralSourcesError, find_evaluation
from vvb_core.store.meta import read_meta, write_meta
from vvb_core.store.workspace import Workspace


def choose_judges(
    workspace: Workspace, names: Iterable[str] = (), evaluation: str | None = None
) -> list[Judge]:
    """The judges of `evaluation`, then those named. An evaluation's name stands for its methods.

    With no name at all, the judges of the default source.
    """
    judges = list_judges(workspace)
    chosen = [] if evaluation is None else _of_evaluation(workspace, judges, evaluation)
    for name in names:
        chosen += _named(workspace, judges, name)
    if chosen:
        return list(dict.fromkeys(chosen))
    if source := default_source(workspace):
        return _named(workspace, judges, source)
    if judges:
        raise SeveralSourcesError(sources_of(judges), "--judge", lost=_chosen_default(workspace))
    raise InputError(_NO_JUDGE)


def sources_of(judges: Sequence[Judge]) -> list[str]:
    """The names that stand for these judges: an evaluation's once, and each other judge's."""
    return list(dict.fromkeys(each.evaluation or each.name for each in judges))


def default_source(workspace: Workspace) -> str | None:
    """What the user chose; else the only evaluation; else the only judge. None if that is open.

    No source takes over from another unasked. Tables and studies that came after an evaluation
    are usually there to check it, so it stays the default beside them.
    """
    judges = list_judges(workspace)
    sources = sources_of(judges)
    if chosen := _chosen_default(workspace):
        return chosen if chosen in sources else None
    if len(sources) == 1:
        return sources[0]
    evaluations = sources_of([each for each in judges if each.evaluation])
    if len(evaluations) == 1 and _came_first(workspace, evaluations[0], judges):
        return evaluations[0]
    return None


def set_default_source(workspace: Workspace, name: str) -> str:
    """Makes an evaluation, a table or a closed study the default, and returns its name."""
    (source,) = sources_of(choose_judges(workspace, [name]))
    with workspace.results.write() as connection:
        write_meta(connection, "default_source", source)
    return source


_NO_JUDGE = (
    "The workspace holds no evaluation and no other judge. Close a study with `vvb study close`, "
    "import a judge's table with `vvb import TABLE --judge NAME`, import a run folder or a "
    "votes.json.gz with `vvb import PATH`, run `vvb evaluate`, or name another workspace with "
    "--workspace."
)


@cached_by_revision
def _chosen_default(workspace: Workspace) -> str | None:
    with workspace.results.read() as connection:
        return read_meta(connection, "default_source")


def _came_first(workspace: Workspace, evaluation: str, judges: Sequence[Judge]) -> bool:
    """Whether it was there before any table was imported, and before any study was closed."""
    added, first_table = _arrivals(workspace, evaluation)
    sources = {each.source for each in judges}
    closed = study_rows(workspace, "SELECT name, closed_at FROM studies WHERE closed_at NOT NULL")
    others = [datetime.fromisoformat(at) for name, at in closed if name in sources]
    return all(added <= at.replace(tzinfo=None) for at in (*others, first_table or added))


@cached_by_revision
def _arrivals(workspace: Workspace, evaluation: str) -> tuple[datetime, datetime | None]:
    """When the evaluation was added, and when the first table was. Both are in UTC."""
    with workspace.results.read() as connection:
        ((added, first_table),) = connection.execute(
            "SELECT added_at, (SELECT min(added_at) FROM judges) "
            "FROM evaluations WHERE evaluation = ?",
            [evaluation],
        ).fetchall()
    return added, first_table


def _named(workspace: Workspace, judges: Sequence[Judge], name: str) -> list[Judge]:
    if found := [each for each in judges if name in (each.name, each.evaluation)]:
        return found
    if workspace.studies.value("SELECT 1 FROM studies WHERE name = ? AND closed_at IS NULL", name):
        raise InputError(
            f"The study {name} is still open, so its reviewers' majority is not shown anywhere. "
            "Close it first, on the Studies page or with `vvb study close`."
        )
    known = some_of((each.name for each in judges), 12)
    remedy = f"The workspace holds: {known}." if judges else _NO_JUDGE
    raise InputError(f"There is no judge named {name}. {remedy}")


def _of_evaluation(workspace: Workspace, judges: Sequence[Judge], name: str) -> list[Judge]:
    if found := [each for each in judges if each.evaluation == name]:
        return found
    with workspace.results.read() as connection:
        evaluation = find_evaluation(connection, name)
    raise InputError(
        f"Evaluation {evaluation.title} has no sample that all its verifiers answered, so "
        "nothing can be scored. Finish or retry its run, and import it again."
    )
