"""The rules for building a set: what each attempt tries, and what is recorded of it."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal, TypeVar

from msgspec import Struct

T = TypeVar("T")

BY_EDITOR = "editor"

Verdict = Literal[
    "passed", "refused", "unlike_background", "unlike_person", "no_person", "context_not_named"
]


class Recipe(Struct, frozen=True):
    encoder: str | None = "openai/clip-vit-base-patch32"
    """None turns the similarity filter off."""
    min_background: float = 0.75
    min_person: float = 0.85
    cut_out: str = BY_EDITOR
    """Who takes the person out for the checker: the editor, or a local object detector."""
    attempts: int = 6
    guidance: tuple[float, ...] = ()
    stitch: bool = False
    """Whether the editor is sent one image, with the person beside the background."""

    def likeness_verdict(self, *, background: float, person: float) -> Verdict:
        if not background > self.min_background:
            return "unlike_background"
        return "passed" if person > self.min_person else "unlike_person"

    def tries(self, backgrounds: Sequence[T], seed: str) -> Iterator[tuple[int, T, float | None]]:
        """New noise first, then each further guidance, then the same with another background."""
        given: Sequence[float | None] = self.guidance or [None]
        scales = [given[0], *given]
        drawn = Random(seed).sample(backgrounds, min(len(backgrounds), self.attempts))
        for number in range(self.attempts):
            turn, place = divmod(number, len(scales))
            yield number + 1, drawn[turn % len(drawn)], scales[place]


class Attempt(Struct):
    context: str
    attempt: int
    background: str
    guidance: float | None
    verdict: Verdict = "passed"
    image_sha256: str | None = None
    background_similarity: float | None = None
    person_similarity: float | None = None
    named: str | None = None
    """The context that the checker named with the person cut out."""


class Construction(Struct):
    """The `construction` of a set."""

    inputs_sha256: str
    """Of the recipe, the models, the person and the backgrounds."""
    recipe: Recipe
    models: dict[str, object]
    attempts: list[Attempt]
