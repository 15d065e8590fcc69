"""A study worked out in full but not yet stored, so that its workload can be seen first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from vvb_core.benchmark.evidence import Assessment
from vvb_core.benchmark.methods import Method
from vvb_core.benchmark.samples import Sample
from vvb_core.store.evaluations import Evaluation
from vvb_core.store.images import ImageRef
from vvb_core.studies.design import Design, StudyKind
from vvb_core.studies.questions import Question, Subject
from vvb_core.studies.workload import Workload


@dataclass(frozen=True, kw_only=True)
class DraftImage:
    sample: Sample
    file: ImageRef
    photos: Sequence[ImageRef] = ()
    sentence: str | None = None
    stratum: str | None = None
    inclusion_probability: float | None = None
    content: Mapping[Method, Assessment] | Subject
    questions: Sequence[Question]


@dataclass(frozen=True, kw_only=True)
class Seat:
    places: Sequence[int]
    """Which of the draft's images its reviewer sees."""
    region: str | None = None


@dataclass(frozen=True, kw_only=True)
class Draft:
    kind: StudyKind
    design: Design
    evaluation: Evaluation | None = None
    companion: str | None = None
    simulated: bool
    population: int
    images: Sequence[DraftImage]
    seats: Sequence[Seat]
    workload: Workload
    notices: Sequence[str]
