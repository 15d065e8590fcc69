"""What an organiser chooses about a study."""

import math
import secrets
import unicodedata
from typing import Literal, get_args

import msgspec

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS
from vvb_core.benchmark.evidence import vote_mask
from vvb_core.errors import InputError
from vvb_core.wording import in_series

Depth = Literal["standard", "all", "quick"]
Sampling = Literal["random", "stratified", "disagreement", "picked"]
Factor = Literal["dimension", "system", "condition"]
FACTORS: tuple[Factor, ...] = get_args(Factor)

StudyKind = Literal["evidence", "direct", "rating"]
"""The names of the kinds in `studies/kinds`."""

USUAL_IMAGES = 20
USUAL_KEEP = 0.15
USUAL_SEAT_MINUTES = 30
MAX_REVIEWERS = 1000
MAX_TEXT_CHARACTERS = 20_000
MAX_GROUP_CHARACTERS = 60
OWN_DIMENSION = "source"
"""In place of a list of dimensions: the one that each image's scenario was written for."""


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


class Design(msgspec.Struct, frozen=True, kw_only=True):
    seed: int
    images: int = USUAL_IMAGES
    reviewers: int = 5
    per_image: int | None = None
    """How many reviewers see each image. None: all of them."""
    depth: Depth = "standard"
    sampling: Sampling = "random"
    stratify_by: tuple[Factor, ...] = ()
    picks: tuple[str, ...] = ()
    include_retired: bool = False
    """Whether images of removed and replaced scenarios can be drawn."""
    dimensions: tuple[str, ...] = ()
    """The codes of those that are asked about. Empty: all."""
    own_dimension: bool = False
    """Each image is asked about the dimension that its scenario was written for."""
    focus: tuple[str, ...] = ()
    """The two judges whose disagreements are all asked. Empty: the study is not focused."""
    keep: float = USUAL_KEEP
    """In a focused study, the share of the other items that is asked."""
    show_verifiers: bool = False
    practice: bool = True
    attention_checks: int = 0
    """The least number for each reviewer."""
    repeats: int = 0
    """Images that each reviewer sees a second time."""
    instructions: str = ""
    consent: str = ""
    completion_url: str = ""
    completion_code: str = ""
    """One code for everyone who finishes. Empty: each reviewer has their own."""
    seat_minutes: float = USUAL_SEAT_MINUTES
    """How long a seat from the open link is held for someone who has given no answer."""
    groups: tuple[str, ...] = ()
    """The choices on the welcome page. Empty: reviewers are not asked for their group."""
    group_question: str = ""

    @property
    def reviewers_per_image(self) -> int:
        return self.per_image or self.reviewers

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

    @property
    def asks_every_dimension(self) -> bool:
        return not self.own_dimension and len(self.dimensions) in (0, len(DIMENSIONS))

    @property
    def dimensions_in_words(self) -> str:
        if self.own_dimension:
            return "the dimension that each image's scenario was written for"
        if self.asks_every_dimension:
            return "all six dimensions"
        return in_series(self.dimensions)

    @property
    def is_selective(self) -> bool:
        """Whether the items that are asked were chosen by what two judges said of them."""
        return bool(self.focus) and self.keep < 1

    @property
    def focus_in_words(self) -> str:
        if not self.focus:
            return ""
        return (
            f"every item on which {' and '.join(self.focus)} differ, "
            f"and a random {100 * self.keep:g}% of the rest"
        )

    def eligible_mask(self, source_dimension: str | None) -> int:
        """The orientations that may be asked of an image, as bits."""
        if self.own_dimension:
            return _DIMENSION_MASKS.get(source_dimension or "", 0)
        return sum(_DIMENSION_MASKS[code] for code in self.dimensions) or _EVERY_ORIENTATION

    def check_choices(self) -> None:
        """Refuses choices that no workspace could meet."""
        url = self.completion_url
        _require(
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
            (
                (self.sampling == "stratified") == bool(self.stratify_by)
                and set(self.stratify_by) <= set(FACTORS),
                f"A balanced sample needs one or more of these factors: {', '.join(FACTORS)}.",
            ),
            (
                len(set(self.picks)) == (self.images if self.sampling == "picked" else 0),
                "The number of images must be the number that were picked. Leave it out.",
            ),
            (
                len(DIMENSION_BY_CODE.keys() & self.dimensions) == len(self.dimensions),
                f"The dimensions must be among {', '.join(DIMENSION_BY_CODE)}, each named once.",
            ),
            (
                not (self.own_dimension and self.dimensions),
                "Choose either each scenario's own dimension or a list of dimensions.",
            ),
            (len(set(self.focus)) in (0, 2), "A focused study compares two different judges."),
            (
                0 < self.keep <= 1,
                f"The share of other items to keep must be above 0 and at most 1, not {self.keep}.",
            ),
            (
                not (self.is_selective and self.show_verifiers),
                "An audit cannot be focused, because the verdicts would tell reviewers why an "
                "item is asked.",
            ),
            (
                not (self.attention_checks and self.show_verifiers),
                "An audit study cannot have attention checks: the planted card has no verdicts.",
            ),
            (
                max(map(len, (self.instructions, self.consent, self.group_question)))
                <= MAX_TEXT_CHARACTERS,
                f"Instructions and consent each hold up to {MAX_TEXT_CHARACTERS:,} characters.",
            ),
            (
                not url or url.startswith(("https://", "http://")),
                f"The completion URL must start with https://, but is {url!r:.80}.",
            ),
            (
                self.completion_code.isprintable() and len(self.completion_code) <= 100,
                "The completion code must be one line of at most 100 characters.",
            ),
            (
                0 < self.seat_minutes <= 525_600,
                f"A seat is held for over 0 minutes and up to a year, not {self.seat_minutes}.",
            ),
            (
                len({each.casefold() for each in self.groups}) == len(self.groups) != 1,
                "Give reviewers two or more different groups to choose from.",
            ),
            (
                bool(self.groups) or not self.group_question,
                "The question about groups needs the groups that reviewers can choose from.",
            ),
        )
        for group in self.groups:
            check_group_name(group)

    def check_loads(self, images: int) -> None:
        """Refuses choices that cannot be met with this many images to share out."""
        least = images * self.reviewers_per_image // self.reviewers
        because = f"must be between 0 and {least}, because a reviewer sees {least} images"
        _require(
            (least >= 1, "Some reviewers would get no image. Use more images or fewer reviewers."),
            (0 <= self.repeats <= least, f"Repeats {because}."),
            (0 <= self.attention_checks <= least, f"Attention checks {because}."),
        )


