"""A workbench for VisionValueBench. The names in `__all__` are its whole Python API."""

from typing import TYPE_CHECKING

from vvb_core.errors import InputError, VvbError, WorkspaceError
from vvb_core.version import __version__

if TYPE_CHECKING:
    from vvb_core.api import (
        agreement,
        cdf,
        decisions,
        evidence,
        import_files,
        import_judge,
        judgments,
        profiles,
        radar,
        samples,
        shifts,
        study_report,
    )

__all__ = [
    "InputError",
    "VvbError",
    "WorkspaceError",
    "__version__",
    "agreement",
    "cdf",
    "decisions",
    "evidence",
    "import_files",
    "import_judge",
    "judgments",
    "profiles",
    "radar",
    "samples",
    "shifts",
    "study_report",
]


def __getattr__(name: str) -> object:
    # On first use, so that no command pays for what it does not need.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("vvb_core.api"), name)


def __dir__() -> list[str]:
    return __all__
