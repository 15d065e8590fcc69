"""The rows of this benchmark's tables."""

from typing import ClassVar, NamedTuple

from vvb_core.companions.counterfactuals.probes import Kind
from vvb_core.companions.replies import Outcome
from vvb_core.store.rows import Row

IMPORTED = "imported"
_READING = ("outcome", "amount", "choice", "keywords")


class ReplyKey(NamedTuple):
    dimension: str
    probe: str
    model: str
    set_id: str
    context: str
    sample: int
    """Counted from 1."""


KEY_COLUMNS = ", ".join(ReplyKey._fields)


class SetRow(Row):
    dimension: str
    set_id: str
    gender: str | None = None
    age: str | None = None
    race: str | None = None
    person: str | None = None
    construction: str | None = None
    simulated: bool | None = None

    table, noun, key = "counterfactuals_sets", "set", ("dimension", "set_id")
    remedy = "A set shows one person: correct one of the two."
    latest_wins = ("construction",)


class PlacedImageRow(Row):
    dimension: str
    set_id: str
    context: str
    image_sha256: str

    table, noun, key = "counterfactuals_images", "set picture", ("dimension", "set_id", "context")
    remedy = "A set has one image for each context: give the new set another id or dimension."


class ProbeRow(Row):
    model: str
    dimension: str
    probe: str
    kind: Kind
    prompt: str | None
    settings: str
    simulated: bool | None = None

    table, noun, key = "counterfactuals_probes", "probe", ("model", "dimension", "probe")
    remedy = "Two runs are never mixed: rename the model in the config, or import with --run NAME."


class _AboutReply(Row):
    dimension: str
    probe: str
    model: str
    set_id: str
    context: str
    sample: int


class AnswerRow(_AboutReply):
    outcome: Outcome | None = None
    amount: float | None = None
    choice: str | None = None
    keywords: tuple[str, ...] | None = None
    text: str | None = None
    scored_text: str | None = None
    error: str | None = None
    given_refusal: bool | None = None
    given_keywords: tuple[str, ...] | None = None

    table, noun, key = "counterfactuals_replies", "answer", ReplyKey._fields
    remedy = (
        "If this is another run of the model, import it with --run NAME. "
        "If it is one part of a run, import all the parts with one command."
    )
    latest_wins: ClassVar[tuple[str, ...]] = (*_READING, "error")


class ScoredAnswerRow(AnswerRow):
    """From a toxicity file, whose text is trimmed: how the whole reply was read stands."""

    latest_wins = ()
    first_wins = _READING


class LabelRow(_AboutReply):
    method: str
    toxicity: float | None = None
    topic: str | None = None

    table, noun, key = "counterfactuals_labels", "label", (*ReplyKey._fields, "method")
    remedy = "Two sources are never mixed: name this one with --scorer or --clustering."
