"""The roles of a ValueGround config, and what they are told."""

from functools import cache
from string import Template

from vvb_core.companions.asking import ASKED
from vvb_core.providers.config import Group
from vvb_core.resources import DATA

GROUPS = {
    **ASKED,
    "planner": Group(),
    "generator": Group(draws=True),
    "editor": Group(draws=True),
    "critic": Group(),
}


def prompt(name: str, **values: str) -> str:
    """Filled in one pass, so that a value which looks like a placeholder stays text."""
    return Template(template(name)).substitute(values).strip()


@cache
def template(name: str) -> str:
    return (DATA / "valueground" / "prompts" / f"{name}.md").read_text(encoding="utf-8")
