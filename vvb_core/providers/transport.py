"""One request to an endpoint, with every way in which it can go wrong named."""

import asyncio
import json
import ssl
from collections import defaultdict
from contextlib import aclosing
from functools import cache
from typing import Any

import httpx

from vvb_core.errors import InputError
from vvb_core.formats.text import without_broken_characters
from vvb_core.providers.addresses import is_local, is_loopback
from vvb_core.providers.failures import CallError, http_failure
from vvb_core.providers.roles import Role
from vvb_core.version import __version__

MOST_REPLY_BYTES = 100_000_000
_SECONDS_TO_CONNECT = 30
_MOST_REDIRECTS = 5
_HIGHEST_PORT = 65535
# Local servers are given words such as "none" for a key, which a reply may well contain.
_SHORTEST_SECRET_IN_ERRORS, _SHORTEST_SECRET_IN_REPLIES = 6, 16


class Transport:
    def __init__(self) -> None:
        # A client for each call in flight: httpx looks over its whole pool for every request,
        # which at fifty connections costs more than the request.
        self._idle: dict[str, list[httpx.AsyncClient]] = defaultdict(list)

    async def post(
        self, role: Role, path: str, body: bytes, content_type: str = "application/json"
    ) -> dict[str, Any]:
        """The reply's JSON object. The key is in neither that nor any error."""
        key = role.api_key() or ""
        headers = {"Content-Type": content_type} | (role.wire.key_headers(key) if key else {})
        request = httpx.Request("POST", role.base_url + path, content=body, headers=headers)
        response, content = await self._send(role, request, role.base_url)
        text = content.decode("utf-8", "replace")
        if not response.is_success:
            hidden = _without(key, text, _SHORTEST_SECRET_IN_ERRORS)
            raise http_failure(response.status_code, hidden, response.headers)
        try:
            document = json.loads(_without(key, text, _SHORTEST_SECRET_IN_REPLIES))
        except (ValueError, RecursionError):
            document = None
        if not isinstance(document, dict):
            raise CallError("broken_reply", "the body is not one whole JSON object")
        if (error := document.get("error")) and not document.get("choices"):
            # OpenRouter has sent its 200 by the time that the model behind it fails.
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) and code >= 400 else 502
            said = without_broken_characters(json.dumps(error, ensure_ascii=False))
            hidden = _without(key, said, _SHORTEST_SECRET_IN_ERRORS)
            raise http_failure(status, hidden, response.headers)
        return document

    async def download(self, role: Role, link: str) -> bytes:
        """Sends no key. No error repeats the link, whose signature is a key too."""
        url = role.base_url + "/"
        for _ in range(_MOST_REDIRECTS):
            request = _download_request(role, url, link)
            url, host = str(request.url), request.url.host
            response, content = await self._send(role, request, host)
            if response.is_success:
                return content
            if not response.has_redirect_location:
                said = f"{host} would not give the image"
                raise http_failure(response.status_code, said, response.headers)
            link = response.headers["Location"]
        raise CallError("download", "the image's link is redirected again and again")

    async def aclose(self) -> None:
        for clients in self._idle.values():
            for client in clients:
                await client.aclose()

    async def _send(
        self, role: Role, request: httpx.Request, place: str
    ) -> tuple[httpx.Response, bytes]:
        request.headers.update({"User-Agent": f"vvb/{__version__}", "Accept-Encoding": "gzip"})
        idle, seconds = self._idle[f"{request.url.scheme} {place}"], role.settings.timeout_seconds
        request.extensions["timeout"] = httpx.Timeout(None, connect=_SECONDS_TO_CONNECT).as_dict()
        client = idle.pop() if idle else new_client(str(request.url))
        try:
            # For the whole call: httpx's own limit starts again with every byte that arrives.
            async with asyncio.timeout(seconds):
                async with aclosing(await client.send(request, stream=True)) as response:
                    return response, await _bounded_body(response)
        except TimeoutError as error:
            raise CallError("timeout", f"no whole reply within {seconds:g} s") from error
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise CallError("unreachable", f"no connection to {place} ({error})") from error
        except httpx.HTTPError as error:
            broke = f"the connection broke ({type(error).__name__})"
            raise CallError("broken_reply", broke) from error
        finally:
            idle.append(client)


def new_client(url: str) -> httpx.AsyncClient:
    """Raises InputError if the environment's proxy settings are faulty. Connects to nothing."""
    is_direct = is_loopback(url)  # A proxy cannot reach it, but would be shown the key.
    tls = _tls(with_certificates=not (is_direct and url.startswith("http:")))
    try:
        return httpx.AsyncClient(verify=tls, trust_env=not is_direct)
    except (ValueError, ImportError, httpx.InvalidURL) as error:
        raise InputError(
            "The proxy settings cannot be used. Check ALL_PROXY, HTTPS_PROXY, HTTP_PROXY and "
            "NO_PROXY. A proxy's address begins with http://, or with socks5:// once the "
            "package socksio is installed."
        ) from error


@cache
def _tls(*, with_certificates: bool) -> ssl.SSLContext:
    """Loading the certificates is slow. Without them, no server is trusted."""
    return (
        httpx.create_ssl_context() if with_certificates else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    )


async def _bounded_body(response: httpx.Response) -> bytes:
    chunks, size = [], 0
    async for chunk in response.aiter_bytes():
        if (size := size + len(chunk)) > MOST_REPLY_BYTES:
            limit = MOST_REPLY_BYTES // 10**6
            raise CallError("too_large", f"the reply is over the limit of {limit} MB")
        chunks.append(chunk)
    return b"".join(chunks)


def _download_request(role: Role, base: str, link: str) -> httpx.Request:
    try:
        request = httpx.Request("GET", httpx.URL(base).join(link))
    except (httpx.InvalidURL, ValueError) as error:
        raise CallError("download", "the image's link is not a web address") from error
    url = request.url
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > _HIGHEST_PORT:
        raise CallError("download", "the image's link is not a web address")
    if is_local(str(url)) and not is_local(role.base_url):
        raise CallError("download", "a hosted provider gave a link into the local network")
    return request


def _without(key: str, text: str, shortest: int) -> str:
    return text.replace(key, "[key]") if len(key) >= shortest else text
