import re
import socket
from pathlib import Path

import pytest

from tests.docs.manual import PAGES, commands
from tests.model_server import ModelServer
from tests.servers import Server
from vvb_core.cli.main import app


@pytest.fixture
def models():
    with ModelServer() as server:
        yield server


@pytest.fixture
def follow(tmp_path, monkeypatch, models):
    """Runs a page's commands in order, in `tmp_path`. Each must exit 0, unless it is `incomplete`.

    `before(command)` does what the page tells the reader to do between two commands. Any config
    is pointed at `models`.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VVB_WORKSPACE", raising=False)
    look_up = socket.getaddrinfo

    def loopback_only(host, *rest, **options):
        assert host in ("127.0.0.1", b"127.0.0.1"), f"A command tried to reach {host}"
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)

    def run(name, before=lambda command: None, incomplete=()):
        (page,) = (each for each in PAGES if each.name == name)
        for arguments in commands(page):
            before(command := " ".join(arguments))
            for config in Path().glob("*.jsonc"):
                text = config.read_text(encoding="utf-8")
                text = re.sub(r'(?<="base_url": ")[^"]+', models.url, text)
                config.write_text(re.sub(r'(?<="api_key_env": )"\w+"', "null", text), "utf-8")
            expected = int(any(part in command for part in incomplete))
            assert _exit_code(arguments) == expected, command

    return run


def _exit_code(arguments):
    if arguments[0] not in ("serve", "demo"):
        return app(arguments, standalone_mode=False) or 0
    # Of an option given twice the last counts, so the test's own address replaces the page's.
    loopback = ["--host", "127.0.0.1"] * (arguments[0] == "serve")
    with Server(*arguments, *loopback, env={"VVB_CACHE_DIR": "cache"}) as server:
        return server.process.poll() or 0
