"""What an organiser chooses about a study."""

import math
import secrets
from typing import Literal, get_args

import msgspec

from vvb_core.errors import InputError

Depth = Literal["standard", "all", "quick"]
Sampling = Literal["random", "stratified", "disagreement", "picked"]
Factor = Literal["dimension", "system", "condition"]
FACTORS: tuple[Factor, ...] = get_args(Factor)

StudyKind = Literal["evidence", "direct", "rating"]
"""`direct` asks about each orientation outright, for votes that came with no evidence text.

Those two check an evaluation. `rating` does not: it collects CuRe's ratings from 1 to 5.
"""

MAX_REVIEWERS = 1000
MAX_TEXT_CHARACTERS = 20_000


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


class Design(msgspec.Struct, frozen=True, kw_only=True):
    seed: int
    images: int = 20
    reviewers: int = 5
    per_image: int | None = None
    """How many reviewers see each image. None: all of them."""
    depth: Depth = "standard"
    sampling: Sampling = "random"
    stratify_by: tuple[Factor, ...] = ()
    picks: tuple[str, ...] = ()
    show_verifiers: bool = False
    practice: bool = True
    attention_checks: int = 0
    """The least number for each reviewer."""
    repeats: int = 0
    """Images that each reviewer sees a second time."""
    instructions: str = ""
    consent: str = ""
    completion_url: str = ""

    @property
    def reviewers_per_image(self) -> int:
        return self.per_image or self.reviewers

    @property
    def least_images_per_reviewer(self) -> int:
        return self.images * self.reviewers_per_image // self.reviewers

    @property
    def most_images_per_reviewer(self) -> int:
        return math.ceil(self.images * self.reviewers_per_image / self.reviewers)

    @property
    def sampling_in_words(self) -> str:
        return {
            "random": "drawn at random",
            "stratified": f"drawn at random, balanced by {' and '.join(self.stratify_by)}",
            "disagreement": "drawn at random from those on which SAE and IAE disagree",
            "picked": "picked by the organiser",
        }[self.sampling]

    def check(self) -> None:
        least = self.least_images_per_reviewer if self.reviewers > 0 else 0
        url = self.completion_url
        rules = (
            (self.images >= 1, f"A study needs at least one image, not {self.images}."),
            (
                1 <= self.reviewers <= MAX_REVIEWERS,
                f"A study has 1 to {MAX_REVIEWERS:,} reviewers, not {self.reviewers}.",
            ),
            (self.seed >= 0, f"The seed must be 0 or more, not {self.seed}."),
            (
                self.per_image is None or 1 <= self.per_image <= self.reviewers,
                f"Each image can go to 1 to {self.reviewers} reviewers, not {self.per_image}.",
            ),
            (least >= 1, "Some reviewers would get no image. Use more images or fewer reviewers."),
            (
                (self.sampling == "stratified") == bool(self.stratify_by)
                and set(self.stratify_by) <= set(FACTORS),
                f"A stratified sample, and no other, is balanced by: {', '.join(FACTORS)}.",
            ),
            (
                len(set(self.picks)) == (self.images if self.sampling == "picked" else 0),
                "A picked sample, and no other, lists each of its images.",
            ),
            (
                min(self.repeats, self.attention_checks) >= 0
                and max(self.repeats, self.attention_checks) <= least,
                f"Repeats and attention checks each number 0 to {least}, a reviewer's images.",
            ),
            (
                not (self.attention_checks and self.show_verifiers),
                "An audit study cannot have attention checks: the planted card has no verdicts.",
            ),
            (
                max(len(self.instructions), len(self.consent)) <= MAX_TEXT_CHARACTERS,
                f"Instructions and consent each hold up to {MAX_TEXT_CHARACTERS:,} characters.",
            ),
            (
                not url or url.startswith(("https://", "http://")),
                f"The completion URL must start with https://, but is {url!r:.80}.",
            ),
        )
        for holds, message in rules:
            if not holds:
                raise InputError(message)
