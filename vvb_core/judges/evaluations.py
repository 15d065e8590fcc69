"""SAE and IAE as judges: the majority of an evaluation's verifiers, under one method."""

from vvb_core.benchmark.judges import Judge
from vvb_core.benchmark.methods import METHOD_DESCRIPTIONS, METHODS, Method
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.decisions import ALL_KNOWN, Decisions
from vvb_core.store.evaluations import Evaluation, list_evaluations
from vvb_core.store.workspace import Workspace


def method_judge(evaluation: Evaluation, method: Method) -> Judge:
    decided_by = "one verifier" if evaluation.is_pilot else "the majority of three verifiers"
    return Judge(
        name=f"{evaluation.name}/{method}",
        method=method,
        title=method.upper(),
        description=f"{METHOD_DESCRIPTIONS[method]}, judged by {decided_by}",
        source=evaluation.name,
        source_title=f"evaluation {evaluation.title}",
        simulated=evaluation.simulated,
        evaluation=evaluation.name,
    )


@cached_by_revision
def judges(workspace: Workspace) -> list[Judge]:
    """The methods that have decided on some sample. The newest evaluation's come first."""
    with workspace.results.read() as connection:
        evaluations = list_evaluations(connection)
        query = "SELECT DISTINCT evaluation, method FROM decision_masks WHERE supported IS NOT NULL"
        decided = set(connection.execute(query).fetchall())
    return [
        method_judge(evaluation, method)
        for evaluation in evaluations
        for method in METHODS
        if (evaluation.name, method) in decided
    ]


def decisions(workspace: Workspace, judge: Judge) -> Decisions:
    """Nothing is known of a sample until all its verifiers have answered."""
    with workspace.results.read() as connection:
        columns = connection.execute(
            """
            SELECT sample_id, coalesce(supported, 0) AS supported,
                CASE WHEN supported IS NULL THEN 0 ELSE $all END AS known
            FROM decision_masks WHERE evaluation = $evaluation AND method = $method
            ORDER BY sample_id
            """,
            {"all": ALL_KNOWN, "evaluation": judge.evaluation, "method": judge.method},
        ).fetchnumpy()
    return Decisions.of_columns(judge, columns)


def revision(workspace: Workspace) -> object:
    return workspace.results.revision
