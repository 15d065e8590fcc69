"""A real `vvb` server on loopback, for tests and benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.processes import Forked

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def chromium_path():
    """The system's Chromium if there is one. None stands for the one that Playwright installed."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("VVB_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS)


class Server:
    """`Server("serve", "-w", folder)` or `Server("demo", env={"VVB_CACHE_DIR": folder})`."""

    forked = False
    """Whether to save the time of its imports, unless it has a program or PYTHONPATH of its own."""

    def __init__(self, *arguments, env=None, program=None, cwd=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._forks = self.forked and not program and "PYTHONPATH" not in (env or {})
        self._program = program or (sys.executable, "-m", "vvb_core")
        self._arguments = [*map(str, arguments), "--port", str(self.port), "--no-browser"]
        self._env = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
        self._cwd = cwd
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "server.log")

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        self._folder.cleanup()

    def start(self):
        """Waits for `link`: the organiser's, the presenter's, or the demo's address."""
        place = {"env": self._env, "cwd": self._cwd}
        with self._log.open("wb") as log:
            if self._forks:
                self.process = Forked(self._arguments, stdout=self._log, stderr=self._log, **place)
            else:
                command = [*self._program, *self._arguments]
                self.process = subprocess.Popen(command, stdout=log, stderr=log, **place)
        deadline = time.monotonic() + 120
        while not (found := re.search(rf"{re.escape(self.url)}/\S*(?=\s)", self.log)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"The server did not start:\n{self.log}")
            time.sleep(0.02)
        self.link = found[0]
        return self

    def kill(self):
        """As kill -9 does."""
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")
