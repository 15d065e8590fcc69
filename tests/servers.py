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


def launch_chromium(playwright):
    """The system's Chromium if there is one, else the one that Playwright installed."""
    names = ("chromium", "chromium-browser", "google-chrome")
    found = os.environ.get("VVB_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=found, args=CHROMIUM_FLAGS)


class Server:
    """`Server("serve", "-w", folder)` or `Server("demo", env={"VVB_CACHE_DIR": folder})`."""

    def __init__(self, *arguments, env=None, program=(sys.executable, "-m", "vvb_core"), cwd=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [*program, *map(str, arguments), "--port", str(self.port), "--no-browser"]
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
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                self._command, stdout=log, stderr=log, env=self._env, cwd=self._cwd
            )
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
