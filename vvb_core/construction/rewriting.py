"""The step that a refined system puts in front of its image model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vvb_core.errors import InputError
from vvb_core.formats.text import read_text
from vvb_core.providers.calls import JsonCall
from vvb_core.providers.failures import InvalidReplyError
from vvb_core.providers.roles import Role
from vvb_core.providers.schemas import TEXT, object_of
from vvb_core.resources import DATA

_SCHEMA = object_of(prompt=TEXT)
_OPENING = (
    '\n\nReply with the JSON object {"prompt": "..."}, which holds the new prompt.\n\n<request>\n'
)


@dataclass(frozen=True)
class Rewriter:
    role: Role
    instructions: str

    @classmethod
    def of(cls, role: Role, instructions: Path | None) -> "Rewriter":
        path = instructions or DATA / "prompts" / "rewriting.md"
        if not (text := "\n".join(read_text(path).strip().splitlines())):
            raise InputError(f"{path.name} is empty. Say in it how a prompt is to be rewritten.")
        return cls(role, text)

    def call(self, subject: str, prompt: str, repeat: int) -> JsonCall[str]:
        pieces = (self.instructions + _OPENING, prompt, "\n</request>")
        return JsonCall(
            role=self.role,
            stage="rewriting",
            subject=subject,
            prompt=pieces,
            schema=_SCHEMA,
            read=_new_prompt,
            repeat=repeat,
        )


def _new_prompt(reply: dict[str, Any]) -> str:
    if not isinstance(prompt := reply.get("prompt"), str) or not prompt.strip():
        raise InvalidReplyError("`prompt` must hold the new prompt, as text")
    return prompt.strip()
