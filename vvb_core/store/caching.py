"""Keeping what was computed from the results, until they change."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from vvb_core.store.workspace import Workspace

P = ParamSpec("P")
T = TypeVar("T")

# An analysis with its bootstrap takes about 70 MB at the paper's size.
_KEPT = 3


def cached_by_revision(
    read: Callable[Concatenate[Workspace, P], T],
) -> Callable[Concatenate[Workspace, P], T]:
    """The last few results of `read`, whose other arguments must be hashable."""

    @lru_cache(maxsize=_KEPT)
    def at_revision(revision: str, workspace: Workspace, /, *args: Any, **kwargs: Any) -> T:
        return read(workspace, *args, **kwargs)

    @wraps(read)
    def cached(workspace: Workspace, /, *args: P.args, **kwargs: P.kwargs) -> T:
        untyped: Callable[..., T] = at_revision
        return untyped(workspace.results.revision, workspace, *args, **kwargs)

    return cached
