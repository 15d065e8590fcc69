"""The links that let people in."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

from vvb_core.errors import InputError
from vvb_core.store.settings import read_setting, write_setting
from vvb_core.store.workspace import Workspace
from vvb_core.studies.record import StudyRecord

DEFAULT_BASE_URL = "http://127.0.0.1:8501"
_SERVED = "base_url"
_TYPED = "typed_base_url"


def reviewer_links(record: StudyRecord, base_url: str) -> dict[str, str]:
    """By pseudonym. A revoked link is left out."""
    base = checked_base_url(base_url)
    return {each.pseudonym: f"{base}/r/{each.token}" for each in record.reviewers if each.token}


def open_links(record: StudyRecord, base_url: str) -> dict[str, str]:
    """By whom each is for: `anyone`, or in a rating study a region. Empty while turned off."""
    if record.open_token is None:
        return {}
    url = f"{checked_base_url(base_url)}/join/{record.open_token}"
    by_region = {region: f"{url}?{urlencode({'region': region})}" for region in record.regions}
    return by_region or {"anyone": url}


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


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def reach_warning(base_url: str) -> str | None:
    """For links that would be of no use to whoever they are sent to."""
    if not is_loopback(urlsplit(checked_base_url(base_url)).hostname or ""):
        return None
    return "These links work on this machine only. For others, run `vvb serve --host 0.0.0.0`."


def last_base_url(workspace: Workspace) -> str:
    """The address that the organiser typed, or else the one at which the workspace was served."""
    return read_setting(workspace, _TYPED) or read_setting(workspace, _SERVED) or DEFAULT_BASE_URL


def remember_base_url(workspace: Workspace, url: str, *, given: bool) -> None:
    """Notes where the workspace is served. Only a `given` address replaces a typed one."""
    write_setting(workspace, _SERVED, checked_base_url(url))
    if given:
        choose_base_url(workspace, None)


def choose_base_url(workspace: Workspace, url: str | None) -> None:
    """Keeps an address that the organiser typed. None forgets it."""
    write_setting(workspace, _TYPED, checked_base_url(url) if url else "")
