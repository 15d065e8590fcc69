import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from tests.processes import run_forked
from tests.servers import Server
from vvb_core.demo.workspace import demo_workspace
from vvb_core.store.workspace import Workspace

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")
Server.forked = True
# As the command does: with a thread for each core in each test process, they only get in the way.
for library in ("OPENBLAS", "OMP"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """AppTest leaves its page as `__main__`, which every later child process would run first."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def reference():
    """The folder of reference material that may not be committed."""
    folder = os.environ.get("VVB_REFERENCE_DIR")
    if not folder:
        pytest.skip("VVB_REFERENCE_DIR is not set")
    return Path(folder)


@pytest.fixture
def vvb(tmp_path):
    """Runs the real command in a scratch folder, where the workspace is `vvb-workspace`."""

    def run(*arguments, expect=0, timeout=300, forked=True):
        environment = {k: v for k, v in os.environ.items() if k != "VVB_WORKSPACE"}
        place = {"cwd": tmp_path, "env": environment}
        if forked:
            done = run_forked(arguments, timeout, **place)
        else:
            command = [sys.executable, "-m", "vvb_core", *map(str, arguments)]
            done = subprocess.run(
                command, capture_output=True, encoding="utf-8", timeout=timeout, **place
            )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == expect, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def built_demo(tmp_path_factory):
    """The demo's folder, built once for all test processes. Read it; change only `demo`."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VVB_CACHE_DIR", str(shared / "cache"))
        return demo_workspace().folder


@pytest.fixture
def demo(built_demo, tmp_path):
    """A private copy of the demo. `VVB_CACHE_DIR=demo.folder.parent` serves it as such."""
    return Workspace(shutil.copytree(built_demo, tmp_path / "cache" / built_demo.name))


@pytest.fixture
def serve():
    """Starts servers, as `serve("serve", "-w", folder)`, and stops them after the test."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(Server(*arguments, **options))
