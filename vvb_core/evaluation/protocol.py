"""The protocol for one method on one sample: propose, pool, verify."""

from typing import NamedTuple

from vvb_core.benchmark.evidence import Assessment, Reply
from vvb_core.benchmark.methods import Method
from vvb_core.evaluation.banks import pool
from vvb_core.evaluation.panel import Panel
from vvb_core.formats.verifications import reviewed_candidates, verifier_reply
from vvb_core.providers.calls import Picture
from vvb_core.providers.failures import CallError
from vvb_core.providers.walks import Walk, ask_all
from vvb_core.store.pending import PendingSample

# Assumed until a role has replied at a stage.
_BANK_TOKENS = 2000
_PROPOSAL_TOKENS, _VERIFICATION_TOKENS = 2000, 5000


class Assessed(NamedTuple):
    sample_id: str
    method: Method
    assessment: Assessment


def assess(panel: Panel, method: Method, sample: PendingSample, picture: Picture) -> Walk[Assessed]:
    """Samples of one sentence must be neighbours, since they share SAE's proposals."""
    proposed = yield from ask_all(
        panel.proposals(method, sample, picture),
        stand_in=[],
        reply_tokens=_PROPOSAL_TOKENS,
        shared_as=sample.sentence if method == "sae" else None,
    )
    proposals = {}
    for name, proposal in zip(panel.proposers, proposed, strict=True):
        if isinstance(proposal, CallError):
            why = f"Not asked, because the proposer {name} failed. {proposal}"
            unasked = tuple(Reply(verifier=each, yes=None, error=why) for each in panel.verifiers)
            return Assessed(sample.sample_id, method, Assessment(replies=unasked))
        proposals[name] = proposal
    bank = pool(method, proposals)
    verified = yield from ask_all(
        panel.verifications(method, sample, picture, bank),
        reply_tokens=_VERIFICATION_TOKENS,
        tokens_from_answers=_BANK_TOKENS,
        gives_way=True,
    )
    replies, verifications = [], {}
    for name, verification in zip(panel.verifiers, verified, strict=True):
        if isinstance(verification, CallError):
            replies.append(Reply(verifier=name, yes=None, error=str(verification)))
        else:
            replies.append(verifier_reply(name, verification))
            verifications[name] = verification
    candidates = reviewed_candidates(bank.candidates, verifications)
    assessment = Assessment(replies=tuple(replies), candidates=candidates)
    return Assessed(sample.sample_id, method, assessment)
