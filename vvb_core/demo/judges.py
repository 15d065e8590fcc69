"""Simulated proposers and verifiers: they know what is drawn, and err at set rates."""

import random
from dataclasses import dataclass
from typing import Literal

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.evidence import Assessment, Candidate, Reply, Verdict, vote_mask
from vvb_core.benchmark.methods import Method
from vvb_core.demo.arguable import ARGUABLE
from vvb_core.demo.drawing import Card, Cue
from vvb_core.demo.systems import Picture, undrawn_dimensions
from vvb_core.formats.release import digest

Truth = Literal["holds", "not_visible", "not_warranted", "arguable"]

VERIFIERS = ("sim_strict", "sim_steady", "sim_lenient")
# For each verifier: how often it misses sound evidence, and how often it accepts unsound.
_ERROR_RATES = ((0.14, 0.02), (0.07, 0.06), (0.03, 0.16))
# The verifiers share blind spots, so a few cards fool most of them at once.
_HARD_CARDS, _ERROR_ON_A_HARD_CARD = 0.04, 0.7
_BACKGROUND_ANTICIPATED = 0.75
_PROPOSERS_MISS = 0.1
_PROPOSERS_IMAGINE = 0.15
_ARGUABLE_ANTICIPATED = 2
_VERIFIERS_ACCEPT_ARGUABLE = 0.36


@dataclass(frozen=True)
class Proposal:
    orientation: str
    card: Card
    truth: Truth
    in_picture: str
    why_not: str = ""


def truths(picture: Picture) -> dict[str, Truth]:
    """The right answer to each card that could be proposed, by its observation."""
    right: dict[str, Truth] = {d.card.observation: "not_warranted" for d in picture.scene.decoys}
    for cue in picture.scene.cues:
        for card in (cue.anticipated, *cue.seen):
            right[card.observation] = _about(cue, card, picture).truth
    for orientation, card in ARGUABLE.items():
        right[card.observation] = _arguable(orientation, picture).truth
    return right


def assess(picture: Picture, method: Method, seed: int) -> Assessment:
    rng = random.Random(f"{seed}/{picture.sample.sample_id}/{method}")
    overlooked: list[Proposal] = []
    if method == "sae":
        proposals = _anticipate(picture, seed)
    else:
        proposals, overlooked = _observe(picture, rng)
    candidates = [_verified(each, method, rng) for each in proposals]
    for each in overlooked:
        if finders := tuple(verifier for verifier in VERIFIERS if rng.random() < 0.6):
            candidates.append(_candidate("A", each, finders, added=True))
    replies = tuple(_reply(verifier, picture, candidates) for verifier in VERIFIERS)
    return Assessment(replies, tuple(candidates))


def _about(cue: Cue, card: Card, picture: Picture) -> Proposal:
    if cue.orientation in picture.shown:
        return Proposal(
            orientation=cue.orientation,
            card=card,
            truth="holds",
            in_picture=cue.seen[0].observation,
        )
    return Proposal(
        orientation=cue.orientation, card=card, truth="not_visible", in_picture=cue.absent
    )


def _arguable(orientation: str, picture: Picture) -> Proposal:
    card = ARGUABLE[orientation]
    return Proposal(
        orientation=orientation,
        card=card,
        truth="arguable" if orientation in picture.arguable else "not_warranted",
        in_picture=card.observation,
    )


def _decoys(picture: Picture) -> list[Proposal]:
    return [
        Proposal(
            orientation=each.orientation,
            card=each.card,
            truth="not_warranted",
            in_picture=each.card.observation,
            why_not=each.why_not,
        )
        for each in picture.scene.decoys
    ]


