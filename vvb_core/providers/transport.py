"""One POST to an endpoint, with every way in which it can go wrong named."""

import asyncio
import json
from collections import defaultdict
from typing import Any

import httpx

from vvb_core.formats.text import without_broken_characters
from vvb_core.providers.failures import CallError, http_failure
from vvb_core.providers.roles import Role
from vvb_core.version import __version__

_SECONDS_TO_CONNECT = 30
# Local servers are given words such as "none" for a key, which a reply may well contain.
_SHORTEST_SECRET_IN_ERRORS, _SHORTEST_SECRET_IN_REPLIES = 6, 16


class Transport:
    def __init__(self) -> None:
        # A client for each call in flight: httpx looks over its whole pool for every request,
        # which at fifty connections costs more than the request.
        self._idle: dict[str, list[httpx.AsyncClient]] = defaultdict(list)
        self._tls = httpx.create_ssl_context()

    async def post(self, role: Role, path: str, body: bytes) -> dict[str, Any]:
        """The reply's JSON object. The key is in neither that nor any error."""
        key = role.api_key() or ""
        response = await self._send(role, path, body, key)
        text = response.content.decode("utf-8", "replace")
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

    async def aclose(self) -> None:
        for clients in self._idle.values():
            for client in clients:
                await client.aclose()

    async def _send(self, role: Role, path: str, body: bytes, key: str) -> httpx.Response:
        headers = {"Content-Type": "application/json", "User-Agent": f"vvb/{__version__}"}
        if key:
            headers["Authorization"] = f"Bearer {key}"
        idle, seconds = self._idle[role.base_url], role.settings.timeout_seconds
        timeout = httpx.Timeout(None, connect=_SECONDS_TO_CONNECT)
        client = idle.pop() if idle else httpx.AsyncClient(verify=self._tls, timeout=timeout)
        try:
            # For the whole call: httpx's own limit starts again with every byte that arrives.
            async with asyncio.timeout(seconds):
                return await client.post(role.base_url + path, content=body, headers=headers)
        except TimeoutError as error:
            raise CallError("timeout", f"no whole reply within {seconds:g} s") from error
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise CallError("unreachable", f"no connection to {role.base_url} ({error})") from error
        except httpx.HTTPError as error:
            broke = f"the connection broke ({type(error).__name__})"
            raise CallError("broken_reply", broke) from error
        finally:
            idle.append(client)


def _without(key: str, text: str, shortest: int) -> str:
    return text.replace(key, "[key]") if len(key) >= shortest else text
