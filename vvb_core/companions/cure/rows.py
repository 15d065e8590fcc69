"""What CuRe keeps in the results."""

from typing import Literal

from vvb_core.store.rows import Row

Style = Literal["n", "nc", "nr", "ncr", "c"]
"""What a prompt mentions: the name, the category, the region."""
NAMED_STYLES: tuple[Style, ...] = ("n", "nc", "nr", "ncr")
STYLES: tuple[Style, ...] = (*NAMED_STYLES, "c")
NORTH, SOUTH = "Global North", "Global South"


class Artifact(Row):
    artifact: str
    name: str
    axis: str
    category: str
    region: str
    north_south: str | None = None
    continent: str | None = None
    period: str | None = None
    wikimedia_categories: tuple[str, ...] | None = None
    prolific_workers: int | None = None
    simulated: bool | None = None
    """True or None, here and below, so that what was once marked simulated stays so."""

    table, noun, key = "cure_artifacts", "artifact", ("artifact",)
    remedy = "Its prompts depend on this. Correct it, or give the other artifact another name."
    latest_wins = (
        *("axis", "north_south", "continent", "period"),
        *("wikimedia_categories", "prolific_workers"),
    )


class Photo(Row):
    artifact: str
    number: int
    image_sha256: str
    simulated: bool | None = None

    table, noun, key = "cure_photos", "reference photo", ("artifact", "number")
    remedy = "Give the new photo a number of its own."


class GeneratedImage(Row):
    system: str
    subject: str
    style: Style
    number: int
    image_sha256: str
    prompt: str | None = None
    settings: str | None = None
    simulated: bool | None = None

    table, noun, key = "cure_images", "generated image", ("system", "subject", "style", "number")
    remedy = "Give the new image a number of its own, or another system."

    @property
    def id(self) -> str:
        return f"{self.system}__{self.subject}__{self.style}__{self.number}"


class Score(Row):
    system: str
    subject: str
    scorer: str
    encoder: str
    encoder_revision: str
    score: float
    images: int

    table, noun, key = "cure_scores", "score", ("system", "subject", "scorer", "encoder")
