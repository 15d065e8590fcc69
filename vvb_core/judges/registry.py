"""The kinds of judge, and the only code that asks which kind a judge is."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

from vvb_core.benchmark.judges import Judge
from vvb_core.errors import InputError
from vvb_core.judges import evaluations, groups, people, tables
from vvb_core.store.decisions import Decisions
from vvb_core.store.workspace import Workspace


class Kind(Protocol):
    """What a module supplies to be a kind of judge.

    It may also have `reasons`, with the arguments and the result of `read_reasons`.
    """

    def __hash__(self) -> int: ...

    def judges(self, workspace: Workspace) -> list[Judge]: ...

    def decisions(self, workspace: Workspace, judge: Judge) -> Decisions: ...

    def revision(self, workspace: Workspace) -> object:
        """A hashable value that changes whenever its judges or their decisions may have."""


KINDS: list[Kind] = [evaluations, tables, people, groups]


def list_judges(workspace: Workspace) -> list[Judge]:
    """Every judge, kind by kind. No two have one name."""
    return list(_kinds_by_judge(workspace))


def read_decisions(workspace: Workspace, judge: Judge) -> Decisions:
    kind = _kind_of(workspace, judge)
    return _read(kind, kind.revision(workspace), workspace, judge)


def read_reasons(
    workspace: Workspace, judge: Judge, sample_ids: Sequence[str]
) -> dict[str, dict[str, str]]:
    """The judge's own words by sample id and orientation, if its kind keeps any."""
    reasons = getattr(_kind_of(workspace, judge), "reasons", None)
    return dict(reasons(workspace, judge, sample_ids)) if reasons else {}


def judges_revision(workspace: Workspace) -> tuple[object, ...]:
    """A key for caches of anything that is worked out from decisions."""
    return tuple(kind.revision(workspace) for kind in KINDS)


def _kinds_by_judge(workspace: Workspace) -> dict[Judge, Kind]:
    found: dict[Judge, Kind] = {}
    for kind in KINDS:
        taken = {name for each in found for name in (each.name, each.source)}
        for judge in kind.judges(workspace):
            # A study may have been given the name of an evaluation.
            clashes = judge.name in taken
            found[replace(judge, name=f"{judge.name}/{judge.method}") if clashes else judge] = kind
    return found


def _kind_of(workspace: Workspace, judge: Judge) -> Kind:
    if kind := _kinds_by_judge(workspace).get(judge):
        return kind
    raise InputError(f"{judge.label} is no longer a judge: it was removed, or its study reopened.")


@lru_cache(maxsize=4)
def _read(kind: Kind, revision: object, workspace: Workspace, judge: Judge) -> Decisions:
    return kind.decisions(workspace, judge)
