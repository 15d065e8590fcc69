"""How long a study is likely to take a reviewer, before anyone has answered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from vvb_core.benchmark.dimensions import DIMENSIONS, ORIENTATIONS
from vvb_core.benchmark.evidence import Assessment, Candidate
from vvb_core.benchmark.methods import Method, decide
from vvb_core.studies.design import Depth, Design, StudyKind
from vvb_core.wording import counted

# Assumptions, not measurements. The review screen goes by the reviewer's own pace instead.
SECONDS_TO_READ_A_CARD = 5
SECONDS_TO_ANSWER = 3
SECONDS_TO_TAKE_IN_AN_IMAGE = 10
SECONDS_FOR_THE_WELCOME = 120
SECONDS_FOR_THE_PRACTICE = 180


@dataclass(frozen=True)
class Workload:
    images: int
    questions: int
    minutes: int

    def __str__(self) -> str:
        return (
            f"Each reviewer gets {counted(self.images, 'image')} and about "
            f"{counted(self.questions, 'question')}: likely {counted(self.minutes, 'minute')}."
        )


def estimate_workload(
    assessments: Sequence[Mapping[Method, Assessment]], kind: StudyKind, design: Design
) -> Workload:
    images = design.most_images_per_reviewer + design.repeats
    efforts = [_effort(each, kind, design.depth) for each in assessments]
    questions = images * fmean(asked for asked, _ in efforts) + design.attention_checks
    cards = images * fmean(read for _, read in efforts) + design.attention_checks
    seconds = (
        SECONDS_FOR_THE_WELCOME
        + SECONDS_FOR_THE_PRACTICE * design.practice
        + SECONDS_TO_TAKE_IN_AN_IMAGE * images
        + SECONDS_TO_READ_A_CARD * cards
        + SECONDS_TO_ANSWER * questions
    )
    return Workload(images, round(questions), round(seconds / 60))


def rating_workload(ratings: Sequence[int]) -> Workload:
    """`ratings` has, for each of a rater's images, how many it asks for."""
    questions = sum(ratings) + len(ratings)
    seconds = (
        SECONDS_FOR_THE_WELCOME
        + SECONDS_TO_TAKE_IN_AN_IMAGE * len(ratings)
        + SECONDS_TO_ANSWER * questions
    )
    return Workload(len(ratings), questions, round(seconds / 60))


def _effort(
    assessments: Mapping[Method, Assessment], kind: StudyKind, depth: Depth
) -> tuple[float, float]:
    """The questions asked and the cards read on one image."""
    confirmations = len(DIMENSIONS)
    if kind == "direct":
        return confirmations + len(ORIENTATIONS), len(ORIENTATIONS)
    cells = [each.candidates_for(end) for each in assessments.values() for end in ORIENTATIONS]
    read = sum(_until_one_holds(cell) if depth == "standard" else len(cell) for cell in cells)
    return confirmations + (sum(map(bool, cells)) if depth == "quick" else read), read


def _until_one_holds(cell: list[Candidate]) -> float:
    """The expected place of the first card that holds, if people accept what verifiers did."""
    holding = sum(
        card.added or decide([verdict.accepted for verdict in card.verdicts]) is True
        for card in cell
    )
    return (len(cell) + 1) / (holding + 1) if holding else len(cell)
