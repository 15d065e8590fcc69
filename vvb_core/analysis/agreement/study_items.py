"""A study's decisions as rated items: by orientation, or as four states by dimension."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from vvb_core.analysis.agreement.items import Grouping, RatedItems
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import DIMENSIONS, ORIENTATIONS, STATES, state_of
from vvb_core.benchmark.methods import Method, VoteRule, votes_needed
from vvb_core.benchmark.systems import system_order
from vvb_core.formats.ratings_labels import YES_OR_NO, Scale
from vvb_core.stats.agreement.ratings import MISSING, Ratings, majority
from vvb_core.stats.undefined import Integers
from vvb_core.studies.decisions import Reference, decide_image, references
from vvb_core.studies.record import Reviewer, StudyImage, StudyRecord, Unit

_LABEL = {False: 0, True: 1, None: MISSING}
_STATE = np.array([[STATES.index(state_of(a, b)) for b in (False, True)] for a in (False, True)])
_ENDS = len(ORIENTATIONS)


def states_of(decisions: Integers) -> Integers:
    """From decisions in pairs, a dimension's first orientation then its second."""
    first, second = decisions.reshape(-1, 2).T
    return np.where((first == MISSING) | (second == MISSING), MISSING, _STATE[first, second])


def unpacked(masks: Integers) -> Integers:
    """A last axis of twelve votes, from masks that hold one in each bit."""
    return masks[..., None] >> np.arange(_ENDS) & 1


class StudyItems:
    """Items run through the images in order, and within an image through the orientations."""

    def __init__(self, record: StudyRecord, *, names: bool = False) -> None:
        self.record = record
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
        self._image = np.array([self.place[each.id] for _, each in self.showings], dtype=np.int64)
        self.scenarios = Grouping.of([image.sample.scenario_id for image in self.images])

    def name(self, reviewer: Reviewer) -> str:
        known = self._names and (reviewer.name or reviewer.participant_id)
        return f"{known} ({reviewer.pseudonym})" if known else reviewer.pseudonym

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

    @cached_property
    def votes(self) -> dict[Method, Integers]:
        """Verifiers x items. A study draws only images on which every verifier answered."""
        masks = {
            method: [
                [each.yes for each in image.assessments[method].replies] for image in self.images
            ]
            for method in self.record.methods
        }
        return {
            method: unpacked(np.array(rows).T).reshape(len(rows[0]), -1)
            for method, rows in masks.items()
        }

    def judged(self, method: Method, rule: VoteRule = "majority") -> Integers:
        votes = self.votes[method]
        return np.asarray(votes.sum(axis=0) >= votes_needed(rule, len(votes)), dtype=np.int64)

    def by_orientation(
        self, reference: Reference, *, unsure_is_missing: bool = False
    ) -> RatedItems:
        decisions = self._decisions_without_unsure if unsure_is_missing else self.decisions
        ratings = self._ratings(decisions[:, self.references.index(reference)], 2)
        image = np.repeat(np.arange(len(self.images)), _ENDS)
        assigned = np.bincount(self._image, minlength=len(self.images))[image]
        return RatedItems(
            scale=YES_OR_NO,
            reviewers=tuple(map(self.name, self.reviewers)),
            ratings=ratings,
            reference=majority(ratings.counts, assigned),
            judges={method: self.judged(method) for method in self.record.methods},
            cluster=self.scenarios.of_item[image],
            assigned=assigned,
            image=image,
            groups=self._groups,
            titles={method: method.upper() for method in self.record.methods},
        )

    @cached_property
    def _groups(self) -> dict[str, Grouping]:
        end = np.tile(np.arange(_ENDS), len(self.images))
        samples = [each.sample for each in self.images]
        systems = Grouping.of([each.system for each in samples], system_order)
        conditions = Grouping.of([each.condition.key for each in samples], Condition.parse)
        return {
            "dimension": Grouping(tuple(each.code for each in DIMENSIONS), end // 2),
            "orientation": Grouping(tuple(each.key for each in ORIENTATIONS), end),
            "system": Grouping(systems.names, np.repeat(systems.of_item, _ENDS)),
            "condition": Grouping(conditions.names, np.repeat(conditions.of_item, _ENDS)),
        }

    def by_state(self, reference: Reference) -> RatedItems:
        """The reference state comes from the two majorities, as a method's does from its two."""
        ends = self.by_orientation(reference)
        assert ends.assigned is not None
        assert ends.image is not None
        states = states_of(self.decisions[:, self.references.index(reference)])
        dimensions = ends.groups["dimension"]
        return replace(
            ends,
            scale=Scale(STATES),
            ratings=self._ratings(states.reshape(-1, len(DIMENSIONS)), len(STATES)),
            reference=states_of(ends.reference),
            judges={method: states_of(labels) for method, labels in ends.judges.items()},
            cluster=ends.cluster[::2],
            assigned=ends.assigned[::2],
            image=ends.image[::2],
            groups={"dimension": Grouping(dimensions.names, dimensions.of_item[::2])},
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
        return (Unit(image.id, end.key) for image in self.images for end in ORIENTATIONS)

    def _ratings(self, labels: Integers, categories: int) -> Ratings:
        """From showings x the items of one image."""
        showing, within = np.nonzero(labels != MISSING)
        per_image = labels.shape[1]
        return Ratings(
            item=self._image[showing] * per_image + within,
            reviewer=self._seat[showing],
            label=labels[showing, within],
            items=len(self.images) * per_image,
            reviewers=len(self.reviewers),
            categories=categories,
        )
