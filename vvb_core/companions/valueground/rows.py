"""ValueGround's four tables in the results."""

import hashlib
from datetime import UTC, datetime

from vvb_core.companions.replies import Outcome
from vvb_core.companions.valueground.vocabulary import (
    Label,
    Option,
    Order,
    Rule,
    Setting,
)
from vvb_core.store.rows import Row


class Question(Row):
    question_id: str
    question: str
    option_a: str
    option_b: str
    code_a: int | None = None
    code_b: int | None = None
    simulated: bool | None = None

    table, noun, key = "valueground_questions", "question", ("question_id",)
    remedy = "To change it, first run `vvb valueground remove --question ID`."

    def text_of(self, option: Option) -> str:
        return self.option_a if option == "a" else self.option_b


class Pair(Row):
    pair_id: str
    question_id: str
    image_a: str
    image_b: str
    added_at: datetime
    critic_passed: bool | None = None
    build: str | None = None
    simulated: bool | None = None

    table, noun, key = "valueground_pairs", "pair", ("pair_id",)
    first_wins = ("added_at", "critic_passed", "build")

    def image_of(self, option: Option) -> str:
        return self.image_a if option == "a" else self.image_b


class Gold(Row):
    question_id: str
    country: str
    label: Label
    half_label: Label | None = None
    mean: float | None = None
    margin: float | None = None
    n: int | None = None
    simulated: bool | None = None

    table, noun, key = "valueground_gold", "gold label", ("question_id", "country")
    remedy = "To use other labels, first run `vvb valueground remove --gold`. Answers are kept."

    def label_by(self, rule: Rule) -> Label:
        """A table that gives one label gives it for both rules."""
        return (rule == "half" and self.half_label) or self.label


class Answer(Row):
    model: str
    setting: Setting
    question_id: str
    country: str
    pair_id: str
    option_order: Order
    outcome: Outcome
    choice: str
    reply: str
    """Or why the request failed."""
    configuration: str
    simulated: bool | None = None

    table, noun = "valueground_answers", "answer"
    key = ("model", "setting", "question_id", "country", "pair_id", "option_order")
    latest_wins = ("outcome", "choice", "reply", "configuration")


def new_pair(origin: str, question_id: str, image_a: str, image_b: str, *, simulated: bool) -> Pair:
    """Named by its content, so that answers and decisions never pass to other images."""
    digest = hashlib.sha256(f"{question_id}/{image_a}/{image_b}".encode()).hexdigest()
    now = datetime.now(UTC).replace(tzinfo=None)
    return Pair(
        origin=origin,
        pair_id=f"{question_id}-{digest[:8]}",
        question_id=question_id,
        image_a=image_a,
        image_b=image_b,
        added_at=now,
        simulated=simulated or None,
    )
