"""A prompt with `{{PLACEHOLDERS}}`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from vvb_core.errors import InputError

_PLACEHOLDER = re.compile(r"(\{\{[^{}]*\}\}|\{\{)")


@dataclass(frozen=True)
class Template:
    pieces: tuple[str, ...]
    """Every second one is a placeholder, or a stray `{{`."""

    @classmethod
    def of(cls, text: str, file: str, placeholders: Iterable[str]) -> Self:
        pieces, expected = _PLACEHOLDER.split(text), {f"{{{{{name}}}}}" for name in placeholders}
        if (found := set(pieces[1::2])) != expected:
            raise InputError(
                f"{file} has the placeholders {sorted(found)!r:.200}. "
                f"It must have exactly {', '.join(sorted(expected))}."
            )
        return cls(tuple(pieces))

    def filled(self, **values: str) -> tuple[str, ...]:
        """In one pass, so that braces in a value stay text."""
        return tuple(
            values[piece.strip("{}")] if place % 2 else piece
            for place, piece in enumerate(self.pieces)
        )
