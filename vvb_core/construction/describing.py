"""Giving a sentence to a scenario that is known only from the names of its images or votes."""

from dataclasses import dataclass

from vvb_core.benchmark.samples import source_dimension_in
from vvb_core.construction.sentences import checked_sentence
from vvb_core.errors import InputError
from vvb_core.formats.scenarios import dimension_code
from vvb_core.formats.text import without_broken_characters
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.changes import Changes
from vvb_core.store.rows import ScenarioRow
from vvb_core.store.scenario_log import Typed, log
from vvb_core.store.scenarios import AFTER_THE_IMAGES, read_scenarios
from vvb_core.store.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Undescribed:
    id: str
    source_dimension: str | None
    samples: int
    images: list[str]
    """The hashes of a few."""
    prompts: list[str]
    """A few of those that came with its images, the shortest first."""


@cached_by_revision
def undescribed_scenarios(workspace: Workspace) -> dict[str, Undescribed]:
    with workspace.results.read() as connection:
        rows = connection.execute(
            """
            SELECT scenario_id, any_value(source_dimension), count(*),
                min(sha256, 4), list(DISTINCT prompt) FILTER (prompt IS NOT NULL)
            FROM scenarios JOIN samples USING (scenario_id)
            LEFT JOIN images ON sha256 = image_sha256
            WHERE sentence IS NULL GROUP BY scenario_id ORDER BY scenario_id
            """
        ).fetchall()
    return {
        scenario_id: Undescribed(
            id=scenario_id,
            source_dimension=dimension or source_dimension_in(scenario_id),
            samples=samples,
            images=list(dict.fromkeys(images or ())),
            prompts=sorted(prompts or (), key=lambda prompt: (len(prompt), prompt))[:3],
        )
        for scenario_id, dimension, samples, images, prompts in rows
    }


def describe_scenario(
    workspace: Workspace, scenario_id: str, sentence: str, dimension: str | None = None
) -> None:
    """It keeps its id and its images. From then on it is edited like any other scenario."""
    log(workspace, Typed(scenario_id, {"sentence": without_broken_characters(sentence)}))
    row = ScenarioRow(
        origin="The edit",
        scenario_id=scenario_id,
        sentence=checked_sentence(sentence, "The sentence"),
        source_dimension=dimension_code(dimension, "The dimension"),
        written_by=AFTER_THE_IMAGES,
    )
    with Changes() as changes, workspace.results.write() as connection:
        now = read_scenarios(connection, [scenario_id]).get(scenario_id)
        if now and now.sentence != row.sentence:
            raise InputError(
                f"{scenario_id} was given the sentence “{now.sentence}” meanwhile, so yours was "
                "not saved. It is kept under History on the Scenarios page."
            )
        changes.add([row])
        changes.apply(connection)
