"""Value scores of all the images that a study was drawn from, corrected by its reviewers."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from vvb_core.analysis.agreement.items import Grouping
from vvb_core.analysis.agreement.study_items import StudyItems, clusters_of, states_of
from vvb_core.analysis.agreement.study_judges import labels_of
from vvb_core.analysis.retired import logged_changes
from vvb_core.benchmark.dimensions import DIMENSIONS, STATES
from vvb_core.benchmark.systems import system_order
from vvb_core.judges import list_judges, read_decisions
from vvb_core.stats.agreement.ppi import FEWEST_IMAGES, Corrected, corrected_score
from vvb_core.stats.agreement.ratings import MISSING, cross_count
from vvb_core.stats.clusters import Interval
from vvb_core.stats.scores import Counts
from vvb_core.stats.undefined import Integers, Mask, Statistic, Undefined
from vvb_core.store.decisions import SampleIds
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design
from vvb_core.studies.population import population_ids
from vvb_core.studies.record import StudyRecord
from vvb_core.wording import counted

_UNREADABLE_ALLOWANCE = 0.01
"""The draw passes over images that cannot be read, so its count may be a little lower."""

_NO_EVIDENCE = Undefined("the judge finds neither orientation in any image")
_PARTLY_JUDGED = Undefined("the judge did not decide on all the images")
_NOT_RANDOM = {
    "picked": Undefined("the images were picked, so they are not a random sample"),
    "disagreement": Undefined("images on which SAE and IAE agree had no chance of being drawn"),
}


@dataclass(frozen=True, kw_only=True)
class CorrectedScore:
    system: str | None
    """None: all systems together."""
    dimension: str
    method: str
    """The judge's key among the models."""
    images: int
    reviewed_images: int
    uncorrected: Statistic
    corrected: Statistic
    interval: Interval | Undefined


def corrected_scores(workspace: Workspace, study: StudyItems) -> list[CorrectedScore] | Undefined:
    record = study.record
    if not study.judges:
        return Undefined("there is no judge whose scores to correct")
    if unfit := _unfit(record.design):
        return unfit
    if len(study.images) < FEWEST_IMAGES:
        return _too_few(len(study.images))
    held = {each.name: each for each in list_judges(workspace)}
    state = workspace.results.revision, logged_changes(workspace), record.evaluation, record.design
    population = _population(workspace, _Draw(state, record))
    if population is None or any(each.judge.name not in held for each in study.judges.values()):
        return Undefined(f"the workspace no longer holds the evaluation {record.evaluation}")
    sample_ids, systems, now = population.sample_ids, population.systems, len(population.sample_ids)
    drawn = [population.rows.get((each.sample.sample_id, each.sha256)) for each in study.images]
    if None in drawn or not 0 <= now - record.population <= _UNREADABLE_ALLOWANCE * now:
        return Undefined(
            f"the study was drawn from {counted(record.population, 'image')}, and that set has "
            f"changed since or some are unreadable: it now has {now:,}"
        )
    clusters = clusters_of(population.scenarios.names, study.sentences)
    scenarios = replace(clusters, of_item=clusters.of_item[population.scenarios.of_item])
    correction = _Correction(study, drawn=np.array(drawn), scenarios=scenarios)
    slices: dict[str | None, Mask] = {None: np.ones(now, dtype=bool)}
    if len(systems.names) > 1:
        slices |= {name: systems.of_item == place for place, name in enumerate(systems.names)}
    judged = {
        key: states_of(labels_of(read_decisions(workspace, held[each.judge.name]).on(sample_ids)))
        for key, each in study.judges.items()
    }
    scores = [
        correction.score(system, within, dimension, key, states[:, dimension])
        for system, within in slices.items()
        for dimension in np.flatnonzero(study.asked_states.any(axis=0)).tolist()
        for key, states in judged.items()
        if (states[within, dimension] != MISSING).any()
    ]
    return scores or Undefined("no judge decided on both ends of a dimension that was asked")


@dataclass(frozen=True)
class _Draw:
    """A study as a cache's key. New answers change its record, but not what it was drawn from."""

    state: Hashable
    record: StudyRecord = field(compare=False)


@dataclass(frozen=True, kw_only=True)
class _Population:
    sample_ids: SampleIds
    rows: dict[tuple[str, str], int]
    """By sample id and the hash of its image."""
    systems: Grouping
    scenarios: Grouping


@lru_cache(maxsize=2)
def _population(workspace: Workspace, draw: _Draw) -> _Population | None:
    if (sample_ids := population_ids(workspace, draw.record)) is None:
        return None
    with workspace.results.read() as connection:
        query = "SELECT sample_id, image_sha256, system, scenario_id FROM samples"
        stored = connection.execute(query).fetchall()
    hashes, systems, scenarios = ({row[0]: row[at] for row in stored} for at in (1, 2, 3))
    return _Population(
        sample_ids=np.array(sample_ids, object),
        rows={(key, hashes[key]): row for row, key in enumerate(sample_ids)},
        systems=Grouping.of([systems[key] for key in sample_ids], system_order),
        scenarios=Grouping.of([scenarios[key] for key in sample_ids]),
    )


def _unfit(design: Design) -> Undefined | None:
    if design.is_selective:
        return Undefined(
            "a score needs both ends of a dimension, and a focused study seldom asks about both"
        )
    if design.own_dimension:
        return Undefined("each dimension was asked of its own scenarios only, not of all images")
    return _NOT_RANDOM.get(design.sampling)


def _too_few(images: int) -> Undefined:
    return Undefined(
        f"the sample is too small: {counted(images, 'reviewed image')}, "
        f"and a correction needs {FEWEST_IMAGES}"
    )


class _Correction:
    """`drawn` is the place of each of the study's images among all the images."""

    def __init__(self, study: StudyItems, *, drawn: Integers, scenarios: Grouping) -> None:
        self._drawn, self._scenarios, self._prompts = drawn, scenarios, study.prompts
        self._inclusion = np.array([image.inclusion_probability for image in study.images])
        self._human = study.majority_states(study.references[0])

    def score(
        self, system: str | None, within: Mask, dimension: int, judge: str, judged: Integers
    ) -> CorrectedScore:
        known = within & (judged != MISSING)
        reviewed = known[self._drawn] & (self._human[:, dimension] != MISSING)
        rows = self._drawn[reviewed]
        if known.sum() < (1 - _UNREADABLE_ALLOWANCE) * within.sum():
            found = Corrected(_PARTLY_JUDGED, _PARTLY_JUDGED)
        elif len(rows) < FEWEST_IMAGES:
            found = Corrected(_too_few(len(rows)), _too_few(len(rows)))
        else:
            rest = known.copy()
            rest[rows] = False
            scenario, scenarios = self._scenarios.of_item, len(self._scenarios.names)
            elsewhere = cross_count(scenario[rest], scenarios, judged[rest], len(STATES))
            found = corrected_score(
                self._human[reviewed, dimension],
                judged[rows],
                cluster=scenario[rows],
                inclusion=self._inclusion[reviewed],
                elsewhere=elsewhere.astype(float),
                prompt=self._prompts[reviewed],
            )
        counts = np.bincount(judged[known], minlength=len(STATES)).tolist()
        uncorrected = Counts(**dict(zip(STATES, counts, strict=True))).score
        return CorrectedScore(
            system=system,
            dimension=DIMENSIONS[dimension].code,
            method=judge,
            images=int(known.sum()),
            reviewed_images=len(rows),
            uncorrected=_NO_EVIDENCE if uncorrected is None else uncorrected,
            corrected=found.estimate,
            interval=found.interval,
        )
