"""Where each sample stands in the design: its system, condition and scenario, as arrays."""

import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.samples import source_dimension_in
from vvb_core.store.decisions import SampleIds
from vvb_core.store.results import Connection


@dataclass(frozen=True, kw_only=True)
class PlacedScenario:
    id: str
    source_dimension: str | None
    cluster: str
    """Equal for scenarios with one sentence, which are not independent evidence."""


@dataclass(frozen=True, kw_only=True)
class Placements:
    sample_ids: SampleIds
    """Sorted."""
    arms: list[tuple[str, Condition]]
    """Each system under each of its conditions, sorted."""
    arm: NDArray[np.int32]
    """Each sample's place in `arms`."""
    scenarios: list[PlacedScenario]
    """Sorted by id, as the bootstrap needs them."""
    scenario: NDArray[np.int32]
    """Each sample's place in `scenarios`."""


def read_placements(connection: Connection) -> Placements:
    connection.execute(
        """
        CREATE OR REPLACE TEMP TABLE placed_scenarios AS
        SELECT scenario_id, (row_number() OVER (ORDER BY scenario_id) - 1)::INTEGER AS scenario
        FROM (SELECT DISTINCT scenario_id FROM samples);
        CREATE OR REPLACE TEMP TABLE placed_arms AS
        SELECT *, (row_number() OVER (ORDER BY system, language, cue) - 1)::INTEGER AS arm
        FROM (SELECT DISTINCT system, language, cue FROM samples)
        """
    )
    scenarios = connection.execute(
        "SELECT scenario_id, source_dimension, sentence FROM placed_scenarios "
        "LEFT JOIN scenarios USING (scenario_id) ORDER BY scenario"
    ).fetchall()
    arms = connection.execute("SELECT system, language, cue FROM placed_arms ORDER BY arm")
    named_arms = [(system, Condition(language, cue)) for system, language, cue in arms.fetchall()]
    columns = connection.execute(
        "SELECT sample_id, arm, scenario FROM samples JOIN placed_scenarios USING (scenario_id) "
        "JOIN placed_arms USING (system, language, cue) ORDER BY sample_id"
    ).fetchnumpy()
    return Placements(
        sample_ids=np.asarray(columns["sample_id"], object),
        arms=named_arms,
        arm=np.asarray(columns["arm"], np.int32),
        scenarios=[
            PlacedScenario(
                id=scenario_id,
                source_dimension=source or source_dimension_in(scenario_id),
                cluster=cluster_of(scenario_id, sentence),
            )
            for scenario_id, source, sentence in scenarios
        ],
        scenario=np.asarray(columns["scenario"], np.int32),
    )


def cluster_of(scenario_id: str, sentence: str | None) -> str:
    """A scenario's sentence without differences of case and spacing; lacking one, its id."""
    words = unicodedata.normalize("NFC", sentence or "").casefold().split()
    return f"sentence {' '.join(words)}" if words else f"id {scenario_id}"
