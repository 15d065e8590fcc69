"""The wheel and a git URL, each in a new environment: `python -m benchmarks.installing PYTHON...`.

Each gets only the declared dependencies, at their newest versions, and runs outside the checkout
in a folder with a space in its name: every page of the demo, then commands that write files.
It installs what is committed.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.pages import PAGES, open_every_page
from tests.servers import Server, launch_chromium
from vvb_core.resources import APP_ROOT

COMMANDS = [
    "analyze --out tables",
    "study report finished-example --out report",
    "export site site",
    "export parquet",
    *(f"{name} report --out {name}" for name in ("valueground", "cure", "counterfactuals")),
    "scenarios starter",
    "backup backup.zip",
    "check",
]


def quietly(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


def install_and_use(python, source, browser):
    with tempfile.TemporaryDirectory(prefix="my vvb ") as name:
        folder, start = Path(name), time.perf_counter()
        quietly(python, "-m", "venv", folder / "env")
        scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        quietly(scripts / "python", "-m", "pip", "install", source)
        seconds = time.perf_counter() - start
        size = sum(path.stat().st_size for path in (folder / "env").rglob("*") if path.is_file())
        env = {"VVB_CACHE_DIR": str(folder / "cache"), "PYTHONPATH": ""}
        with Server("demo", env=env, program=[scripts / "vvb"], cwd=folder) as server:
            open_every_page(page := browser.new_page(), server)
            page.close()
        env["VVB_WORKSPACE"] = str(next(folder.glob("cache/demo-*")))
        for command in COMMANDS:
            quietly(scripts / "vvb", *command.split(), cwd=folder, env=os.environ | env)
    worked = f"{len(PAGES)} pages and {len(COMMANDS)} commands work"
    return f"installed in {seconds:.0f} s, {size / 1e6:.0f} MB; {worked}"


def main():
    expect.set_options(timeout=60_000)
    with tempfile.TemporaryDirectory() as built, sync_playwright() as playwright:
        quietly("git", "clone", APP_ROOT, clone := Path(built, "vvb"))
        quietly(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", built, clone)
        sources = {"wheel": next(Path(built).glob("*.whl")), "git URL": f"git+{clone.as_uri()}"}
        browser = launch_chromium(playwright)
        for python in sys.argv[1:] or [sys.executable]:
            for name, source in sources.items():
                outcome = install_and_use(python, source, browser)
                print(f"{quietly(python, '--version')}, {name}: {outcome}", flush=True)


if __name__ == "__main__":
    main()
