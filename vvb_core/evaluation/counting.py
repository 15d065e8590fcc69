"""An evaluation's calls, as far as the stored replies lead through the protocol."""

from vvb_core.benchmark.methods import Method
from vvb_core.evaluation.banks import BlindBank, pool
from vvb_core.evaluation.panel import Panel
from vvb_core.providers.calls import Picture
from vvb_core.providers.estimate import Estimator, Unanswered
from vvb_core.store.pending import PendingSample

# Assumed until a role has replied at a stage.
_BANK_TOKENS = 2000
_PROPOSAL_TOKENS, _VERIFICATION_TOKENS = 2000, 5000


class CallCounter:
    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._unknown_bank = pool("sae", {})
        self._shared: tuple[str, BlindBank | None] | None = None

    def count(self, estimator: Estimator, sample: PendingSample, picture: Picture) -> None:
        """Samples must come in order of sentence."""
        for method in sample.methods:
            if method == "sae" and self._shared and self._shared[0] == sample.sentence:
                bank = self._shared[1]
            else:
                bank = self._bank(estimator, method, sample, picture)
            if method == "sae":
                self._shared = sample.sentence, bank
            if bank is None:
                continue
            for call in self._panel.verifications(method, sample, picture, bank):
                if bank is self._unknown_bank:
                    estimator.expect(call, _VERIFICATION_TOKENS, _BANK_TOKENS)
                else:
                    estimator.add(call, _VERIFICATION_TOKENS)

    def _bank(
        self, estimator: Estimator, method: Method, sample: PendingSample, picture: Picture
    ) -> BlindBank | None:
        """None if a proposer has failed, so that nothing will be verified."""
        calls = self._panel.proposals(method, sample, picture)
        known = {call.role.name: estimator.add(call, _PROPOSAL_TOKENS) for call in calls}
        if Unanswered(failed=True) in known.values():
            return None
        answers = {role: each for role, each in known.items() if not isinstance(each, Unanswered)}
        return pool(method, answers) if len(answers) == len(calls) else self._unknown_bank
