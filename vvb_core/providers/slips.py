"""Telling a slip for a known setting from a key that means nothing to vvb."""

import difflib
import re
from collections.abc import Collection

# What other tools call our settings.
_OTHER_NAMES = {
    "max_cost": r"budget|.*(cost|spend|dollars|usd).*",
    "max_calls": r"(max|limit)_?(requests?|call)|(calls?|requests?)_(cap|limit|max)",
    "base_url": r"(api_)?(base|url|endpoint|host)(_url)?",
    "api_key_env": r"(api_)?key_(env|var)\w*|env_(key|var)",
    "max_tokens": r"max_(completion|output|new)_tokens|num_predict",
    "timeout_seconds": r"(request_)?timeout\w*",
    "workers": r"(max|num|n)_workers|(max_)?concurrency|threads",
    "retries": r"(max|num)_retries|retry",
    "calls_per_minute": r"rpm|requests_per_minute|rate_limit",
    "prices": r"pricing",
    "model": r"model_(name|id)",
    "temperature": r"temp",
    "reasoning_effort": r"reasoning|effort",
    "service_tier": r"tier|flex",
}


def meant_setting(key: str, known: Collection[str]) -> str | None:
    """The one of `known` that the key is, or looks like a slip for."""
    plain = re.sub(r"[\s-]+|(?<=[a-z])(?=[A-Z])", "_", key.strip()).lower()
    if close := difflib.get_close_matches(plain, known, 1, 0.8):
        return close[0]
    others = (name for name, pattern in _OTHER_NAMES.items() if re.fullmatch(pattern, plain))
    return next((name for name in others if name in known), None)
