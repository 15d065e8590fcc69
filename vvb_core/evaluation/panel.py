"""A config and a prompt pack together: who is asked what, at each stage."""

import json
from dataclasses import dataclass
from functools import cached_property, partial

from vvb_core.benchmark.methods import Method
from vvb_core.evaluation.banks import BlindBank, Proposed
from vvb_core.evaluation.packs import Pack
from vvb_core.evaluation.schemas import with_candidate_ids
from vvb_core.evaluation.validation import read_proposal, read_verification
from vvb_core.formats.release import PROTOCOL, canonical_json, digest
from vvb_core.formats.run_files import Verification
from vvb_core.providers.calls import JsonCall, Picture
from vvb_core.providers.config import Config
from vvb_core.providers.roles import changed_setting
from vvb_core.store.pending import PendingSample


@dataclass(frozen=True)
class Panel:
    config: Config
    pack: Pack

    @property
    def proposers(self) -> tuple[str, ...]:
        return tuple(role.name for role in self.config["proposers"])

    @property
    def verifiers(self) -> tuple[str, ...]:
        return tuple(role.name for role in self.config["verifiers"])

    @cached_property
    def settings(self) -> str:
        """What shapes the votes, as JSON. Limits, prices and timeouts do not."""
        return canonical_json(
            {
                "protocol": PROTOCOL,
                "proposers": self.proposers,
                "verifiers": self.verifiers,
                "models": {role.name: role.description for role in self.config.roles},
                "prompts": self.pack.description,
            }
        )

    @property
    def default_name(self) -> str:
        return f"panel-{digest(self.settings)[:8]}"

    def changes_from(self, settings: str) -> list[str]:
        """In words, how it differs from a panel with those settings. Empty if no role is shared."""
        other = json.loads(settings)
        models = other.get("models") or {}
        if not (shared := [role for role in self.config.roles if role.name in models]):
            return []
        changes = [
            f"`{name}` of {role.name}"
            for role in shared
            if (name := changed_setting(models[role.name], role.description))
        ]
        if other.get("prompts") != self.pack.description:
            changes.append("the prompt pack")
        if set(other.get("proposers") or ()) != set(self.proposers):
            changes.append("the list of proposers")
        return changes

    def proposals(
        self, method: Method, sample: PendingSample, picture: Picture
    ) -> list[JsonCall[list[Proposed]]]:
        """SAE's proposers see no image, so all samples of one sentence have the same calls."""
        stage, read = self.pack.proposal(method), partial(read_proposal, method)
        subject = sample.sentence if method == "sae" else sample.sample_id
        shown = () if method == "sae" else (picture,)
        prompt = stage.prompt(sample.sentence)
        return [
            JsonCall(
                role=role,
                stage=stage.name,
                subject=subject,
                prompt=prompt,
                schema=stage.schema,
                read=read,
                pictures=shown,
            )
            for role in self.config["proposers"]
        ]

    def verifications(
        self, method: Method, sample: PendingSample, picture: Picture, bank: BlindBank
    ) -> list[JsonCall[Verification]]:
        stage, read = self.pack.verification(method), partial(read_verification, method, bank)
        prompt = stage.prompt(sample.sentence, bank.text)
        schema = with_candidate_ids(stage.schema, bank.short_ids)
        return [
            JsonCall(
                role=role,
                stage=stage.name,
                subject=sample.sample_id,
                prompt=prompt,
                schema=schema,
                read=read,
                pictures=(picture,),
            )
            for role in self.config["verifiers"]
        ]
