import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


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

    def run(*arguments, expect=0):
        environment = {k: v for k, v in os.environ.items() if k != "VVB_WORKSPACE"}
        done = subprocess.run(
            [sys.executable, "-m", "vvb_core", *map(str, arguments)],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == expect, done.stderr
        return done

    return run