_DIMENSION_MASKS = {each.code: vote_mask(each.orientations) for each in DIMENSIONS}
_EVERY_ORIENTATION = sum(_DIMENSION_MASKS.values())


def _require(*rules: tuple[bool, str]) -> None:
    for holds, message in rules:
        if not holds:
            raise InputError(message)


def check_group_name(group: str) -> None:
    """A group is also a judge, named STUDY/GROUP, so its name holds no slash."""
    is_one_line = not any(unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp") for each in group)
    if not (0 < len(group) <= MAX_GROUP_CHARACTERS and is_one_line and "/" not in group):
        raise InputError(
            f"A group's name is 1 to {MAX_GROUP_CHARACTERS} characters on one line, with no "
            f"slash; {group!r:.100} is not."
        )


def parse_dimensions(text: str) -> tuple[str, ...]:
    """The codes in a list such as "idv, PDI", in the benchmark's order."""
    given = {each.strip().upper() for each in text.split(",")} - {""}
    if not given or given - DIMENSION_BY_CODE.keys():
        raise InputError(
            f"{text!r:.100} is not a list of dimensions. Give some of "
            f"{','.join(DIMENSION_BY_CODE)}, or `{OWN_DIMENSION}` for each scenario's own."
        )
    return tuple(code for code in DIMENSION_BY_CODE if code in given)


def parse_groups(text: str) -> tuple[str, ...]:
    """The names in a list such as "India, Japan"."""
    return tuple(filter(None, (tidy_group_name(each) for each in text.split(","))))


def tidy_group_name(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
