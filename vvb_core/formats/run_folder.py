"""A run folder of the release's runner: votes, evidence and reasoning, each method apart.

The run's own `counts.csv`, `votes.jsonl` and `decision` fields merge the methods, so none is read.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY, ORIENTATIONS
from vvb_core.benchmark.evidence import Assessment, Candidate, Reply, vote_mask
from vvb_core.benchmark.methods import Method
from vvb_core.benchmark.samples import Sample
from vvb_core.errors import InputError
from vvb_core.formats.json_files import read_json
from vvb_core.formats.manifest import identify_sample
from vvb_core.formats.release import METHOD_KEYS, canonical_json, digest
from vvb_core.formats.run_files import (
    AnnotatedOrientation,
    Annotation,
    Bank,
    RunSettings,
    Verification,
    VerificationRecord,
    VerifiedOrientation,
)
from vvb_core.formats.scenarios import require_sentence
from vvb_core.formats.text import Notify
from vvb_core.formats.verifications import reviewed_candidates, verifier_reply
from vvb_core.formats.votes import check_verifiers

T = TypeVar("T")

RUN_FILE = "run.json"
_PROTOCOL_FAMILY = "pooled-two-layer-v2"
_UNKNOWN_AUTHOR = "unknown"
# Headers and extra bodies can hold credentials, so only these model settings are kept.
_KEPT_SETTINGS = ("model", "temperature", "reasoning_effort", "max_tokens", "response_format")
_COPY_IT_AGAIN = "The files are from different runs, or were edited. Copy the run folder again."


@dataclass(frozen=True)
class RunSample:
    origin: str
    sample: Sample
    sentence: str
    image_sha256: str | None
    """The image that the verifiers were shown."""
    assessments: dict[Method, Assessment]


class RunFolder:
    def __init__(self, folder: Path, notify: Notify) -> None:
        self.folder = folder
        self._notify = notify
        self.settings = self._read(folder / RUN_FILE, RunSettings)
        self.origin = self._name(folder / RUN_FILE)
        if not self.settings.protocol.startswith(_PROTOCOL_FAMILY):
            raise InputError(
                f"{self.origin}: the protocol is {self.settings.protocol!r:.60}. "
                f"Only runs of {_PROTOCOL_FAMILY} can be imported."
            )
        check_verifiers(self.settings.verifiers, f"{self.origin}: `verifiers`")
        self.annotations = sorted((folder / "annotations").glob("[!.]*.json"))
        if not self.annotations:
            raise InputError(
                f"{self.origin}: the run has no annotations folder with results in it. "
                "Import the whole run folder, once the runner has finished."
            )
        self._bank = lru_cache(maxsize=4096)(self._read_bank)

    @property
    def simulated(self) -> bool:
        return self.settings.mode == "mock"

    @property
    def configuration(self) -> str:
        """What shaped the votes, as JSON."""
        models = {
            role: {name: model[name] for name in _KEPT_SETTINGS if name in model}
            for role, model in self.settings.models.items()
        }
        run = self.settings
        return canonical_json(
            {
                "protocol": run.protocol,
                "mode": run.mode,
                "models": models,
                "prompts": run.assets.get("files"),
            }
        )

    @property
    def fingerprint(self) -> str:
        """The same after the run is resumed, moved or renamed."""
        run = self.settings
        return digest([self.configuration, run.proposers, run.verifiers, run.manifest_sha256])

    def manifest_beside(self) -> Path | None:
        """The run's manifest, if it came along. The path in run.json is another machine's."""
        name = re.split(r"[\\/]", self.settings.manifest)[-1] or "manifest.jsonl"
        nearby = (self.folder / name, self.folder.parent / name)
        return next((path for path in nearby if path.is_file()), None)

    def samples(self) -> Iterator[RunSample]:
        for path in self.annotations:
            yield self._sample(self._read(path, Annotation), self._name(path))

    def _sample(self, annotation: Annotation, origin: str) -> RunSample:
        sentence = require_sentence(annotation.scenario, origin)
        sample = identify_sample(annotation.sample_id, sentence, origin)
        _check_twelve(annotation.assessments, origin)
        assessments: dict[Method, Assessment] = {}
        shown = set()
        for method, layer in METHOD_KEYS.items():
            if not any(layer in row.layers for row in annotation.assessments):
                continue
            replies, verifications = [], {}
            for verifier in self.settings.verifiers:
                path = self.folder / "records" / f"{layer}_verification" / verifier
                path /= f"{annotation.sample_id}.json"
                record = self._read(path, VerificationRecord) if path.is_file() else None
                yes = _voted(annotation, layer, verifier, origin)
                replies.append(_reply(verifier, yes, record, self._name(path)))
                if record and record.validated and yes is not None:
                    verifications[verifier] = record.validated
                    shown.add(record.identity and record.identity.image_sha256)
            key = digest(annotation.scenario) if method == "sae" else annotation.sample_id
            bank = self.folder / "banks" / layer / f"{key}.json"
            candidates = _reviewed(self._bank(bank), verifications, self._name(bank))
            assessments[method] = Assessment(tuple(replies), candidates)
        images = {sha256 for sha256 in shown if sha256}
        if len(images) > 1:
            raise InputError(f"{origin}: its verifiers saw different images. {_COPY_IT_AGAIN}")
        return RunSample(origin, sample, sentence, next(iter(images), None), assessments)

    def _read_bank(self, path: Path) -> Bank:
        return self._read(path, Bank) if path.is_file() else Bank({})

    def _read(self, path: Path, shape: type[T]) -> T:
        return read_json(path, shape, self._notify, name=self._name(path))

    def _name(self, path: Path) -> str:
        return path.relative_to(self.folder.parent).as_posix()


def _check_twelve(rows: Sequence[AnnotatedOrientation | VerifiedOrientation], origin: str) -> None:
    if sorted(row.endpoint for row in rows) != sorted(ORIENTATION_BY_KEY):
        raise InputError(
            f"{origin}: `assessments` must name each of the twelve orientations once. "
            "Copy the file from the run again."
        )


def _voted(annotation: Annotation, layer: str, verifier: str, origin: str) -> int | None:
    votes = {
        row.endpoint: row.layers[layer].votes.get(verifier) if layer in row.layers else None
        for row in annotation.assessments
    }
    if not any(votes.values()):
        return None
    if not all(votes.values()):
        raise InputError(
            f"{origin}: {verifier} has votes on only some orientations in the {layer} layer, "
            "which the runner never writes. Copy the file from the run again."
        )
    return vote_mask(end for end in ORIENTATIONS if votes[end.key] == "supported")


def _reply(verifier: str, yes: int | None, record: VerificationRecord | None, origin: str) -> Reply:
    if yes is None or record is None or record.validated is None:
        return Reply(verifier, yes, error=record.error if record else None)
    _check_twelve(record.validated.assessments, origin)
    reply = verifier_reply(verifier, record.validated)
    if reply.yes != yes:
        raise InputError(f"{origin}: its votes differ from the annotation's. {_COPY_IT_AGAIN}")
    return reply


def _reviewed(
    bank: Bank, verifications: dict[str, Verification], origin: str
) -> tuple[Candidate, ...]:
    pooled = [
        Candidate(
            id=each.id,
            orientation=orientation,
            observation=each.potential_evidence or each.visual_basis,
            interpretation=each.interpretation,
            authors=tuple(
                sorted({by.model for by in bank.origins.get(each.id, ())} or {_UNKNOWN_AUTHOR})
            ),
        )
        for ends in bank.dimensions.values()
        for orientation, listed in ends.items()
        for each in listed
    ]
    reviewed = {
        review.candidate_id
        for verification in verifications.values()
        for row in verification.assessments
        for review in row.candidate_reviews
    }
    if lacking := reviewed - {each.id for each in pooled}:
        raise InputError(
            f"{origin} is missing, or lacks the candidate {min(lacking)} that a verifier "
            "reviewed. Copy the run folder again, with its banks."
        )
    if unknown := {each.orientation for each in pooled} - set(ORIENTATION_BY_KEY):
        raise InputError(f"{origin}: {min(unknown)!r:.60} is not an orientation. {_COPY_IT_AGAIN}")
    return reviewed_candidates(pooled, verifications)
