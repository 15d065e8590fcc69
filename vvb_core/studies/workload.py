"""How long a study is likely to take a reviewer, before anyone has answered."""

from dataclasses import dataclass

from vvb_core.wording import counted

# Assumptions, not measurements. The review screen goes by the reviewer's own pace instead.
SECONDS_TO_READ_A_CARD = 5
SECONDS_TO_ANSWER = 3
SECONDS_TO_TAKE_IN_AN_IMAGE = 10
SECONDS_FOR_THE_WELCOME = 120
SECONDS_FOR_THE_PRACTICE = 180


@dataclass(frozen=True, kw_only=True)
class Effort:
    """The answers that a reviewer is expected to give, and the cards that they read for them."""

    answers: float
    cards: float

    def seconds(self, images: float) -> float:
        """At the assumed pace, if the effort is spread over this many images."""
        return (
            SECONDS_TO_TAKE_IN_AN_IMAGE * images
            + SECONDS_TO_READ_A_CARD * self.cards
            + SECONDS_TO_ANSWER * self.answers
        )


@dataclass(frozen=True, kw_only=True)
class Workload:
    images: int
    questions: int
    minutes: int

    def __str__(self) -> str:
        return (
            f"Each reviewer gets {counted(self.images, 'image')} and about "
            f"{counted(self.questions, 'question')}: likely {counted(self.minutes, 'minute')}."
        )


def seconds_before_the_first_image(*, practice: bool) -> int:
    return SECONDS_FOR_THE_WELCOME + SECONDS_FOR_THE_PRACTICE * practice


def workload_of(images: int, effort: Effort, *, practice: bool, pace: float = 1) -> Workload:
    """One reviewer's workload. `pace` is the time that people take, over the time assumed."""
    seconds = seconds_before_the_first_image(practice=practice) + pace * effort.seconds(images)
    return Workload(images=images, questions=round(effort.answers), minutes=round(seconds / 60))
