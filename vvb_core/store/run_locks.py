"""Keeping a change to the results apart from a run of model calls."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from vvb_core.errors import WorkspaceError
from vvb_core.store.workspace import Workspace


@contextmanager
def no_run_of_calls(workspace: Workspace) -> Iterator[None]:
    """Refuses during a run, which saves in batches and would bring back what was taken out."""
    with ExitStack() as locks:
        for path in sorted(workspace.folder.glob("locks/*.lock")):
            try:
                locks.enter_context(FileLock(path, timeout=1))
            except Timeout as error:
                raise WorkspaceError(
                    "Models are being called for this workspace, so nothing was changed. "
                    "Wait for that run to end, or stop it."
                ) from error
        yield
