"""`vvb` as a real process of its own, forked from one that has its imports behind it.

Those imports take most of a short command's time. Where there is no fork, it starts as usual.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from vvb_core.resources import APP_ROOT

_LIBRARIES = ["krippendorff", "openpyxl", "pandas", "scipy.special", "streamlit.web.cli", "uvicorn"]
_OURS = [
    ".".join(path.relative_to(APP_ROOT).with_suffix("").parts)
    for path in sorted(APP_ROOT.glob("vvb_core/**/[!_]*.py"))
]

if "forkserver" in multiprocessing.get_all_start_methods():
    PROCESSES = multiprocessing.get_context("forkserver")
    PROCESSES.set_forkserver_preload([__name__, *_LIBRARIES, *_OURS])
else:
    PROCESSES = multiprocessing.get_context("spawn")


class Forked:
    """What tests use of `subprocess.Popen`. `stdout` and `stderr` are paths to append to."""

    def __init__(self, arguments, *, stdout, stderr, env, cwd=None):
        given = list(map(str, arguments)), stdout, stderr, env, cwd
        self._process = PROCESSES.Process(target=_run, args=given)
        self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            self.kill()
            raise TimeoutError(f"Still running after {timeout} s")
        return self.poll()


def run_forked(arguments, timeout, **place):
    with tempfile.TemporaryDirectory() as folder:
        streams = {name: Path(folder, name) for name in ("stdout", "stderr")}
        code = Forked(arguments, **streams, **place).wait(timeout)
        said = (path.read_text(encoding="utf-8") for path in streams.values())
        return subprocess.CompletedProcess(arguments, code, *said)


def _run(arguments, stdout, stderr, env, cwd):
    for number, path in enumerate((stdout, stderr), start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT), number)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd or ".")
    sys.argv = ["vvb", *arguments]
    from vvb_core.cli.main import main

    main()
