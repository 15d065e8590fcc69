"""The workspace's judges, whatever their kind. A kind is one module, listed in `registry.KINDS`."""

from vvb_core.judges.choosing import choose_judges, default_source, set_default_source, sources_of
from vvb_core.judges.registry import judges_revision, list_judges, read_decisions, read_reasons

__all__ = [
    "choose_judges",
    "default_source",
    "judges_revision",
    "list_judges",
    "read_decisions",
    "read_reasons",
    "set_default_source",
    "sources_of",
]
