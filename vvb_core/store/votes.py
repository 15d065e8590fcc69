"""An evaluation's votes as arrays, one row a sample."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.benchmark.samples import source_dimension_in
from vvb_core.store.evaluations import Evaluation
from vvb_core.store.results import Connection
from vvb_core.store.sql import literal

_NO_ANSWER = -1


@dataclass(frozen=True)
class SystemVotes:
    conditions: list[Condition]
    """Those with a sample that was put to the verifiers, whether or not they answered."""
    condition: NDArray[np.int32]
    """Each sample's place in `conditions`."""
    scenario: NDArray[np.int32]
    """Each sample's place in the evaluation's `scenario_ids`."""
    yes: NDArray[np.int16]
    """Samples x methods x verifiers. Bit n is the vote on orientation n. Mind `resolved`."""
    resolved: NDArray[np.bool_]
    """Samples x methods: whether every verifier of that method answered."""


@dataclass(frozen=True)
class Votes:
    scenario_ids: list[str]
    """Sorted, as the bootstrap needs them."""
    source_dimensions: list[str | None]
    by_system: dict[str, SystemVotes]


def read_votes(connection: Connection, evaluation: Evaluation) -> Votes:
    seats = range(1, len(evaluation.verifiers) + 1)
    answers = {
        f"{method}_{seat}": f"max(yes_{seat}) FILTER (method = '{method}')"
        for method in METHODS
        for seat in seats
    }
    columns = ", ".join(f"coalesce({sql}, {_NO_ANSWER}) AS {name}" for name, sql in answers.items())
    # Text stays in DuckDB: only whole numbers cross into NumPy for each sample.
    connection.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE voted AS
        SELECT * EXCLUDE (sample_id, image_sha256, prompt) FROM samples JOIN (
            SELECT sample_id, {columns} FROM vote_masks
            WHERE evaluation = {literal(evaluation.name)} GROUP BY sample_id
        ) USING (sample_id);
        CREATE OR REPLACE TEMP TABLE voted_scenarios AS
        SELECT scenario_id, (row_number() OVER (ORDER BY scenario_id) - 1)::INTEGER AS scenario
        FROM (SELECT DISTINCT scenario_id FROM voted);
        CREATE OR REPLACE TEMP TABLE voted_conditions AS
        SELECT *, (row_number() OVER (ORDER BY system, language, cue) - 1)::INTEGER AS place
        FROM (SELECT DISTINCT system, language, cue FROM voted)
        """
    )
    scenarios = connection.execute(
        "SELECT scenario_id, source_dimension FROM voted_scenarios "
        "LEFT JOIN scenarios USING (scenario_id) ORDER BY scenario"
    ).fetchall()
    conditions: dict[str, list[Condition]] = {}
    query = "SELECT system, language, cue FROM voted_conditions ORDER BY place"
    for system, language, cue in connection.execute(query).fetchall():
        conditions.setdefault(system, []).append(Condition(language, cue))
    arrays = connection.execute(
        f"SELECT place, scenario, {', '.join(answers)} FROM voted JOIN voted_scenarios "
        "USING (scenario_id) JOIN voted_conditions USING (system, language, cue) ORDER BY place"
    ).fetchnumpy()

    place, scenario = (np.asarray(arrays[name], np.int32) for name in ("place", "scenario"))
    yes = np.stack([np.asarray(arrays[name], np.int16) for name in answers], axis=1)
    yes = yes.reshape(len(place), len(METHODS), len(seats))
    resolved = np.all(yes != _NO_ANSWER, axis=2)
    by_system, first = {}, 0
    for system, own in conditions.items():
        rows = slice(*np.searchsorted(place, [first, first + len(own)]))
        by_system[system] = SystemVotes(
            own, place[rows] - first, scenario[rows], yes[rows], resolved[rows]
        )
        first += len(own)
    return Votes(
        [scenario_id for scenario_id, _ in scenarios],
        [source or source_dimension_in(scenario_id) for scenario_id, source in scenarios],
        by_system,
    )


def resolved_masks(
    connection: Connection, evaluation: Evaluation
) -> dict[str, dict[Method, tuple[int, ...]]]:
    """For every sample that was put to the verifiers, their votes under the resolved methods."""
    seats = ", ".join(f"yes_{seat}" for seat in range(1, len(evaluation.verifiers) + 1))
    found: dict[str, dict[Method, tuple[int, ...]]] = {}
    for sample_id, method, *yes in connection.execute(
        f"SELECT sample_id, method, {seats} FROM vote_masks "
        f"WHERE evaluation = {literal(evaluation.name)} ORDER BY sample_id"
    ).fetchall():
        resolved = found.setdefault(sample_id, {})
        if None not in yes:
            resolved[method] = tuple(yes)
    return found
