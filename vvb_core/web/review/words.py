"""The reviewer's interface text, guide and practice round. They hold nothing of the workspace."""

from functools import cache

import msgspec

from vvb_core.benchmark.guide import load_guide
from vvb_core.demo.teaching import practice_round
from vvb_core.resources import DATA


@cache
def messages() -> dict[str, dict[str, str]]:
    """By language code, then by key."""
    return {
        path.stem: msgspec.json.decode(path.read_bytes(), type=dict[str, str])
        for path in sorted((DATA / "messages").glob("*.json"))
    }


def all_words() -> dict[str, object]:
    """Every language at once, so that switching needs no network."""
    return {
        "languages": {
            code: {"messages": each, "guide": load_guide(code)} for code, each in messages().items()
        },
        "practice": practice_round(),
    }
