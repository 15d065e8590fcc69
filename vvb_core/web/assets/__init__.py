"""Browser code: plain files, with no build step and nothing from another host."""

from functools import cache
from pathlib import Path

ASSETS = Path(__file__).parent


@cache
def read_asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
