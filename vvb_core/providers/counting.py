"""Following walks through the stored replies, to count the calls that a run would make."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from msgspec import structs

from vvb_core.providers.budget import Limits
from vvb_core.providers.calls import Call, ImageCall
from vvb_core.providers.config import Config
from vvb_core.providers.drawing import Deliveries
from vvb_core.providers.estimate import Estimate, RoleEstimate
from vvb_core.providers.history import Memory
from vvb_core.providers.prices import Usage
from vvb_core.providers.roles import Role
from vvb_core.providers.tally import Failures
from vvb_core.providers.walks import Round, Walk, advance


@dataclass
class _Stage:
    instructions: str = ""
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Estimator:
    def __init__(
        self, memory: Memory, deliveries: Deliveries, limits: Limits, *, finds_repeats: bool = False
    ) -> None:
        """With `finds_repeats`, it also counts the calls that would be paid for again."""
        self._memory = memory
        self._deliveries = deliveries
        self._limits = limits
        self._finds_repeats = finds_repeats
        self._paid_again = 0
        self._failures = Failures()
        self._stages: dict[str, dict[str, _Stage]] = defaultdict(lambda: defaultdict(_Stage))
        self._shared: tuple[Hashable, list[object]] = (None, [])

    def follow(self, walk: Walk[object]) -> None:
        """Past the first answer that is not stored, every further call is counted as new."""
        outcome: object = None
        guessing = False
        while step := advance(walk, outcome):
            if isinstance(step, Round):
                known = self._known(step, guessing)
                lacking = any(each is None for each in known)
                outcome = [step.stand_in if each is None else each for each in known]
            else:
                lacking, outcome = True, step.stand_in
            if lacking and step.stand_in is None:
                return
            guessing |= lacking

    def estimate(self, config: Config) -> Estimate:
        roles, measured = zip(*map(self._of, config.roles), strict=True)
        unpriced = [
            role
            for role, each in zip(config.roles, roles, strict=True)
            if each.cost is None and (each.calls or not any(it.calls for it in roles))
        ]
        misfit = next((role for role in unpriced if role.settings.prices), None)
        return Estimate(
            calls=sum(each.calls for each in roles),
            cost=None if unpriced else sum(each.cost or 0 for each in roles),
            tokens_measured=all(measured),
            roles=roles,
            failures=self._failures.groups(),
            limits=self._limits,
            paid_again=self._paid_again,
            prices_advice=misfit.prices_advice if misfit else None,
        )

    def _known(self, step: Round, guessing: bool) -> list[object]:
        """For each call its stored answer, its lasting failure, or None."""
        if step.shared_as is not None and self._shared[0] == step.shared_as:
            return self._shared[1]
        known = [self._look_up(call, step, guessing) for call in step.calls]
        if step.shared_as is not None:
            self._shared = step.shared_as, known
        return known

    def _look_up(self, call: Call[Any], step: Round, guessing: bool) -> object:
        if not guessing:
            history = self._memory.recall(call)
            if history.answer is not None:
                return history.answer
            if history.failure:
                self._failures.add(call.role.name, call.subject, history.failure)
                if not self._limits.retry_failed:
                    return history.failure
            if isinstance(call, ImageCall) and self._deliveries.holds(call.key):
                return None
        stage = self._stages[call.role.name][call.stage]
        stage.instructions = call.instructions
        stage.calls += 1
        stage.input_tokens += call.input_tokens + step.tokens_from_answers * guessing
        longest = call.role.settings.max_tokens or step.reply_tokens
        stage.output_tokens += min(step.reply_tokens, longest)
        self._paid_again += self._finds_repeats and self._memory.journal.has_another_answer(
            role=call.role.name,
            stage=call.stage,
            subject=call.subject,
            image_sha256=call.picture_hashes,
            other_than="" if guessing else call.key,
        )
        return None

    def _of(self, role: Role) -> tuple[RoleEstimate, bool]:
        """Its estimate, and whether every token count in it was measured."""
        calls = tokens_in = tokens_out = 0
        costs, all_measured = [], True
        for name, stage in self._stages[role.name].items():
            usage, measured = self._usual_usage(role, name, stage)
            usage = structs.replace(usage, at_half_price=role.settings.service_tier == "flex")
            cost = role.cost(usage, images=role.draws)
            costs.append(None if cost is None else stage.calls * cost)
            calls += stage.calls
            tokens_in += stage.calls * usage.input
            tokens_out += stage.calls * usage.output
            all_measured &= measured
        is_known = None not in costs and bool(costs or role.prices)
        return RoleEstimate(
            role=role.name,
            model=role.settings.model,
            calls=calls,
            input_tokens=tokens_in,
            output_tokens=tokens_out,
            cost=sum(each or 0 for each in costs) if is_known else None,
        ), all_measured

    def _usual_usage(self, role: Role, name: str, stage: _Stage) -> tuple[Usage, bool]:
        """Of one call: the mean of stored replies, or else a guess. True if it is no guess."""
        if means := self._memory.journal.mean_usage(role.sha256, name, stage.instructions):
            return Usage(
                input=round(means.input_tokens),
                cached=round(means.cached_tokens),
                cache_write=round(means.cache_write_tokens),
                image_input=round(means.image_input_tokens),
                output=round(means.output_tokens),
                image_output=round(means.image_output_tokens),
                billed=means.billed,
            ), True
        prompt = round(stage.input_tokens / stage.calls)
        if not role.draws:
            return Usage(input=prompt, output=round(stage.output_tokens / stage.calls)), False
        if role.prices and role.prices.by_the_token:
            return structs.replace(role.wire.longest_reply(role.settings), input=prompt), False
        return Usage(), True


def meets_a_failure(walk: Walk[object], memory: Memory) -> bool:
    """Whether the stored replies lead the walk to a call that was given up."""
    answers: object = None
    while isinstance(step := advance(walk, answers), Round):
        histories = [memory.recall(call) for call in step.calls]
        if any(each.failure for each in histories):
            return True
        if any(each.answer is None for each in histories):
            return False
        answers = [each.answer for each in histories]
    return False
