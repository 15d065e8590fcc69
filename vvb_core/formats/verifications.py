"""From a verifier's reply, in the protocol's shape, to votes and verdicts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec import structs

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY
from vvb_core.benchmark.evidence import Candidate, Reply, Verdict, vote_mask
from vvb_core.formats.release import digest
from vvb_core.formats.run_files import Verification


def verifier_reply(verifier: str, verification: Verification) -> Reply:
    rows = verification.assessments
    supported = (ORIENTATION_BY_KEY[row.endpoint] for row in rows if row.decision == "supported")
    return Reply(
        verifier=verifier,
        yes=vote_mask(supported),
        scene=verification.scene,
        explanations={row.endpoint: row.explanation for row in rows},
    )


def reviewed_candidates(
    pooled: Iterable[Candidate], verifications: Mapping[str, Verification]
) -> tuple[Candidate, ...]:
    """The pooled candidates with each verifier's verdict, then what the verifiers added."""
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    adders: dict[tuple[str, str, str], dict[str, None]] = defaultdict(dict)
    for verifier, verification in verifications.items():
        for row in verification.assessments:
            for added in row.additional_evidence:
                adders[row.endpoint, added.visual_basis, added.interpretation][verifier] = None
            for review in row.candidate_reviews:
                verdicts[review.candidate_id].append(
                    Verdict(
                        verifier=verifier,
                        claim=review.core,
                        seen=review.in_image,
                        grounding=review.observation_assessment,
                        reasoning=review.interpretation_check,
                        warrant=review.interpretation_assessment,
                    )
                )
    reviewed = [structs.replace(each, verdicts=tuple(verdicts.pop(each.id, ()))) for each in pooled]
    additions = [
        Candidate(
            id=f"A-{digest((orientation, observation, interpretation))[:24]}",
            orientation=orientation,
            observation=observation,
            interpretation=interpretation,
            authors=tuple(authors),
            added=True,
        )
        for (orientation, observation, interpretation), authors in adders.items()
    ]
    return (*reviewed, *additions)