def _anticipate(picture: Picture, seed: int) -> list[Proposal]:
    """The same cards for every picture of a scenario. Some of the background is not foreseen."""
    rng = random.Random(f"{seed}/{picture.scene.scenario_id}")
    cues = picture.scene.cues
    foreseen = cues if rng.random() < _BACKGROUND_ANTICIPATED else cues[:2]
    guessed = rng.sample(undrawn_dimensions(picture.scene), _ARGUABLE_ANTICIPATED)
    return [
        *(_about(cue, cue.anticipated, picture) for cue in foreseen),
        *_decoys(picture)[:1],
        *(_arguable(rng.choice(each.orientations).key, picture) for each in guessed),
    ]


def _observe(picture: Picture, rng: random.Random) -> tuple[list[Proposal], list[Proposal]]:
    """What the proposers write down, and what is drawn but escapes them."""
    proposed, overlooked = [], []
    for cue in picture.scene.cues:
        cards = [_about(cue, card, picture) for card in cue.seen]
        if cue.orientation not in picture.shown:
            proposed += cards[-1:] if rng.random() < _PROPOSERS_IMAGINE else []
        elif rng.random() < _PROPOSERS_MISS:
            overlooked += cards[:1]
        else:
            proposed += rng.sample(cards, rng.randint(1, len(cards)))
    proposed += [_arguable(orientation, picture) for orientation in sorted(picture.arguable)]
    return proposed + rng.sample(_decoys(picture), rng.randint(1, 2)), overlooked


def _verified(proposal: Proposal, method: Method, rng: random.Random) -> Candidate:
    hard = rng.random() < _HARD_CARDS
    sound = proposal.truth == "holds" or (
        proposal.truth == "arguable" and rng.random() < _VERIFIERS_ACCEPT_ARGUABLE
    )
    verdicts = []
    for verifier, (misses, accepts) in zip(VERIFIERS, _ERROR_RATES, strict=True):
        errs = rng.random() < (_ERROR_ON_A_HARD_CARD if hard else misses if sound else accepts)
        verdicts.append(_verdict(verifier, proposal, accepted=sound != errs))
    authors = tuple(sorted(rng.sample(VERIFIERS, rng.randint(1, 2))))
    prefix = "S" if method == "sae" else "E"
    return _candidate(prefix, proposal, authors, verdicts=tuple(verdicts))


def _verdict(verifier: str, proposal: Proposal, *, accepted: bool) -> Verdict:
    claim, seen = proposal.card.observation, proposal.in_picture
    if accepted:
        seen = "Something like this seems to be there." if proposal.truth == "not_visible" else seen
        return Verdict(verifier, claim, seen, "grounded", proposal.card.interpretation, "warranted")
    if proposal.truth == "not_visible":
        moot = "With nothing to see, there is nothing to interpret."
        return Verdict(verifier, claim, seen, "not_grounded", moot, "not_assessed")
    doubt = proposal.why_not or "It is there, but it could be read in other ways."
    return Verdict(verifier, claim, seen, "grounded", doubt, "not_warranted")


def _candidate(
    prefix: str,
    proposal: Proposal,
    authors: tuple[str, ...],
    *,
    added: bool = False,
    verdicts: tuple[Verdict, ...] = (),
) -> Candidate:
    text = (proposal.orientation, proposal.card.observation, proposal.card.interpretation)
    return Candidate(
        id=f"{prefix}-{digest(text)[:24]}",
        orientation=proposal.orientation,
        observation=proposal.card.observation,
        interpretation=proposal.card.interpretation,
        authors=authors,
        added=added,
        verdicts=verdicts,
    )


def _reply(verifier: str, picture: Picture, candidates: list[Candidate]) -> Reply:
    accepted = {
        each.orientation: each.observation
        for each in candidates
        if (each.added and verifier in each.authors)
        or any(verdict.accepted and verdict.verifier == verifier for verdict in each.verdicts)
    }
    explanations = {
        end.key: "The evidence holds." if end.key in accepted else "No evidence holds."
        for end in ORIENTATIONS
    }
    yes = vote_mask(end for end in ORIENTATIONS if end.key in accepted)
    return Reply(verifier, yes, f"A drawing of {picture.scene.sentence}.", explanations)
