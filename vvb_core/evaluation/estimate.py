"""What a run would cost, from the calls whose replies are not stored yet."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from vvb_core.benchmark.methods import Method
from vvb_core.evaluation.banks import BlindBank, pool
from vvb_core.evaluation.plan import EvaluationRequest, Plan
from vvb_core.formats.text import Notify
from vvb_core.progress import Progress, no_progress
from vvb_core.providers.calls import Call, Picture, recall
from vvb_core.providers.pictures import stored_picture
from vvb_core.providers.roles import Role, Usage
from vvb_core.providers.tally import FailureGroup, Failures
from vvb_core.store.calls import CallJournal
from vvb_core.store.pending import PendingSample
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted, dollars

T = TypeVar("T")

# Assumed until a role has replied at a stage.
_BANK_TOKENS = 2000
_PROPOSAL_TOKENS, _VERIFICATION_TOKENS = 2000, 5000


class RoleEstimate(Struct, frozen=True):
    role: str
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None


class Estimate(Struct, frozen=True):
    evaluation: str
    title: str
    pack: str
    samples: int
    calls: int
    """Still to be made, if every reply is valid at the first attempt."""
    cost: float | None
    tokens_measured: bool
    """Whether all token counts are means of stored replies, and none is assumed."""
    roles: tuple[RoleEstimate, ...]
    failures: tuple[FailureGroup, ...]
    """Of earlier runs. They are among `calls` only if they are to be retried."""

    def sentence(self) -> str:
        if not self.calls:
            return f"No call is left to make for {counted(self.samples, 'sample')}."
        cost = "Add prices to the config to see their cost."
        if self.cost is not None:
            cost = f"They would cost about {dollars(self.cost)}."
        basis = (
            "Tokens are means of stored replies."
            if self.tokens_measured
            else "Tokens are a guess until a few calls have been made."
        )
        calls, samples = counted(self.calls, "call"), counted(self.samples, "sample")
        return f"{calls} to make for {samples}. {cost} {basis}"

    def table(self) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
        return ("Role", "Model", "Calls", "Tokens in", "Tokens out", "Cost"), [
            (
                *(each.role, each.model),
                *(f"{number:,}" for number in (each.calls, each.input_tokens, each.output_tokens)),
                "no prices" if each.cost is None else dollars(each.cost),
            )
            for each in self.roles
        ]


def estimate(
    workspace: Workspace,
    request: EvaluationRequest,
    notify: Notify,
    progress: Progress = no_progress,
) -> Estimate:
    """Makes no call, needs no key, and changes nothing."""
    plan = Plan.of(workspace, request, notify)
    with (
        tempfile.TemporaryDirectory(prefix="vvb-estimate-") as scratch,
        closing(CallJournal(workspace.folder)) as journal,
    ):
        samples = plan.pending(Path(scratch), notify, progress, dry_run=True)
        count = _Count(plan, journal, notify)
        for _, of_sentence in groupby(samples, lambda sample: sample.sentence):
            count.add(list(of_sentence))
        roles = tuple(count.of(role) for role in plan.panel.config.roles)
    return Estimate(
        plan.name,
        plan.title,
        plan.panel.pack.name,
        samples.in_scope,
        sum(each.calls for each in roles),
        sum(each.cost or 0 for each in roles) if plan.panel.config.has_prices else None,
        count.all_measured,
        roles,
        count.failures.groups(),
    )


class _Count:
    """Walks the protocol as far as the stored replies lead."""

    def __init__(self, plan: Plan, journal: CallJournal, notify: Notify) -> None:
        self.failures = Failures()
        self.all_measured = True
        self._plan = plan
        self._journal = journal
        self._notify = notify
        self._calls: Counter[tuple[str, str]] = Counter()
        self._input_tokens: Counter[tuple[str, str]] = Counter()
        self._unknown_bank = pool("sae", {})

    def add(self, of_sentence: Sequence[PendingSample]) -> None:
        banks: dict[tuple[Method, str], BlindBank | None] = {}
        for sample in of_sentence:
            picture = stored_picture(self._plan.workspace.images, sample.image)
            for method in sample.methods:
                shared_by = method, "" if method == "sae" else sample.sample_id
                if shared_by not in banks:
                    banks[shared_by] = self._bank(method, sample, picture)
                if (bank := banks[shared_by]) is None:
                    continue
                for call in self._plan.panel.verifications(method, sample, picture, bank):
                    if bank is self._unknown_bank:
                        self._to_make(call, _BANK_TOKENS)
                    else:
                        self._recall(call)

    def of(self, role: Role) -> RoleEstimate:
        calls, tokens = 0, [0.0, 0.0, 0.0]
        for stage in self._plan.panel.pack.stages:
            if not (number := self._calls[role.name, stage]):
                continue
            means = self._journal.mean_tokens(role.sha256, stage)
            if means is None:
                self.all_measured = False
                output = _PROPOSAL_TOKENS if stage.endswith("proposal") else _VERIFICATION_TOKENS
                output = min(output, role.settings.max_tokens or output)
                means = self._input_tokens[role.name, stage] / number, 0, output
            calls += number
            tokens = [total + number * mean for total, mean in zip(tokens, means, strict=True)]
        usage = Usage(*map(round, tokens))
        return RoleEstimate(
            role.name, role.settings.model, calls, usage.input, usage.output, role.cost(usage)
        )

    def _bank(self, method: Method, sample: PendingSample, picture: Picture) -> BlindBank | None:
        """None if a proposer has failed, so that nothing will be verified."""
        calls = self._plan.panel.proposals(method, sample, picture)
        known = {call.role.name: self._recall(call) for call in calls}
        if any(stays_failed for _, stays_failed in known.values()):
            return None
        answers = {role: answer for role, (answer, _) in known.items() if answer is not None}
        return pool(method, answers) if len(answers) == len(calls) else self._unknown_bank

    def _recall(self, call: Call[T]) -> tuple[T | None, bool]:
        """The stored answer, and whether the call stays failed."""
        history = recall(self._journal, call, self._notify)
        if history.failure:
            self.failures.add(call.role.name, call.subject, history.failure)
        stays_failed = history.failure is not None and not self._plan.request.retry_failed
        if history.answer is None and not stays_failed:
            self._to_make(call)
        return history.answer, stays_failed

    def _to_make(self, call: Call[T], more_tokens: int = 0) -> None:
        self._calls[call.role.name, call.stage] += 1
        self._input_tokens[call.role.name, call.stage] += call.input_tokens + more_tokens
