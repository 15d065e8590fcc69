"""Noticing, from the tokens that it reports, that a server did not read the whole prompt.

Ollama drops the earliest parts of a prompt that does not fit its context, which are the
instructions, and then replies as if all were well.
"""

from collections import Counter
from functools import lru_cache
from typing import Any

from vvb_core.providers.addresses import is_local
from vvb_core.providers.calls import Call
from vvb_core.providers.failures import CallError

_FEWEST_WORDS = 100
_PICTURES_REMEMBERED = 2000
_SMALLEST_CONTEXT = 256


def was_dropped_locally(call: Call[Any], tokens_read: int | None) -> bool:
    """Whether a stored reply of a local server saw next to nothing of its prompt.

    The first release stored such replies like any other.
    """
    if not (tokens_read and call.role.settings.check_prompt_tokens):
        return False
    return is_local(call.role.base_url) and _is_far_too_few(_words_of(call), tokens_read)


def _words_of(call: Call[Any]) -> int:
    return sum(map(_words_in, call.pieces))


@lru_cache(maxsize=256)
def _words_in(piece: str) -> int:
    """Cached, since the instructions are long and the same in every call."""
    return len(piece.split())


def _is_far_too_few(words: int, tokens_read: int) -> bool:
    return words >= _FEWEST_WORDS and tokens_read < words / 3


class PromptGauge:
    def __init__(self) -> None:
        self._most_read: Counter[str] = Counter()
        self._with_picture: dict[tuple[str, str], tuple[int, int]] = {}

    def check(self, call: Call[Any], tokens_read: int) -> CallError | None:
        """The failure, if a reply to this call that reports so many tokens saw only part of it."""
        if not (tokens_read and call.role.settings.check_prompt_tokens):
            return None
        words = _words_of(call)
        if words >= _FEWEST_WORDS and self._is_too_few(call, words, tokens_read):
            return CallError(
                "context",
                f"the server read {tokens_read:,} tokens of a prompt of {words:,} words, so it "
                "dropped part of it. That reply is not counted. (If the server only miscounts, add "
                '"check_prompt_tokens": false to the role.)',
            )
        self.note(call, tokens_read)
        return None

    def note(self, call: Call[Any], tokens_read: int) -> None:
        """Learns from a sound reply, new or stored, how the role's server counts."""
        name = call.role.name
        self._most_read[name] = max(self._most_read[name], tokens_read)
        if call.picture_hashes and is_local(call.role.base_url):
            seen = _words_of(call), tokens_read
            self._with_picture.setdefault((name, call.picture_hashes), seen)
            if len(self._with_picture) > _PICTURES_REMEMBERED:
                del self._with_picture[next(iter(self._with_picture))]

    def _is_too_few(self, call: Call[Any], words: int, tokens_read: int) -> bool:
        # A word is at least one token. Since some servers report a nominal figure, a count that
        # is only somewhat too low must also be below an earlier one, or be just a context's size.
        if _is_far_too_few(words, tokens_read):
            return True
        fills_a_context = tokens_read >= _SMALLEST_CONTEXT and any(
            (tokens_read + spare).bit_count() == 1 for spare in (0, 1)
        )
        has_fallen = tokens_read < self._most_read[call.role.name]
        if tokens_read < 0.9 * words and (fills_a_context or has_fallen):
            return True
        # A large picture's own tokens can hide the loss, but not from a shorter prompt with it.
        earlier = self._with_picture.get((call.role.name, call.picture_hashes or ""))
        return earlier is not None and words >= earlier[0] and tokens_read < 0.75 * earlier[1]
