"""The errors that commands and pages show as one message, without a traceback."""

from collections.abc import Iterable
from itertools import islice


class VvbError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""


class InputError(VvbError):
    """A file or an option cannot be used as it stands. Nothing was changed."""


class WorkspaceError(VvbError):
    """The workspace cannot be opened, read or written."""


def some_of(names: Iterable[object], most: int = 5) -> str:
    """The first few names, for a message that must stay short however many there are."""
    shown = [str(name) for name in islice(names, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")
