"""What the rest of vvb may ask of a kind of study."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from vvb_core.benchmark.evidence import Candidate
from vvb_core.studies.design import StudyKind
from vvb_core.studies.questions import Question
from vvb_core.studies.record import Reviewer, StudyImage, StudyRecord

Json = dict[str, Any]
Reference = Literal["pooled", "sae", "iae", "direct"]


class Kind(ABC):
    name: ClassVar[StudyKind]
    answers: ClassVar[Mapping[str, tuple[str, ...]]]
    """The kinds of question that are its own, with the answers that each takes."""
    decides: ClassVar[bool] = False
    """Its reviewers decide orientations, so it has an agreement report and can be a judge."""
    has_cards: ClassVar[bool] = False
    by_region: ClassVar[bool] = False
    """Each seat is meant for someone from one region."""
    mark: ClassVar[str | None] = None
    """What follows the study's name in lists."""

    @abstractmethod
    def layout(self, record: StudyRecord, reviewer: Reviewer, image: StudyImage) -> Json:
        """An image's screens, as the reviewer's browser gets them.

        They may not tell the system, the condition, the method, or why an item is asked.
        """

    @abstractmethod
    def references(self, record: StudyRecord) -> tuple[Reference, ...]:
        """The ways in which answers become decisions, the primary one first."""

    @abstractmethod
    def describe(self, record: StudyRecord) -> str:
        """The sample, the reviewers and the task, in one sentence for the organiser."""

    def cards(self, image: StudyImage, question: Question) -> list[Candidate]:
        """The cards that a question shows."""
        return []

    def photos(self, content: str) -> tuple[str, ...]:
        """The hashes of the other pictures that are shown beside an image with this content."""
        return ()
