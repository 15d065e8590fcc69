"""What can be told of an endpoint from its address."""

import ipaddress
import re
from urllib.parse import urlsplit

_USUAL_PORTS = {"http": 80, "https": 443}


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def is_plain_url(url: str) -> bool:
    """Whether it is an http or https address with no password, query or fragment."""
    import httpx  # Not at the top: most commands call no model.

    try:
        parts = urlsplit(url)
        reachable = bool(parts.hostname and httpx.URL(url).host) and parts.port != 0
    except (ValueError, httpx.InvalidURL):
        return False
    plain = url.isprintable() and not re.search(r"[\s?#]", url) and "@" not in parts.netloc
    return reachable and plain and parts.scheme in _USUAL_PORTS


def same_server(first: str, second: str) -> bool:
    """Whether both have one scheme, host and port."""
    if not (is_plain_url(first) and is_plain_url(second)):
        return False
    one, other = (
        (parts.scheme, parts.hostname, parts.port or _USUAL_PORTS[parts.scheme])
        for parts in map(urlsplit, (first, second))
    )
    return one == other


def is_local(url: str) -> bool:
    host = host_of(url)
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))


def is_loopback(url: str) -> bool:
    host = host_of(url)
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def azure_v1_url(url: str) -> str | None:
    """For an address of Azure's older, versioned API: the one that works without a query."""
    if not re.search(r"[?&]api-version=|/openai/deployments/", url) or not host_of(url):
        return None
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/openai/v1"
