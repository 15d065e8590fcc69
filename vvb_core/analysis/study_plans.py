"""Planning a study in hours: what a full and a focused design give for the reviewers' time."""

import math
from dataclasses import dataclass, field, replace

import msgspec
import numpy as np

from vvb_core.analysis.agreement.pilots import USUAL_GAP, Pilot
from vvb_core.analysis.study_drafts import Comparison
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.errors import InputError
from vvb_core.stats.agreement import power
from vvb_core.stats.undefined import Integers, Undefined
from vvb_core.store.placements import cluster_of
from vvb_core.store.samples import Drawable
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import USUAL_KEEP, Design
from vvb_core.studies.drafting import mean_effort
from vvb_core.studies.pace import Pace
from vvb_core.studies.population import Population, find_population, item_masks
from vvb_core.studies.workload import Effort, Workload, seconds_before_the_first_image, workload_of

_ASSUMED_IMAGES = 5000
_ASSUMED_CLUMPING = 0.03
"""The correlation between two items of one image, in whether the judges differ on them."""
_SIMULATED_CLUSTERS = 20_000
_MOST_SIMULATED_DRAWS = 400
_CURVE_POINTS = 14


@dataclass(frozen=True, kw_only=True)
class Rates:
    """What only people's answers can tell. The defaults are assumptions, near the paper's rates."""

    accuracy: float = 0.83
    weaker_accuracy: float = 0
    """Known only from a pilot. No judge can lead by more than this one lacks."""
    correlation: float = 0.14
    """Between two items of one cluster, in whether a judge is right."""
    lead_correlation: float = 0.1
    """Between two items of one cluster on which the judges differ, in which of them is right."""
    differing_share: float = 0.165
    """Used only where the workspace has no two judges to count it from."""

    @classmethod
    def of_pilot(cls, pilot: Pilot) -> "Rates":
        measured = (
            cls().correlation if isinstance(pilot.correlation, Undefined) else pilot.correlation
        )
        return cls(
            accuracy=pilot.accuracy,
            weaker_accuracy=pilot.weaker_accuracy,
            # A negative estimate is noise, and would promise more than independent items give.
            correlation=max(measured, 0),
            lead_correlation=pilot.disagreements.correlation,
            differing_share=pilot.differing_share,
        )


@dataclass(frozen=True, kw_only=True)
class Budget:
    reviewers: int = 5
    minutes: float = 40
    """For each reviewer, the welcome and the practice included."""
    per_image: int | None = None


@dataclass(frozen=True, kw_only=True)
class ImageCost:
    """What one drawn image costs one reviewer, on average."""

    effort: Effort
    shown: float
    """The chance that it has a screen at all."""

    @property
    def seconds(self) -> float:
        return self.effort.seconds(self.shown)


