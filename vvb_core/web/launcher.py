"""Starting the server in this process."""

import os
import socket
from pathlib import Path

from vvb_core.errors import InputError
from vvb_core.resources import APP_ROOT
from vvb_core.web.context import PRESENT_VARIABLE, WORKSPACE_VARIABLE
from vvb_core.web.startup import BASE_URL_VARIABLE, BROWSER_VARIABLE

USUAL_PORT = 8501


def launch(
    workspace: Path | None,
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    browser: bool = True,
    present: bool = False,
    base_url: str | None = None,
) -> None:
    """Serves until stopped: the workspace, or with None the demo."""
    from streamlit.web.cli import main as streamlit

    port = _free_port(host, port)
    os.environ[WORKSPACE_VARIABLE] = str(workspace or "")
    os.environ[PRESENT_VARIABLE] = "yes" if present else ""
    os.environ[BROWSER_VARIABLE] = "yes" if browser else ""
    os.environ[BASE_URL_VARIABLE] = base_url or ""
    flags = {"server.address": host, "server.port": port, "server.headless": "true"}
    flags["logger.level"] = "warning"
    streamlit(["run", str(APP_ROOT / "app.py"), *(f"--{k}={v}" for k, v in flags.items())])


def _free_port(host: str, port: int | None) -> int:
    """The port asked for, or else the first free one from the usual."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [port] if port else range(USUAL_PORT, USUAL_PORT + 100):
        try:
            socket.create_server((host, candidate), family=family).close()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        else:
            return candidate
    raise InputError(
        f"Cannot listen on {host}, port {port or USUAL_PORT}: {cause}. "
        "Choose another with --port or --host."
    )
