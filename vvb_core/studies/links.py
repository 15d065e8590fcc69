"""The links that let people in."""

from urllib.parse import urlsplit

from vvb_core.errors import InputError
from vvb_core.store.settings import read_setting, write_setting
from vvb_core.store.workspace import Workspace

DEFAULT_BASE_URL = "http://127.0.0.1:8501"
_SETTING = "base_url"


def reviewer_link(base_url: str, token: str) -> str:
    return f"{checked_base_url(base_url)}/r/{token}"


def open_link(base_url: str, token: str) -> str:
    return f"{checked_base_url(base_url)}/join/{token}"


def checked_base_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        sound = parts.scheme in ("http", "https") and parts.hostname and not parts.query
    except ValueError:
        sound = False
    if not sound:
        raise InputError(
            f"{url!r:.100} is not a base URL. Give the address at which reviewers reach the "
            "server, such as https://lab.example.org/vvb."
        )
    return url.strip().rstrip("/")


def last_base_url(workspace: Workspace) -> str:
    """Where the workspace was last served."""
    return read_setting(workspace, _SETTING) or DEFAULT_BASE_URL


def remember_base_url(workspace: Workspace, url: str) -> None:
    write_setting(workspace, _SETTING, checked_base_url(url))
