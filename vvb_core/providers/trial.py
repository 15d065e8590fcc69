"""One small call to each role, before real money is spent."""

import asyncio
import tempfile
import time
from collections.abc import Sequence
from contextlib import aclosing, closing
from pathlib import Path
from typing import Any

from msgspec import Struct
from PIL import Image

from vvb_core.errors import VvbError
from vvb_core.loops import run_to_the_end
from vvb_core.providers.budget import Budget, Limits
from vvb_core.providers.caller import Caller, check_ready
from vvb_core.providers.calls import Call, Drawn, ImageCall, JsonCall
from vvb_core.providers.failures import CallError, InvalidReplyError, StoppedError
from vvb_core.providers.pictures import stored_picture
from vvb_core.providers.roles import Role
from vvb_core.providers.scheduler import Scheduler
from vvb_core.providers.schemas import TEXT, object_of
from vvb_core.providers.tally import Tally
from vvb_core.store.calls import CallJournal
from vvb_core.store.images import ImageRef, ImageStore
from vvb_core.store.pixels import encode
from vvb_core.store.workspace import Workspace

_PROMPT = 'Name the colour of {} in English, as the JSON object {{"colour": "..."}}.'
_SCHEMA = object_of(colour=TEXT)


class Trial(Struct, frozen=True):
    role: str
    model: str
    works: bool
    outcome: str


def try_endpoints(roles: Sequence[Role], *, with_picture: bool = True) -> tuple[Trial, ...]:
    """An image model draws one image. A chat model names a colour."""

    async def try_all() -> tuple[Trial, ...]:
        return tuple(await asyncio.gather(*(_try(role, with_picture) for role in roles)))

    return run_to_the_end(try_all())


async def _try(role: Role, with_picture: bool) -> Trial:
    started = time.monotonic()
    try:
        check_ready([role], Limits())
        answer, response_format = await _ask(role, with_picture)
    except (CallError, VvbError, StoppedError) as error:
        said = error.__cause__ if isinstance(error, StoppedError) else error
        return Trial(role.name, role.settings.model, False, str(said))
    seconds, works = time.monotonic() - started, True
    if isinstance(answer, Drawn):
        outcome = f"Drew {answer.width} x {answer.height} pixels in {seconds:.1f} s."
    elif works := not with_picture or "green" in answer.lower():
        outcome = f"Answered in {seconds:.1f} s; reply format {response_format}."
    else:
        outcome = f"Called a green picture {answer!r:.60}. Check that the model takes images."
    return Trial(role.name, role.settings.model, works, outcome)


async def _ask(role: Role, with_picture: bool) -> tuple[str | Drawn, str]:
    budget = Budget()
    scheduler, tally = Scheduler([role], 1, budget), Tally(1, budget, priced=False)
    # A journal of its own, since a stored reply would prove nothing.
    with (
        tempfile.TemporaryDirectory(prefix="vvb-test-") as scratch,
        closing(CallJournal(Path(scratch), writable=True)) as journal,
    ):
        workspace = Workspace(scratch)
        call = _call(role, workspace.images, with_picture)
        caller = Caller(
            workspace, journal, scheduler, tally, lambda notice: None, retries=0, attempts=1
        )
        async with aclosing(caller):
            return await caller.ask(call), caller.dialect(role).response_format


def _call(role: Role, images: ImageStore, with_picture: bool) -> Call[Any]:
    if role.draws:
        return ImageCall(role, "test", "", "Generate an image: a green leaf on a white table")
    if not with_picture:
        return JsonCall(role, "test", "", _PROMPT.format("grass"), _SCHEMA, _colour)
    green = ImageRef(images.add(encode(Image.new("RGB", (128, 128), "#00a000"), "PNG")))
    prompt, pictures = _PROMPT.format("this image"), (stored_picture(images, green),)
    return JsonCall(role, "test", "", prompt, _SCHEMA, _colour, pictures=pictures)


def _colour(reply: dict[str, Any]) -> str:
    if not isinstance(colour := reply.get("colour"), str):
        raise InvalidReplyError("the reply has no `colour`")
    return colour
