"""With the network cut, every page works, and neither browser nor server asks another host."""

import os

import pytest

from tests.browser.pages import open_every_page
from tests.made_up import write
from vvb_core.resources import APP_ROOT
from vvb_core.studies.record import load_study

NO_NETWORK = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    print("Network:", host, flush=True)
    if host not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError("The network is cut.")

sys.addaudithook(refuse)
"""


@pytest.mark.parametrize("workspace", ["demo", pytest.param("empty", marks=pytest.mark.slow)])
def test_every_page_works_with_no_request_to_another_host(workspace, demo, serve, tmp_path, page):
    hook = write(tmp_path / "hook" / "sitecustomize.py", NO_NETWORK)
    env = {
        "PYTHONPATH": f"{hook.parent}{os.pathsep}{APP_ROOT}",
        "VVB_CACHE_DIR": demo.folder.parent,
    }
    command = ["demo"] if workspace == "demo" else ["serve", "-w", tmp_path / "new"]
    server = serve(*command, env=env)
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    page.on("websocket", lambda socket: asked.append(socket.url.replace("ws:", "http:", 1)))
    page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())

    open_every_page(page, server)
    if workspace == "demo":
        page.goto(f"{server.url}/r/{load_study(demo, 'try-it').reviewers[0].token}")
        page.get_by_test_id("vvb-start").click()
        page.get_by_test_id("vvb-question").wait_for()

    assert [url for url in asked if not url.removeprefix("blob:").startswith(server.url)] == []
    hosts = {line for line in server.log.splitlines() if line.startswith("Network:")}
    assert hosts == {"Network: 127.0.0.1"}  # Its own health check, which shows that the hook runs.
