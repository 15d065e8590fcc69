"""The images that a study can be drawn from, and the items of each that it may ask about."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.construction.catalogue import read_catalogue
from vvb_core.errors import InputError
from vvb_core.stats.undefined import Mask
from vvb_core.store.evaluations import Evaluation, find_evaluation, list_evaluations
from vvb_core.store.images import ImageRef
from vvb_core.store.samples import Drawable, drawable_samples
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design
from vvb_core.studies.record import StudyRecord

Differences = Mapping[str, int]
"""For each sample that two judges both decided, the orientations on which they differ, as bits."""


@dataclass(frozen=True, kw_only=True)
class Population:
    evaluation: Evaluation | None
    members: list[Drawable]
    resolved: int
    """How many images there were before the design's conditions were applied."""


def find_population(
    workspace: Workspace,
    design: Design,
    evaluation_name: str | None = None,
    *,
    direct: bool = False,
    differences: Differences | None = None,
) -> Population:
    """The images whose files are there, and which meet the design's conditions.

    A `direct` study uses an evaluation only if it names one. Without `differences`, the two
    judges of a focused study are the evaluation's methods.
    """
    with workspace.results.read() as connection:
        wanted = evaluation_name is not None or (not direct and list_evaluations(connection))
        evaluation = find_evaluation(connection, evaluation_name) if wanted else None
        members = drawable_samples(connection, evaluation)
    resolved = len(members)
    if differences is not None:
        members = [
            replace(each, disputed=differences[each.sample.sample_id])
            for each in members
            if each.sample.sample_id in differences
        ]
    elif evaluation is None and (design.focus or design.sampling == "disagreement"):
        raise InputError(
            "Finding where SAE and IAE disagree takes an evaluation, and this study has none. "
            "Name one, or focus the study on two other judges."
        )
    members = _eligible(workspace, members, design)
    if design.sampling == "disagreement":
        members = [m for m in members if m.disputed & design.eligible_mask(m.source_dimension)]
    if design.sampling == "picked":
        picks = set(design.picks)
        members = [each for each in members if each.sample.sample_id in picks]
    members = [each for each in members if _is_there(workspace, each.image)]
    return Population(evaluation=evaluation, members=members, resolved=resolved)


def population_ids(workspace: Workspace, record: StudyRecord) -> list[str] | None:
    """The samples that a plain random study with this one's settings would be drawn from today.

    None if the study's evaluation has been removed.
    """
    with workspace.results.read() as connection:
        held = {each.name: each for each in list_evaluations(connection)}
        if record.evaluation is not None and record.evaluation not in held:
            return None
        members = drawable_samples(connection, held.get(record.evaluation or ""))
    return [each.sample.sample_id for each in _eligible(workspace, members, record.design)]


def item_masks(members: list[Drawable], design: Design) -> tuple[Mask, Mask]:
    """Which items may be asked, and on which the two judges differ, as images x orientations."""
    bits = 1 << np.arange(len(ORIENTATIONS))
    eligible = np.array([design.eligible_mask(each.source_dimension) for each in members], int)
    disputed = np.array([each.disputed for each in members], int) & eligible
    return eligible[:, None] & bits > 0, disputed[:, None] & bits > 0


def _eligible(workspace: Workspace, members: list[Drawable], design: Design) -> list[Drawable]:
    # An image that the organiser picks by its id is asked for, whatever became of its scenario.
    if not (design.include_retired or design.picks):
        retired = {key for key, each in read_catalogue(workspace).items() if not each.is_retained}
        members = [each for each in members if each.sample.scenario_id not in retired]
    if design.own_dimension:
        return [each for each in members if design.eligible_mask(each.source_dimension)]
    return members


def _is_there(workspace: Workspace, image: ImageRef) -> bool:
    if image.linked_path and Path(image.linked_path).exists():
        return True
    return workspace.images.path(image.sha256).exists()
