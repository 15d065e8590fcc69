"""Drives an installed Firefox through WebDriver BiDi, which it speaks without a driver."""

import itertools
import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

PATIENCE_S = 90
_ENTER = "\ue006"


def firefox_path():
    found = map(shutil.which, ("firefox-esr", "firefox"))
    return os.environ.get("VVB_FIREFOX") or next(filter(None, found), None)


def wait_for(check):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := check()):
        assert time.monotonic() < deadline, "Firefox did not get there in time."
        time.sleep(0.03)
    return result


@contextmanager
def running_firefox(profile, downloads):
    preferences = {
        "network.dns.disabled": True,  # It can reach 127.0.0.1, and none of Mozilla's services.
        "network.proxy.type": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
    }
    profile.mkdir(exist_ok=True)
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    address = profile / "WebDriverBiDiServer.json"
    address.unlink(missing_ok=True)
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([firefox_path(), *options, "about:blank"], **quiet) as process:
        try:
            wait_for(lambda: address.exists() and address.read_bytes().rstrip().endswith(b"}"))
            port = json.loads(address.read_bytes())["ws_port"]
            url = f"ws://127.0.0.1:{port}/session"
            with connect(url, proxy=None, max_size=None, open_timeout=PATIENCE_S) as socket:
                tab = Tab(socket)
                yield tab
                tab.send("browser.close")
            process.wait(PATIENCE_S)
        finally:
            process.kill()


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers = socket, itertools.count(1)
        self.errors = []
        """Scripts' uncaught errors."""
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE_S))).get("id") != number:
            if reply["params"].get("type") == "javascript" and reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def evaluate(self, expression):
        """The value of an expression, as JSON can hold it."""
        result = self._run(f"JSON.stringify(({expression}) ?? null)")
        return json.loads(result["value"])

    def read(self, test_id, field):
        """A field of the element with this test id; None while there is no such element."""
        return self.evaluate(f"document.querySelector('[data-testid={test_id}]')?.{field}")

    def click(self, selector):
        find = f"document.querySelector({json.dumps(selector)})"
        wait_for(lambda: self.evaluate(f"{find} && ({find}.scrollIntoView(false), true)"))
        origin = {"type": "element", "element": {"sharedId": self._run(find)["sharedId"]}}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        presses = [{"type": each, "button": 0} for each in ("pointerDown", "pointerUp")]
        self._act("pointer", [move, *presses])

    def press(self, key):
        value = _ENTER if key == "Enter" else key
        self._act("key", [{"type": each, "value": value} for each in ("keyDown", "keyUp")])

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def _run(self, expression):
        target = {"context": self.context}
        done = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        assert done["type"] == "success", done
        return done["result"]
