"""Value scores of all the images that a study was drawn from, corrected by its reviewers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from vvb_core.analysis.agreement.items import Grouping
from vvb_core.analysis.agreement.study_items import StudyItems, states_of, unpacked
from vvb_core.benchmark.dimensions import DIMENSIONS, STATES
from vvb_core.benchmark.methods import Method
from vvb_core.benchmark.systems import system_order
from vvb_core.stats.agreement.ppi import FEWEST_IMAGES, Corrected, corrected_score
from vvb_core.stats.agreement.ratings import MISSING, cross_count
from vvb_core.stats.clusters import Interval, Resampler
from vvb_core.stats.scores import Counts
from vvb_core.stats.undefined import Integers, Mask, Statistic, Undefined
from vvb_core.store.evaluations import list_evaluations
from vvb_core.store.samples import resolved_decisions
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_UNREADABLE_ALLOWANCE = 0.01
"""The draw passes over images that cannot be read, so its count may be a little lower."""

_NO_EVIDENCE = Undefined("the method finds neither orientation in any image")
_NOT_RANDOM = {
    "picked": Undefined("the images were picked, so they are not a random sample"),
    "disagreement": Undefined("images on which SAE and IAE agree had no chance of being drawn"),
}


@dataclass(frozen=True)
class CorrectedScore:
    system: str | None
    """None: all systems together."""
    dimension: str
    method: Method
    images: int
    reviewed_images: int
    uncorrected: Statistic
    corrected: Statistic
    interval: Interval | Undefined


def corrected_scores(
    workspace: Workspace, study: StudyItems, resampler: Resampler
) -> list[CorrectedScore] | Undefined:
    record = study.record
    if record.design.sampling in _NOT_RANDOM:
        return _NOT_RANDOM[record.design.sampling]
    if len(study.images) < FEWEST_IMAGES:
        return _too_few(len(study.images))
    with workspace.results.read() as connection:
        found = [each for each in list_evaluations(connection) if each.name == record.evaluation]
        if not found:
            return Undefined(f"the workspace no longer holds the evaluation {record.evaluation}")
        population = resolved_decisions(connection, found[0])
    now = len(population["sample_id"])
    drawn = {image.sample.sample_id for image in study.images}
    if (
        not 0 <= now - record.population <= _UNREADABLE_ALLOWANCE * now
        or not drawn <= set(population["sample_id"])
        or any(np.ma.is_masked(population[method]) for method in record.methods)
    ):
        return Undefined(
            f"the study was drawn from {counted(record.population, 'image')}, and the evaluation "
            f"has changed since or some are unreadable: it now resolves {now:,}"
        )
    return _Correction(study, population, resampler).scores()


def _too_few(images: int) -> Undefined:
    return Undefined(
        f"the sample is too small: {counted(images, 'reviewed image')}, "
        f"and a correction needs {FEWEST_IMAGES}"
    )


class _Correction:
    def __init__(self, study: StudyItems, population: dict[str, Any], resampler: Resampler) -> None:
        self._resamplers = resampler, Resampler(resampler.replicates, resampler.seed + 1)
        self._systems = Grouping.of(population["system"].tolist(), system_order)
        self._scenarios = Grouping.of(population["scenario_id"].tolist())
        self._judged = {
            method: states_of(unpacked(np.asarray(population[method]))).reshape(-1, len(DIMENSIONS))
            for method in study.record.methods
        }
        row = {sample_id: place for place, sample_id in enumerate(population["sample_id"])}
        self._drawn = np.array([row[image.sample.sample_id] for image in study.images])
        self._inclusion = np.array([image.inclusion_probability for image in study.images])
        self._human = study.by_state(study.references[0]).reference.reshape(-1, len(DIMENSIONS))

    def scores(self) -> list[CorrectedScore]:
        systems = self._systems
        slices: dict[str | None, Mask] = {None: np.ones(len(systems.of_item), dtype=bool)}
        if len(systems.names) > 1:
            slices |= {name: systems.of_item == place for place, name in enumerate(systems.names)}
        return [
            self._score(system, within, dimension.index, method)
            for system, within in slices.items()
            for dimension in DIMENSIONS
            for method in self._judged
        ]

    def _score(
        self, system: str | None, within: Mask, dimension: int, method: Method
    ) -> CorrectedScore:
        judged: Integers = self._judged[method][:, dimension]
        reviewed = within[self._drawn] & (self._human[:, dimension] != MISSING)
        rows = self._drawn[reviewed]
        found = Corrected(_too_few(len(rows)), _too_few(len(rows)))
        if len(rows) >= FEWEST_IMAGES:
            rest = within.copy()
            rest[rows] = False
            scenario, scenarios = self._scenarios.of_item, len(self._scenarios.names)
            elsewhere = cross_count(scenario[rest], scenarios, judged[rest], len(STATES))
            found = corrected_score(
                self._human[reviewed, dimension],
                judged[rows],
                cluster=scenario[rows],
                inclusion=self._inclusion[reviewed],
                elsewhere=elsewhere.astype(float),
                resamplers=self._resamplers,
            )
        uncorrected = Counts(*np.bincount(judged[within], minlength=len(STATES)).tolist()).score
        return CorrectedScore(
            system=system,
            dimension=DIMENSIONS[dimension].code,
            method=method,
            images=int(within.sum()),
            reviewed_images=len(rows),
            uncorrected=_NO_EVIDENCE if uncorrected is None else uncorrected,
            corrected=found.estimate,
            interval=found.interval,
        )
