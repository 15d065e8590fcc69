"""Why a call gave no usable reply, and what an endpoint's error means."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal

from vvb_core.providers.prices import Usage
from vvb_core.providers.reply_fields import field, text

Cause = Literal[
    "rate_limit",
    "server_error",
    "timeout",
    "unreachable",
    "empty_reply",
    "broken_reply",
    "invalid_reply",
    "length",
    "refusal",
    "rejected",
    "image",
    "no_image",
    "download",
    "too_large",
    "pipeline",
    "key",
    "quota",
    "not_found",
    "context",
    "data_policy",
]

CAUSES: dict[Cause, str] = {
    "rate_limit": "Rate limited",
    "server_error": "Server error",
    "timeout": "Timed out",
    "unreachable": "Server not reached",
    "empty_reply": "Empty reply",
    "broken_reply": "Broken reply",
    "invalid_reply": "Reply breaks the rules",
    "length": "Cut off at the token limit",
    "refusal": "Refused by the model",
    "rejected": "Request rejected",
    "image": "Unreadable image",
    "no_image": "Replied without an image",
    "download": "Image not fetched",
    "too_large": "Reply too large",
    "pipeline": "Pipeline cannot run",
    "key": "Key not accepted",
    "quota": "Quota exhausted",
    "not_found": "Model or address not found",
    "context": "Context too small",
    "data_policy": "Model trains on its inputs",
}
PASSING: frozenset[Cause] = frozenset(
    ("rate_limit", "server_error", "timeout", "unreachable", "empty_reply", "broken_reply")
)
STOPS_THE_MODEL: frozenset[Cause] = frozenset(
    ("key", "quota", "not_found", "pipeline", "context", "data_policy")
)
RAISE_THE_CONTEXT = (
    "Give the server a context of 32768 tokens or more: OLLAMA_CONTEXT_LENGTH for Ollama, "
    "--ctx-size for llama.cpp, --max-model-len for vLLM."
)
_REMEDIES: dict[Cause, str] = {
    "not_found": "Check the role's `model` against the provider's list, and its `base_url`.",
    "context": RAISE_THE_CONTEXT,
    "data_policy": (
        "The account does not allow models that train on what they are sent. Choose another "
        "`model`, unless your images and prompts may be given away."
    ),
}

_LONGEST_WAIT = 900
_LONGEST_MESSAGE = 400
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')
_NO_CREDIT = re.compile(
    r"insufficient.(quota|credit|balance)|credit balance|hard.limit|per.?day"
    r"|spend(ing)?.(cap|limit)|credits? (are|is|have been) (depleted|exhausted)"
)
# OpenRouter sets credit aside for each call in flight, and frees it as they end.
_CREDIT_IN_FLIGHT = re.compile(r"in.flight")
_NO_SUCH_MODEL = re.compile(
    r"model.not.found|not a valid model|(invalid|unknown) model"
    r"|model\b[^,;{}]{0,80}"
    r"(does not exist|(has been|was) (deprecated|decommissioned|shut down|retired))"
)
_CONTEXT_TOO_SMALL = re.compile(
    r"exceed.context.size|available context size|maximum context length"
)
_TRAINS_ON_INPUTS = re.compile(r"data policy|model training")
_BAD_KEY = re.compile(r"api.key.(not.valid|invalid|expired)|valid api key")
_MODERATED = re.compile(r"moderation|flagged|content.(policy|filter|management)|safety.system|nsfw")
# `moderation` is also a setting of image models.
_ABOUT_A_SETTING = re.compile(r"(unknown|unsupported|invalid).(parameter|value)")


class CallError(Exception):
    def __init__(
        self,
        cause: Cause,
        message: str,
        *,
        wait: float | None = None,
        usage: Usage | None = None,
    ) -> None:
        self.cause = cause
        self.detail = " ".join(message.split())
        self.message = self.detail[:_LONGEST_MESSAGE]
        self.wait = wait
        """Seconds for which the endpoint asked to be left alone."""
        self.usage = usage
        said = f"{CAUSES[cause]}: {self.message}"
        super().__init__(f"{said} {_REMEDIES[cause]}" if cause in _REMEDIES else said)


class StoppedError(Exception):
    """The call was not made, because its model or the whole run has stopped. Nothing failed."""


class InvalidReplyError(Exception):
    """A reply breaks a rule. The message is fed back to the model."""


def http_failure(status: int, body: str, headers: Mapping[str, str]) -> CallError:
    wait = _asked_wait(body, headers)
    cause = _cause(status, body.lower(), wait)
    reason = _reason(body) if cause == "refusal" else None
    return CallError(cause, reason or f"HTTP {status}: {body}", wait=wait)


def _reason(body: str) -> str | None:
    """A refusal is kept as a result, so it is taken out of its envelope."""
    try:
        error = field(json.loads(body), "error")
    except (ValueError, RecursionError):
        return None
    message, code = text(error, "message"), text(error, "code")
    return f"{message} ({code})" if message and code else message


def _cause(status: int, body: str, wait: float | None) -> Cause:
    if status == 429:
        # Gemini words a limit per minute as OpenAI words an empty account, but adds a delay.
        no_credit = "current quota" in body and wait is None and "perminute" not in body
        exhausted = no_credit or _NO_CREDIT.search(body) or (wait or 0) > _LONGEST_WAIT
        return "quota" if exhausted else "rate_limit"
    if status >= 500 or status in (408, 409, 425):
        return "server_error"
    if status == 402 and (_CREDIT_IN_FLIGHT.search(body) or 0 < (wait or 0) <= _LONGEST_WAIT):
        return "rate_limit"
    if status == 402 or _NO_CREDIT.search(body):
        return "quota"
    if status in (403, 404) and _TRAINS_ON_INPUTS.search(body):
        return "data_policy"
    if status != 401 and _MODERATED.search(body) and not _ABOUT_A_SETTING.search(body):
        return "refusal"
    if status in (401, 403) or _BAD_KEY.search(body):
        return "key"
    if status in (404, 405, 410) or status < 400 or _NO_SUCH_MODEL.search(body):
        return "not_found"
    return "context" if _CONTEXT_TOO_SMALL.search(body) else "rejected"


def _asked_wait(body: str, headers: Mapping[str, str]) -> float | None:
    asked = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        return float(asked)
    if until := _moment(asked):
        # By the server's own clock where it tells it, since ours may be off.
        now = _moment(headers.get("date", "")) or datetime.now(UTC)
        return max((until - now).total_seconds(), 0)
    delay = _RETRY_DELAY.search(body)
    return float(delay[1]) if delay else None


def _moment(header: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(header)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
