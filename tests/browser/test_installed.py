import os
import re
import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from tests.servers import free_port
from vvb_core.resources import APP_ROOT


def test_the_wheel_serves_the_demo_from_an_unrelated_folder(tmp_path, demo, serve, page):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, APP_ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site packages")
    env = {"PYTHONPATH": str(tmp_path / "site packages"), "VVB_CACHE_DIR": str(demo.folder.parent)}
    where = [sys.executable, "-c", "from vvb_core.resources import APP_ROOT; print(APP_ROOT)"]
    assert b"site packages" in subprocess.check_output(where, cwd=tmp_path, env=os.environ | env)
    server = serve("demo", env=env, cwd=tmp_path)
    page.goto(f"{server.url}/profiles?published=1")
    expect(page.locator(".js-plotly-plot").first).to_contain_text("GPT Image 2")


def test_streamlit_run_shows_the_demo_when_no_workspace_is_named(demo, page):
    env = {name: value for name, value in os.environ.items() if name != "VVB_WORKSPACE"}
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"]
    with subprocess.Popen(
        [*command, f"--server.port={free_port()}"],
        cwd=APP_ROOT,
        env=env | {"VVB_CACHE_DIR": str(demo.folder.parent)},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            announced = next(line for line in server.stdout if "The demo" in line)
            page.goto(re.search(r"http://127\.0\.0\.1:\S+", announced)[0])
            expect(page.get_by_role("button", name="Try reviewing")).to_be_visible()
        finally:
            server.kill()
