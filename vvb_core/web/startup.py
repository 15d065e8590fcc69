"""What happens as the server starts: open the workspace, then print the link that lets one in."""

import gc
import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from http.client import HTTPConnection, HTTPException

import streamlit as st

from vvb_core.errors import InputError
from vvb_core.studies.links import is_loopback, remember_base_url
from vvb_core.web.access import entry_token
from vvb_core.web.context import Context, current

BROWSER_VARIABLE = "VVB_OPEN_BROWSER"
BASE_URL_VARIABLE = "VVB_BASE_URL"
_EVERY_INTERFACE = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    context = current()
    host, port = st.get_option("server.address") or "", st.get_option("server.port")
    if context.is_demo and not is_loopback(host):
        raise InputError("The demo needs no link, so it is served on 127.0.0.1 only.")
    local = _url(_EVERY_INTERFACE.get(host, host), port)
    public = _url(socket.gethostname(), port) if host in _EVERY_INTERFACE else local
    given = os.environ.get(BASE_URL_VARIABLE)
    public = given or public
    if not context.read_only:
        remember_base_url(context.workspace, public, given=bool(given))
    # Otherwise a rerun now and then pauses for 80 ms, to search the libraries for cycles.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    threading.Thread(target=_announce, args=(context, local, public), daemon=True).start()
    yield


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _announce(context: Context, local: str, public: str) -> None:
    """Waits for the server, so that the link works from the moment it is printed."""
    path = "/" if context.is_demo else f"/open/{entry_token(context)}"
    # Not httpx, which would add a fifth of a second to every start.
    for _ in range(250):
        health = HTTPConnection(local.removeprefix("http://"), timeout=30)
        with closing(health), suppress(OSError, HTTPException):
            health.request("GET", "/_stcore/health")
            health.getresponse()
            break
        time.sleep(0.02)
    role = "Presenter's link" if context.read_only else "Organiser's link (keep it to yourself)"
    print(f"{'The demo (simulated)' if context.is_demo else role}: {local}{path}", flush=True)
    if public != local:
        print(f"From other machines: {public}{path}", flush=True)
    print(f"Serving {context.workspace.folder}. Stop with Ctrl-C.", file=sys.stderr, flush=True)
    if os.environ.get(BROWSER_VARIABLE, "" if st.get_option("server.headless") else "yes"):
        webbrowser.open(local + path)
