"""From the names that a user gave, or left out, to judges."""

from collections.abc import Iterable, Sequence

from vvb_core.benchmark.judges import Judge
from vvb_core.errors import InputError, some_of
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
        raise SeveralSourcesError(sources_of(judges), "--judge")
    raise InputError(_NO_JUDGE)


def sources_of(judges: Sequence[Judge]) -> list[str]:
    """The names that stand for these judges: an evaluation's once, and each other judge's."""
    return list(dict.fromkeys(each.evaluation or each.name for each in judges))


def default_source(workspace: Workspace) -> str | None:
    """What the user chose; else the only evaluation; else the only judge. None if that is open.

    Tables and studies do not count beside an evaluation, which they are usually there to check.
    """
    judges = list_judges(workspace)
    if (chosen := _chosen_default(workspace)) in sources_of(judges):
        return chosen
    candidates = sources_of([each for each in judges if each.evaluation] or judges)
    return candidates[0] if len(candidates) == 1 else None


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
