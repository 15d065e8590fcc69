"""Which judges a link asks for. Every page, saved step and export reads a link's source here."""

from collections.abc import Sequence

from vvb_core.analysis.query import Parameters, Query
from vvb_core.benchmark.judges import Judge
from vvb_core.errors import InputError, some_of
from vvb_core.judges import choose_judges, list_judges, sources_of
from vvb_core.store.workspace import Workspace

SOURCE_PARAMETERS = ("published", "evaluation", "judge")


def linked_judges(workspace: Workspace, query: Query) -> list[Judge]:
    """Those of `evaluation` and each `judge`, else the default's. Empty if there is no judge."""
    parameters = Parameters(query)
    names, evaluation = parameters.values("judge"), parameters.last("evaluation")
    if not (names or evaluation or list_judges(workspace)):
        return []
    return choose_judges(workspace, names, evaluation)


def judge_in_focus(judges: Sequence[Judge], query: Query) -> Judge:
    """For a view of one judge at a time: the one that `method` names, by its name or its method.

    By default it is the first source's last judge. For an evaluation that is IAE, the paper's own.
    """
    asked = Parameters(query).last("method")
    if asked is None:
        return [each for each in judges if each.source == judges[0].source][-1]
    named = [each for each in judges if each.name == asked]
    if found := named or [each for each in judges if each.method == asked.lower()]:
        return found[0]
    allowed = some_of((focus_key(each, judges) for each in judges), 12)
    raise InputError(f"The link has method={asked:.80}, but method is one of: {allowed}.")


def focus_key(judge: Judge, judges: Sequence[Judge]) -> str:
    """What `method` is in a link to this judge: its method where that is enough, else its name."""
    alone = sum(judge.method in (each.method, each.name) for each in judges) == 1
    return judge.method if alone and judge.evaluation else judge.name


def judges_query(workspace: Workspace, judges: Sequence[Judge]) -> dict[str, list[str]]:
    """The parameters that name exactly these judges, so that a link outlasts the next import."""
    names: list[str] = []
    for source in sources_of(judges):
        own = [each for each in judges if sources_of([each]) == [source]]
        is_whole = own == choose_judges(workspace, [source])
        names += [source] if is_whole else [each.name for each in own]
    if names and names[0] == judges[0].evaluation:
        return {"evaluation": names[:1], **({"judge": names[1:]} if names[1:] else {})}
    return {"judge": names} if names else {}
