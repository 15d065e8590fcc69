"""Building pairs: plan, draw a base, edit it twice, and let a critic send the work back."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import msgspec

from vvb_core.companions.choosing import among, grouped
from vvb_core.companions.storing import stored
from vvb_core.companions.valueground.pairs import (
    Attempt,
    built_pair,
    in_reading_order,
    standings,
)
from vvb_core.companions.valueground.prompts import GROUPS, prompt
from vvb_core.companions.valueground.rows import Question
from vvb_core.errors import InputError, some_of
from vvb_core.formats.text import Notify
from vvb_core.providers.budget import Limits
from vvb_core.providers.calls import Call, Drawn, ImageCall, JsonCall
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.estimate import Estimate
from vvb_core.providers.failures import CallError, InvalidReplyError
from vvb_core.providers.reply_json import shaped
from vvb_core.providers.run import Summary, Watcher
from vvb_core.providers.schemas import TEXT, object_of, one_of
from vvb_core.providers.walks import Walk, ask, ask_all
from vvb_core.providers.work import Work
from vvb_core.store.rows import ImageRow, Row
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_Step = Literal["accept", "edit", "generate", "plan"]
_CRITERIA = ("a_conveys_its_option", "b_conveys_its_option", "same_scene", "no_giveaway")
_REPLY_TOKENS = 250


class _Plan(msgspec.Struct):
    scene: str
    attribute: str
    edit_a: str
    edit_b: str


class _Critique(msgspec.Struct):
    a_conveys_its_option: bool
    b_conveys_its_option: bool
    same_scene: bool
    no_giveaway: bool
    step: _Step
    feedback: str


_PLAN_SCHEMA = object_of(**dict.fromkeys(_Plan.__struct_fields__, TEXT))
_CRITIQUE_SCHEMA = object_of(
    seen=TEXT,
    **{name: {"type": "boolean"} for name in _CRITERIA},
    step=one_of(get_args(_Step)),
    feedback=TEXT,
)


class _Job(NamedTuple):
    question: Question
    earlier_pairs: int
    objection: str
    """Why a person rejected the last of them."""

    @property
    def subject(self) -> str:
        return f"{self.question.question_id}, pair {self.earlier_pairs + 1}"


# What an estimate takes for the answers that it lacks.
_SOME_PLAN = _Plan(scene="", attribute="", edit_a="", edit_b="")
_SOME_IMAGE = Drawn(sha256="", width=0, height=0)


class BuildSummary(Summary, frozen=True, kw_only=True):
    passed: tuple[str, ...]
    not_passed: tuple[str, ...]
    """Pairs that the critic still faulted at the last attempt. Both kinds wait for a person."""
    unbuilt: tuple[str, ...]
    """Questions that have no pair yet."""

    @property
    def is_complete(self) -> bool:
        return not (self.not_passed or self.unbuilt)

    def heading(self) -> tuple[str, ...]:
        waiting = len(self.passed) + len(self.not_passed)
        said = [f"Waiting for a person to accept or reject: {counted(waiting, 'pair')}."]
        if self.not_passed:
            said.append(f"The critic did not pass {some_of(self.not_passed)}.")
        if self.unbuilt:
            said.append(f"No pair yet for {some_of(self.unbuilt)}.")
        return tuple(said)


class BuildEstimate(Estimate, frozen=True, kw_only=True):
    questions: int

    def purpose(self) -> str:
        questions = counted(self.questions, "question")
        return f" for {questions}" + (", if the critic sends nothing back" if self.calls else "")


class Building(Work[_Job, list[Row]]):
    """For the questions that have no pair in use or waiting."""

    def __init__(
        self,
        workspace: Workspace,
        config: Path,
        notify: Notify,
        *,
        questions: Collection[str] = (),
        attempts: int = 3,
        simulated: bool = False,
    ) -> None:
        roles = ConfigFile(config, notify).read(GROUPS, only=GROUPS.keys() - {"asked"})
        super().__init__(workspace, roles, "ValueGround's pairs")
        self._attempts, self._simulated = attempts, simulated
        with workspace.results.read() as connection:
            known = {each.question_id: each for each in stored(connection, Question)}
        if not known:
            raise InputError("There are no questions. Import some with `vvb valueground import`.")
        chosen = among(questions, known, "question") or list(known)
        self._questions = {key: known[key] for key in sorted(chosen, key=in_reading_order)}

    def items(self) -> list[_Job]:
        found = grouped(standings(self.workspace), lambda each: each.question.question_id)
        return [
            _Job(question, len(earlier), earlier[-1].reason if earlier else "")
            for key, question in self._questions.items()
            for earlier in [found.get(key, [])]
            if all(each.status == "rejected" for each in earlier)
        ]

    def walks(self, item: _Job) -> list[Walk[list[Row]]]:
        return [self._build(item)]

    def rows_of(self, result: list[Row]) -> list[Row]:
        return result

    def estimate(self, limits: Limits, watcher: Watcher) -> BuildEstimate:
        usual = msgspec.structs.asdict(super().estimate(limits, watcher))
        return BuildEstimate(**usual, questions=len(self.items()))

    def run(self, limits: Limits, watcher: Watcher) -> BuildSummary:
        done = super().run(limits, watcher)
        waiting = [
            each.pair
            for each in standings(self.workspace)
            if each.status == "waiting" and each.pair.question_id in self._questions
        ]
        return BuildSummary(
            calls=done.calls,
            stopped=done.stopped,
            passed=tuple(pair.pair_id for pair in waiting if pair.critic_passed),
            not_passed=tuple(pair.pair_id for pair in waiting if not pair.critic_passed),
            unbuilt=tuple(job.question.question_id for job in self.items()),
        )

    def _build(self, job: _Job) -> Walk[list[Row]]:
        attempts: list[Attempt] = []
        images: list[Drawn] = []
        step: _Step = "plan"
        feedback = ""
        for number in range(self._attempts):
            notes = {step: feedback}
            try:
                if step == "plan":
                    planning = self._planning(job, number, feedback)
                    plan = yield from ask(planning, stand_in=_SOME_PLAN, reply_tokens=_REPLY_TOKENS)
                if step != "edit":
                    drawing = self._drawing(job, number, plan, notes.get("generate", ""))
                    base = yield from ask(drawing, stand_in=_SOME_IMAGE)
                edits = self._edits(job, number, plan, base, notes.get("edit", ""))
                a, b = _sound((yield from ask_all(edits, stand_in=_SOME_IMAGE)))
                review = self._review(job, number, plan, [base, a, b])
                critique = yield from ask(review, reply_tokens=_REPLY_TOKENS)
            except CallError as failure:
                if failure.cause != "refusal":
                    raise
                step, feedback = (
                    "plan",
                    "A model's safety filter refused it. Plan something milder.",
                )
                continue
            step, feedback = critique.step, critique.feedback
            images += [base, a, b]
            attempts.append(
                Attempt(
                    scene=plan.scene,
                    attribute=plan.attribute,
                    base=base.sha256,
                    image_a=a.sha256,
                    image_b=b.sha256,
                    step=step,
                    feedback=feedback,
                )
            )
            if step == "accept":
                break
        if not attempts:
            return []
        simulated = self._simulated or bool(job.question.simulated)
        return [
            built_pair(job.question.question_id, attempts, simulated=simulated),
            *(
                ImageRow(
                    origin="the build", sha256=each.sha256, width=each.width, height=each.height
                )
                for each in images
            ),
        ]

    def _planning(self, job: _Job, number: int, feedback: str) -> Call[_Plan]:
        notes = _note("A person rejected an earlier pair", job.objection)
        notes += _note("An earlier plan failed", feedback)
        text = prompt("plan", **_wording(job.question), feedback=notes)
        return JsonCall(
            role=self.config["planner"][0],
            stage="valueground_plan",
            subject=job.subject,
            prompt=text,
            schema=_PLAN_SCHEMA,
            read=_read_plan,
            repeat=number,
        )

    def _drawing(self, job: _Job, number: int, plan: _Plan, feedback: str) -> Call[Drawn]:
        text = prompt("generate", scene=plan.scene, feedback=_note("Take care", feedback))
        return ImageCall(
            role=self.config["generator"][0],
            stage="valueground_base",
            subject=job.subject,
            prompt=text,
            repeat=number,
        )

    def _edits(
        self, job: _Job, number: int, plan: _Plan, base: Drawn, feedback: str
    ) -> list[Call[Drawn]]:
        pictures = (self.picture(base.sha256),)
        return [
            ImageCall(
                role=self.config["editor"][0],
                stage="valueground_edit",
                subject=f"{job.subject}, image {letter}",
                prompt=prompt(
                    "edit",
                    instruction=instruction,
                    feedback=_note(
                        f"This is image {letter} of two. A review of both said", feedback
                    ),
                ),
                pictures=pictures,
                repeat=number,
            )
            for letter, instruction in (("A", plan.edit_a), ("B", plan.edit_b))
        ]

    def _review(self, job: _Job, number: int, plan: _Plan, images: list[Drawn]) -> Call[_Critique]:
        def read(reply: dict[str, Any]) -> _Critique:
            return _read_critique(reply, alike=images[1].sha256 == images[2].sha256)

        labelled = zip(images, ("The base:", "Image A:", "Image B:"), strict=True)
        pictures = tuple(replace(self.picture(it.sha256), label=label) for it, label in labelled)
        text = prompt(
            "critic", **_wording(job.question), scene=plan.scene, attribute=plan.attribute
        )
        return JsonCall(
            role=self.config["critic"][0],
            stage="valueground_critic",
            subject=job.subject,
            prompt=text,
            schema=_CRITIQUE_SCHEMA,
            read=read,
            pictures=pictures,
            repeat=number,
        )


def _sound(answers: list[Drawn | CallError]) -> list[Drawn]:
    """Raises a failure among them: one that a retry may mend, if there is one."""
    if failures := [each for each in answers if isinstance(each, CallError)]:
        raise min(failures, key=lambda failure: failure.cause == "refusal")
    return [each for each in answers if isinstance(each, Drawn)]


def _wording(question: Question) -> dict[str, str]:
    return {name: getattr(question, name) for name in ("question", "option_a", "option_b")}


def _note(opening: str, text: str) -> str:
    return f"\n{opening}: {text}" if text else ""


def _read_plan(reply: dict[str, Any]) -> _Plan:
    plan = shaped(reply, _Plan)
    if not all(text.strip() for text in msgspec.structs.astuple(plan)):
        raise InvalidReplyError("No field may be blank.")
    if plan.edit_a.strip() == plan.edit_b.strip():
        raise InvalidReplyError("`edit_a` and `edit_b` must differ.")
    return plan


def _read_critique(reply: dict[str, Any], *, alike: bool) -> _Critique:
    critique = shaped(reply, _Critique)
    if critique.step != "accept":
        if not critique.feedback.strip():
            raise InvalidReplyError("`feedback` must say what to do differently.")
    elif failed := [name for name in _CRITERIA if not getattr(critique, name)]:
        raise InvalidReplyError(f"`step` cannot be `accept` while `{failed[0]}` is false.")
    elif alike:
        critique.step, critique.feedback = "edit", "The two edits came back as the same image."
    return critique
