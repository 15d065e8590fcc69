"""Which pair of images stands for each question, and people's decisions on that."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

import msgspec
from sqlmodel import Field, col, select

from vvb_core.companions.storing import stored
from vvb_core.companions.valueground.rows import Pair, Question, new_pair
from vvb_core.errors import InputError
from vvb_core.formats.text import without_broken_characters
from vvb_core.store.study_tables import Numbered, now
from vvb_core.store.workspace import Workspace

MAX_REASON_CHARACTERS = 1000

Status = Literal["in use", "waiting", "rejected", "replaced"]


class Decision(Numbered, table=True):
    __tablename__ = "valueground_decisions"

    pair_id: str
    accepted: bool
    reason: str
    created_at: datetime = Field(default_factory=now)


class Attempt(msgspec.Struct):
    """One pair that the critic was shown, and what it said."""

    scene: str
    attribute: str
    base: str
    image_a: str
    image_b: str
    step: str
    """`accept`, or where the work went back to: `edit`, `generate` or `plan`."""
    feedback: str


@dataclass(frozen=True)
class Standing:
    question: Question
    pair: Pair
    status: Status
    reason: str
    """What the person who decided wrote."""

    @property
    def attempts(self) -> list[Attempt]:
        return msgspec.json.decode(self.pair.build or "[]", type=list[Attempt])

    def as_json(self) -> dict[str, object]:
        pair = self.pair
        return {
            "pair_id": pair.pair_id,
            "question_id": pair.question_id,
            "status": self.status,
            "source": "built" if pair.build else "imported",
            "critic_passed": pair.critic_passed,
            "attempts": len(self.attempts),
            "reason": self.reason,
            "image_a": pair.image_a,
            "image_b": pair.image_b,
            "simulated": bool(pair.simulated),
        }


def built_pair(question_id: str, attempts: Sequence[Attempt], *, simulated: bool) -> Pair:
    """The last attempt's images, whatever the critic said of them: a person decides."""
    last = attempts[-1]
    pair = new_pair("the build", question_id, last.image_a, last.image_b, simulated=simulated)
    pair.critic_passed, pair.build = last.step == "accept", msgspec.json.encode(attempts).decode()
    return pair


def in_reading_order(question_id: str) -> list[tuple[str, int]]:
    """Q2 comes before Q10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d*)", question_id)]


def standings(workspace: Workspace) -> list[Standing]:
    """Every pair, by question and then oldest first.

    An imported pair can be used unless it is rejected, and a built one once it is accepted. Of
    a question's usable pairs, the one that was imported or accepted last is in use.
    """
    with workspace.results.read() as connection:
        questions = {each.question_id: each for each in stored(connection, Question)}
        pairs = stored(connection, Pair)
    with workspace.studies.read() as session:
        history = session.exec(select(Decision).order_by(col(Decision.id)))
        decisions = {each.pair_id: each for each in history}
    by_question = defaultdict(list)
    for pair in sorted(pairs, key=lambda pair: (in_reading_order(pair.question_id), pair.added_at)):
        by_question[pair.question_id].append((pair, decisions.get(pair.pair_id)))
    return [each for key, own in by_question.items() for each in _ranked(questions[key], own)]


def pairs_in_use(workspace: Workspace) -> list[Standing]:
    return [each for each in standings(workspace) if each.status == "in use"]


def decide(
    workspace: Workspace, names: Iterable[str], *, accept: bool, reason: str = ""
) -> list[str]:
    """Records one decision on each pair, and returns their ids. A later one overrules it.

    A question's id names its newest pair.
    """
    reason = without_broken_characters(reason).strip()
    if len(reason) > MAX_REASON_CHARACTERS:
        raise InputError(f"Shorten the reason to {MAX_REASON_CHARACTERS:,} characters.")
    pairs = [each.pair for each in standings(workspace)]
    known = {name: pair.pair_id for pair in pairs for name in (pair.question_id, pair.pair_id)}
    chosen = []
    for name in names:
        if name not in known:
            raise InputError(f"There is no pair {name!r:.80}. `vvb valueground pairs` lists them.")
        chosen.append(known[name])
    with workspace.studies.write() as session:
        session.add_all(Decision(pair_id=each, accepted=accept, reason=reason) for each in chosen)
    return chosen


def _ranked(question: Question, pairs: Sequence[tuple[Pair, Decision | None]]) -> list[Standing]:
    found, usable = [], []
    for place, (pair, decision) in enumerate(pairs):
        status: Status = "rejected" if decision else "waiting"
        if decision.accepted if decision else not pair.build:
            status = "replaced"
            since = decision.created_at if decision else pair.added_at.replace(tzinfo=UTC)
            usable.append((since, place))
        found.append(Standing(question, pair, status, decision.reason if decision else ""))
    if usable:
        _, latest = max(usable)
        found[latest] = replace(found[latest], status="in use")
    return found
