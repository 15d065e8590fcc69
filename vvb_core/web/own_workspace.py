"""The command that takes a visitor of the demo to a workspace of their own."""

import os
import shlex
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path


def new_workspace_command() -> str:
    """`vvb serve` on a folder that does not exist yet, as this installation is started."""
    names = (f"my-workspace{f'-{number}' if number > 1 else ''}" for number in count(1))
    folder = next(path for name in names if not (path := Path.cwd() / name).exists())
    words = [*_vvb(), "serve", "--workspace", str(folder)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _vvb() -> list[str]:
    """After `make demo`, vvb is in a virtual environment that the user's shell does not know."""
    script = shutil.which("vvb", path=Path(sys.executable).parent)
    return [script] if script else [sys.executable, "-m", "vvb_core"]
