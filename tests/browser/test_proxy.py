"""The nginx recipe in docs/serving.md, taken from that page and run."""

import os
import re
import shutil
import socket
import subprocess
import time

import pytest
from playwright.sync_api import expect

from tests.browser.reviewing import Reviewing
from tests.servers import free_port
from vvb_core.resources import APP_ROOT

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx")


@pytest.fixture
def proxied(lab, tmp_path):
    port = free_port()
    page = (APP_ROOT / "docs" / "serving.md").read_text(encoding="utf-8")
    recipe = (
        re.search(r"```nginx\n(.*?)```", page, re.DOTALL)[1]
        .replace("listen 443", f"listen 127.0.0.1:{port}")
        .replace("/etc/ssl/lab", f"{tmp_path}/lab")
        .replace("http://127.0.0.1:8501", lab.server.url)
    )
    buffers = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{each}_temp_path {tmp_path}/{each};" for each in buffers)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
        f"http {{ access_log off; {scratch} {recipe} }}"
    )
    certify = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout lab.key -out lab.crt"
    )
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
        while nginx.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield f"https://127.0.0.1:{port}/vvb"
        nginx.terminate()


@pytest.mark.slow
def test_reviewer_and_organiser_work_over_https_under_a_sub_path(lab, proxied, new_page):
    study = lab.study(open_link=True)
    reviewing, organiser = (new_page(ignore_https_errors=True) for _ in range(2))
    reviewer = Reviewing(reviewing, f"{proxied}/join/{study.open_token}").start()
    reviewer.answer()
    reviewer.expect_state("saved")
    assert lab.stored() == reviewer.given
    assert [(c["secure"], c["httpOnly"]) for c in reviewing.context.cookies()] == [(True, True)]

    organiser.goto(lab.server.link.replace(lab.server.url, proxied))
    organiser.get_by_role("link", name="Profiles").first.click()
    expect(organiser.locator(".js-plotly-plot").first).to_be_visible()
    organiser.goto(f"{proxied}/grid")
    expect(organiser.locator(".vvb-tile img").first).to_have_js_property("naturalWidth", 64)