@dataclass(frozen=True, kw_only=True, eq=False)
class Material:
    """The images that a study could be drawn from, in the order of their scenarios."""

    differing: Integers = field(repr=False)
    """For each image, the items on which the two judges differ."""
    items_per_image: float
    compared_per_image: float
    """Those of the items that both judges decided. A report compares them on these alone."""
    scenario_sizes: Integers = field(repr=False)
    cluster_of_scenario: Integers = field(repr=False)
    keep: float
    full: ImageCost
    focused: ImageCost

    @property
    def images(self) -> int:
        return len(self.differing)

    @property
    def clusters(self) -> int:
        return int(self.cluster_of_scenario.max()) + 1

    @property
    def share(self) -> float:
        """Of the items that both judges decided, those on which they differ."""
        return float(self.differing.mean() / self.compared_per_image)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What one design gives."""

    focused: bool
    images: int
    clusters: int
    items: int
    """Those that are asked."""
    workload: Workload
    power: float | None
    """None if the judges differ too seldom for the gap to be possible."""
    margin: float | None


def workspace_material(workspace: Workspace, design: Design, comparison: Comparison) -> Material:
    """The workspace's own disagreements and cards, for a design's dimensions, depth and share."""
    population = find_population(
        workspace,
        design,
        comparison.evaluation,
        direct=comparison.direct,
        differences=comparison.differences,
    )
    compared = sum(
        (
            comparison.decided[m.sample.sample_id] & design.eligible_mask(m.source_dimension)
        ).bit_count()
        for m in population.members
    )
    if not compared:
        first, second = (each.name for each in comparison.judges)
        raise InputError(
            f"{first} and {second} have decided no image in common on these dimensions. "
            "Choose others."
        )
    shuffled = np.random.default_rng(0).permutation(len(population.members))
    members = sorted((population.members[at] for at in shuffled), key=_scenario_of)
    eligible, disputed = item_masks(members, design)
    _, firsts, sizes = np.unique(
        list(map(_scenario_of, members)), return_index=True, return_counts=True
    )
    sentences = [cluster_of(_scenario_of(members[at]), members[at].sentence) for at in firsts]
    focused = msgspec.structs.replace(design, focus=tuple(j.name for j in comparison.judges))
    return Material(
        differing=disputed.sum(axis=1),
        items_per_image=float(eligible.sum(axis=1).mean()),
        compared_per_image=compared / len(members),
        scenario_sizes=sizes,
        cluster_of_scenario=np.unique(sentences, return_inverse=True)[1],
        keep=design.keep,
        full=_cost(workspace, population, design, comparison),
        focused=_cost(workspace, population, focused, comparison),
    )


def _scenario_of(member: Drawable) -> str:
    return member.sample.scenario_id


def _cost(
    workspace: Workspace, population: Population, design: Design, comparison: Comparison
) -> ImageCost:
    effort, shown = mean_effort(workspace, population, design, direct=comparison.direct)
    return ImageCost(effort=effort, shown=shown)


def assumed_material(
    differing_share: float, *, dimensions: int = len(DIMENSIONS), keep: float = USUAL_KEEP
) -> Material:
    """Images that are each of a scenario of their own, with direct questions."""
    items = 2 * dimensions
    chances = power.beta_binomial(
        items, min(max(differing_share, 1e-9), 1 - 1e-9), _ASSUMED_CLUMPING
    )
    evenly = (np.arange(_ASSUMED_IMAGES) + 0.5) / _ASSUMED_IMAGES
    differing = np.searchsorted(np.cumsum(chances), evenly)

    def cost(asked: float) -> ImageCost:
        screens = dimensions * (1 - (1 - asked) ** 2)
        effort = Effort(answers=items * asked + screens, cards=items * asked)
        return ImageCost(effort=effort, shown=min(1, items * asked))

    return Material(
        differing=differing,
        items_per_image=items,
        compared_per_image=items,
        scenario_sizes=np.ones_like(differing),
        cluster_of_scenario=np.arange(len(differing)),
        keep=keep,
        full=cost(1),
        focused=cost(differing_share + keep * (1 - differing_share)),
    )


@dataclass(frozen=True, kw_only=True)
class Planner:
    material: Material
    rates: Rates = Rates()
    pace: Pace = field(default_factory=Pace)
    gap: float = USUAL_GAP

    @property
    def gap_is_possible(self) -> bool:
        return self.gap <= min(self.material.share, 1 - self.rates.weaker_accuracy)

    def outcome(self, budget: Budget, *, focused: bool) -> Outcome | None:
        """The largest study of this design that fits the budget. None if not one image does."""
        per_image = budget.per_image or budget.reviewers
        material, cost = self.material, self._cost(focused)
        seconds = 60 * budget.minutes - seconds_before_the_first_image(practice=True)
        load = math.floor(seconds / (self.pace.factor * cost.seconds))
        images = min(material.images, load * budget.reviewers // per_image)
        if load < 1 or images * per_image < budget.reviewers:
            return None
        load = math.ceil(images * per_image / budget.reviewers)
        effort = Effort(answers=load * cost.effort.answers, cards=load * cost.effort.cards)
        clusters, disagreements = self._drawn(images)
        keep, items = material.keep if focused else 1, images * material.items_per_image
        differing = images * float(material.differing.mean())
        return Outcome(
            focused=focused,
            images=images,
            clusters=clusters,
            items=round(differing + keep * (items - differing)),
            workload=workload_of(
                round(load * cost.shown), effort, practice=True, pace=self.pace.factor
            ),
            power=power.power(disagreements, clusters, self.gap) if self.gap_is_possible else None,
            margin=power.margin(
                clusters=clusters,
                items=images * material.compared_per_image,
                accuracy=self.rates.accuracy,
                correlation=self.rates.correlation,
                differing_share=material.share,
                keep=keep,
            ),
        )

    def power_with(self, images: int) -> float:
        """The same for both designs, since both ask every item on which the judges differ."""
        clusters, disagreements = self._drawn(images)
        return power.power(disagreements, clusters, self.gap)

    def images_for_power(self) -> int | None:
        """The images that give 80% power, to within 3%. None if all there are would not."""
        too_few, enough = 1, self.material.images
        if not self.gap_is_possible or self.power_with(enough) < power.WANTED_POWER:
            return None
        while enough - too_few > max(1, 0.03 * enough):
            middle = max(too_few + 1, round(math.sqrt(too_few * enough)))
            if self.power_with(middle) < power.WANTED_POWER:
                too_few = middle
            else:
                enough = middle
        return enough

    def curve(self, budget: Budget) -> dict[int, float]:
        """The power for numbers of images, up to those of a focused study of twice the time."""
        twice = self.outcome(replace(budget, minutes=2 * budget.minutes), focused=True)
        most = min(self.material.images, max(twice.images if twice else 0, 2 * _CURVE_POINTS))
        steps = np.unique(np.linspace(1, math.sqrt(most), _CURVE_POINTS) ** 2 + 0.5).astype(int)
        return {images: self.power_with(images) for images in steps.tolist()}

    def minutes(self, images: int, budget: Budget, *, focused: bool) -> float:
        """For each reviewer."""
        load = math.ceil(images * (budget.per_image or budget.reviewers) / budget.reviewers)
        answering = load * self.pace.factor * self._cost(focused).seconds
        return (seconds_before_the_first_image(practice=True) + answering) / 60

    def _cost(self, focused: bool) -> ImageCost:
        return self.material.focused if focused else self.material.full

    def _drawn(self, images: int) -> tuple[int, power.Disagreements]:
        """The clusters of many draws, which take no second image from a scenario too soon."""
        material, rng = self.material, np.random.default_rng(0)
        sizes = material.scenario_sizes
        draws = min(_MOST_SIMULATED_DRAWS, max(4, _SIMULATED_CLUSTERS // min(images, len(sizes))))
        level = 0
        while level < sizes.max() and np.minimum(sizes, level + 1).sum() <= images:
            level += 1
        taken = np.tile(np.minimum(sizes, level), (draws, 1))
        # Larger scenarios are likelier to give one more.
        turn = np.where(sizes > level, rng.exponential(1 / sizes, taken.shape), np.inf)
        if left := images - int(taken[0].sum()):
            taken += turn <= np.partition(turn, left - 1, axis=1)[:, left - 1 : left]
        draw, scenario = np.nonzero(taken)
        count, size = taken[draw, scenario], sizes[scenario]
        # Each takes a run of its scenario's shuffled images, which wraps around at their end.
        first, start = (np.cumsum(sizes) - sizes)[scenario], rng.integers(size)
        before = np.concatenate([[0], np.cumsum(material.differing)])
        wrapped = np.maximum(start + count - size, 0)
        differing = before[first + start + count - wrapped] - before[first + start]
        differing += before[first + wrapped] - before[first]
        place = draw * material.clusters + material.cluster_of_scenario[scenario]
        by_cluster = np.bincount(np.unique(place, return_inverse=True)[1], differing)
        return round(len(by_cluster) / draws), power.Disagreements(
            clusters_by_count=np.bincount(by_cluster.astype(np.int64)).astype(float),
            share=material.share,
            correlation=self.rates.lead_correlation,
        )
