"""One method on one sample: propose, pool, verify. No stage waits for another sample's."""

import asyncio

from vvb_core.benchmark.evidence import Assessment, Reply
from vvb_core.benchmark.methods import Method
from vvb_core.evaluation.banks import BlindBank, pool
from vvb_core.evaluation.panel import Panel
from vvb_core.formats.run_folder import reviewed_candidates, verifier_reply
from vvb_core.providers.calls import Picture
from vvb_core.providers.failures import CallError
from vvb_core.providers.run import Run
from vvb_core.store.pending import PendingSample


class Assessor:
    def __init__(self, panel: Panel, lead: int) -> None:
        """`lead` is by how many samples, at the least, verifications give way to proposals."""
        self._panel = panel
        self._lead = lead
        self._shared: tuple[str, asyncio.Task[BlindBank | str]] | None = None

    async def assess(
        self, run: Run, method: Method, sample: PendingSample, picture: Picture
    ) -> Assessment:
        """Samples must be begun in order of sentence. Raises StoppedError if it cannot finish."""
        verifiers = self._panel.verifiers
        bank = await self._bank(run, method, sample, picture)
        if isinstance(bank, str):
            run.skip(len(verifiers))
            return Assessment(tuple(Reply(name, None, error=bank) for name in verifiers))
        calls = self._panel.verifications(method, sample, picture, bank)
        # Long chains first: proposals, then slow verifiers. Quick ones fill the run's end.
        outcomes = await run.ask_all(calls, lambda role: self._lead * (1 + 2 * run.quickness(role)))
        replies, answers = [], {}
        for name, outcome in zip(verifiers, outcomes, strict=True):
            if isinstance(outcome, CallError):
                replies.append(Reply(name, None, error=str(outcome)))
            else:
                replies.append(verifier_reply(name, outcome))
                answers[name] = outcome
        return Assessment(tuple(replies), reviewed_candidates(bank.bank, answers, sample.sample_id))

    def _bank(
        self, run: Run, method: Method, sample: PendingSample, picture: Picture
    ) -> asyncio.Task[BlindBank | str]:
        if method == "sae" and self._shared and self._shared[0] == sample.sentence:
            return self._shared[1]
        task = asyncio.create_task(self._pool(run, method, sample, picture))
        if method == "sae":
            self._shared = sample.sentence, task
        return task

    async def _pool(
        self, run: Run, method: Method, sample: PendingSample, picture: Picture
    ) -> BlindBank | str:
        """The bank, or why there is none."""
        outcomes = await run.ask_all(self._panel.proposals(method, sample, picture))
        answers = {}
        for name, outcome in zip(self._panel.proposers, outcomes, strict=True):
            if isinstance(outcome, CallError):
                return f"Not asked, because the proposer {name} failed. {outcome}"
            answers[name] = outcome
        return pool(method, answers)
