"""Which workspace this server shows, and in what mode. The launcher says so in the environment."""

import os
from dataclasses import dataclass
from functools import cache

from vvb_core.store.workspace import Workspace

WORKSPACE_VARIABLE = "VVB_WORKSPACE"
PRESENT_VARIABLE = "VVB_PRESENT"


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    is_demo: bool = False
    """Needs no link, and imports nothing."""
    read_only: bool = False
    """`vvb serve --present`: changes nothing, and hides open studies."""


def current() -> Context:
    return _context(os.environ.get(WORKSPACE_VARIABLE), bool(os.environ.get(PRESENT_VARIABLE)))


@cache
def _context(folder: str | None, present: bool) -> Context:
    if folder:
        return Context(Workspace(folder), read_only=present)
    from vvb_core.demo.workspace import demo_workspace

    return Context(demo_workspace(), is_demo=True, read_only=present)
