"""A study's decisions as rated items: by orientation, or as four states by dimension."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from vvb_core.analysis.agreement.items import Grouping, RatedItems, prompts_of
from vvb_core.analysis.agreement.study_judges import ScoredJudge
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import DIMENSIONS, ORIENTATIONS, STATES, state_of
from vvb_core.benchmark.judges import titles_of
from vvb_core.benchmark.systems import system_order
from vvb_core.formats.ratings_labels import YES_OR_NO, Scale
from vvb_core.stats.agreement.ratings import MISSING, Ratings, majority
from vvb_core.stats.undefined import Floats, Integers, Mask
from vvb_core.store.placements import cluster_of
from vvb_core.studies.decisions import Reference, decide_image, references
from vvb_core.studies.record import Reviewer, StudyImage, StudyRecord, Unit

_LABEL = {False: 0, True: 1, None: MISSING}
_STATE = np.array([[STATES.index(state_of(a, b)) for b in (False, True)] for a in (False, True)])
_ENDS = len(ORIENTATIONS)
_WEIGHTED_DRAWS = ("stratified", "disagreement")


def states_of(decisions: Integers) -> Integers:
    """From a last axis of twelve decisions to one of six states. A state needs both its ends."""
    first, second = decisions[..., ::2], decisions[..., 1::2]
    return np.where((first == MISSING) | (second == MISSING), MISSING, _STATE[first, second])


def clusters_of(scenario_ids: Iterable[str], sentences: Mapping[str, str | None]) -> Grouping:
    """Scenarios with one sentence are one cluster, which takes the first of their ids."""
    ids = list(scenario_ids)
    first: dict[str, str] = {}
    name = {
        key: first.setdefault(cluster_of(key, sentences.get(key)), key) for key in sorted(set(ids))
    }
    return Grouping.of([name[key] for key in ids])


class StudyItems:
    """Items run through the images in order, and within one through the orientations asked."""

    def __init__(
        self,
        record: StudyRecord,
        judges: Mapping[str, ScoredJudge],
        sentences: Mapping[str, str | None],
        *,
        names: bool = False,
    ) -> None:
        self.record, self.judges = record, judges
        self.images = record.images
        self.references = references(record)
        self.reviewers = [each for each in record.reviewers if each.counts]
        self._names = names
        self.place = {image.id: place for place, image in enumerate(self.images)}
        self.showings: list[tuple[Reviewer, StudyImage]] = [
            (reviewer, image)
            for reviewer in self.reviewers
            for image in reviewer.images
            if image.repeat_of is None
        ]
        """Each image that each reviewer was given."""
        seat = {reviewer.id: place for place, reviewer in enumerate(self.reviewers)}
        self._seat = np.array([seat[each.id] for each, _ in self.showings], dtype=np.int64)
        self.shown = np.array([self.place[each.id] for _, each in self.showings], dtype=np.int64)
        """The place of each showing's image."""
        # A sentence may have been typed in since the study was made, or its scenario removed.
        known = {image.sample.scenario_id: image.sentence for image in self.images}
        self.sentences = known | {key: text for key, text in sentences.items() if text}
        self.scenarios = clusters_of((i.sample.scenario_id for i in self.images), self.sentences)
        self.prompts = prompts_of(image.sample.sample_id for image in self.images)
        """For each image, a number that it shares with the other seeds of its prompt."""
        chances = [[image.asked.get(end.key, 0) for end in ORIENTATIONS] for image in self.images]
        self._chances = np.array(chances, float).reshape(-1, _ENDS)
        self.asked: Mask = self._chances > 0
        """Images x orientations."""

    def name(self, reviewer: Reviewer) -> str:
        known = self._names and (reviewer.name or reviewer.participant_id)
        return f"{known} ({reviewer.pseudonym})" if known else reviewer.pseudonym

    @cached_property
    def weights(self) -> Floats:
        """Images x orientations: the inverse of each item's chance of being asked, or 0.

        A plain random draw spreads itself evenly over scenarios, and is left as it is.
        """
        chances = self._chances
        if self.record.design.sampling in _WEIGHTED_DRAWS:
            drawn = np.array([image.inclusion_probability for image in self.images], float)
            chances = chances * drawn[:, None]
        return np.asarray(np.divide(1, chances, out=np.zeros_like(chances), where=self.asked))

    @cached_property
    def decisions(self) -> Integers:
        """Showings x references x orientations."""
        rows = [self._decided(*showing, unsure_is_missing=False) for showing in self.showings]
        return np.array(rows, dtype=np.int64).reshape(-1, len(self.references), _ENDS)

    @cached_property
    def _decisions_without_unsure(self) -> Integers:
        decisions = self.decisions.copy()
        image_of = {question.id: image.id for image in self.images for question in image.questions}
        doubted = {
            (reviewer.id, image_of.get(question))
            for reviewer in self.reviewers
            for question, judgment in reviewer.judgments.items()
            if judgment.answer == "unsure"
        }
        for place, (reviewer, image) in enumerate(self.showings):
            if (reviewer.id, image.id) in doubted:
                decisions[place] = self._decided(reviewer, image, unsure_is_missing=True)
        return decisions

    def _decided(
        self, reviewer: Reviewer, image: StudyImage, *, unsure_is_missing: bool
    ) -> list[list[int]]:
        decided = decide_image(self.record, image, reviewer, unsure_is_missing=unsure_is_missing)
        return [
            [_LABEL[decided[each, end.key]] for end in ORIENTATIONS] for each in self.references
        ]

    def with_cards(self, reference: Reference) -> Mask:
        """The items on which reviewers were shown a card that counts for this reference."""
        shown = np.zeros_like(self.asked)
        bit = {end.key: end.index for end in ORIENTATIONS}
        for place, image in enumerate(self.images):
            for each in image.questions:
                counts = each.method and reference in (self.references[0], each.method)
                if counts and each.purpose == "main" and each.orientation:
                    shown[place, bit[each.orientation]] = True
        return shown[self.asked]

    @cached_property
    def _by_reference(self) -> dict[Reference, RatedItems]:
        return {each: self._items(each, self.decisions) for each in self.references}

    def by_orientation(self, reference: Reference) -> RatedItems:
        return self._by_reference[reference]

    def without_unsure(self, reference: Reference) -> RatedItems:
        """The same items, where "can't tell" is a missing decision instead of a no."""
        return self._items(reference, self._decisions_without_unsure)

    def _items(self, reference: Reference, decisions: Integers) -> RatedItems:
        image, end = np.nonzero(self.asked)
        ratings = self._ratings(decisions[:, self.references.index(reference)], self.asked, 2)
        titles = titles_of([each.judge for each in self.judges.values()])

        def asked_of(reviewers: Mask) -> Integers:
            return self._panels(reviewers)[image]

        assigned = self._panels()[image]
        return RatedItems(
            scale=YES_OR_NO,
            reviewers=tuple(map(self.name, self.reviewers)),
            ratings=ratings,
            reference=majority(ratings.counts, assigned),
            judges={key: each.labels[self.asked] for key, each in self.judges.items()},
            cluster=self.scenarios.of_item[image],
            assigned=assigned,
            asked_of=asked_of,
            image=image,
            groups={
                "dimension": Grouping(tuple(each.code for each in DIMENSIONS), end // 2),
                "orientation": Grouping(tuple(each.key for each in ORIENTATIONS), end),
                **{name: replace(g, of_item=g.of_item[image]) for name, g in self._kinds.items()},
            },
            titles={key: titles[each.judge.name] for key, each in self.judges.items()},
            weight=self.weights[self.asked],
            prompt=self.prompts[image] * _ENDS + end,
            reviewer_groups={self.name(each): each.group for each in self.reviewers if each.group},
        )

    def _panels(self, among: Mask | None = None) -> Integers:
        """How many reviewers each image was given to."""
        shown = self.shown if among is None else self.shown[among[self._seat]]
        return np.bincount(shown, minlength=len(self.images))

    @cached_property
    def _kinds(self) -> dict[str, Grouping]:
        samples = [each.sample for each in self.images]
        return {
            "system": Grouping.of([each.system for each in samples], system_order),
            "condition": Grouping.of([each.condition.key for each in samples], Condition.parse),
        }

    @property
    def asked_states(self) -> Mask:
        """Images x dimensions: those of which both ends were asked."""
        return self.asked[:, ::2] & self.asked[:, 1::2]

    def majority_states(self, reference: Reference) -> Integers:
        """Images x dimensions. A state comes from two majorities, as a judge's from two votes."""
        labels = np.full(self.asked.shape, MISSING)
        labels[self.asked] = self.by_orientation(reference).reference
        return states_of(labels)

    def by_state(self, reference: Reference) -> RatedItems:
        asked = self.asked_states
        image, dimension = np.nonzero(asked)
        states = states_of(self.decisions[:, self.references.index(reference)])
        return replace(
            self.by_orientation(reference),
            scale=Scale(STATES),
            ratings=self._ratings(states, asked, len(STATES)),
            reference=self.majority_states(reference)[asked],
            judges={key: states_of(each.labels)[asked] for key, each in self.judges.items()},
            cluster=self.scenarios.of_item[image],
            assigned=self._panels()[image],
            asked_of=lambda reviewers: self._panels(reviewers)[image],
            image=image,
            groups={"dimension": Grouping(tuple(each.code for each in DIMENSIONS), dimension)},
            weight=self.weights[:, ::2][asked],
            prompt=self.prompts[image] * len(DIMENSIONS) + dimension,
        )

    def adjudicated(self) -> RatedItems:
        """The primary reference, with the organiser's rulings in the place of its majority."""
        items = self.by_orientation(self.references[0])
        rulings = self.record.adjudications
        labels = [
            _LABEL[rulings[unit].supported] if unit in rulings else label
            for unit, label in zip(self.units(), items.reference, strict=True)
        ]
        return replace(items, reference=np.array(labels))

    def units(self) -> Iterator[Unit]:
        for image, end in np.argwhere(self.asked).tolist():
            yield Unit(image_id=self.images[image].id, orientation=ORIENTATIONS[end].key)

    def _ratings(self, labels: Integers, asked: Mask, categories: int) -> Ratings:
        """From showings x the units of one image, of which `asked` says which are items."""
        showing, within = np.nonzero((labels != MISSING) & asked[self.shown])
        item_of = np.cumsum(asked).reshape(asked.shape) - 1
        return Ratings(
            item=item_of[self.shown[showing], within],
            reviewer=self._seat[showing],
            label=labels[showing, within],
            items=int(asked.sum()),
            reviewers=len(self.reviewers),
            categories=categories,
        )
