"""One small call to each role, with a picture and a schema, before real money is spent."""

import asyncio
import tempfile
import time
from collections.abc import Sequence
from contextlib import aclosing, closing
from pathlib import Path
from typing import Any

from msgspec import Struct
from PIL import Image

from vvb_core.errors import InputError
from vvb_core.providers.budget import Budget
from vvb_core.providers.caller import Caller
from vvb_core.providers.calls import Call
from vvb_core.providers.failures import CallError, InvalidReplyError, StoppedError
from vvb_core.providers.pictures import stored_picture
from vvb_core.providers.roles import Role
from vvb_core.providers.scheduler import Scheduler
from vvb_core.providers.tally import Tally
from vvb_core.store.calls import CallJournal
from vvb_core.store.images import ImageRef, ImageStore
from vvb_core.store.pixels import encode

_PROMPT = 'Name the colour of this image in English, as the JSON object {"colour": "..."}.'
_SCHEMA = {
    "type": "object",
    "properties": {"colour": {"type": "string"}},
    "required": ["colour"],
    "additionalProperties": False,
}


class Trial(Struct, frozen=True):
    role: str
    model: str
    works: bool
    outcome: str


def try_endpoints(roles: Sequence[Role]) -> tuple[Trial, ...]:
    async def try_all() -> tuple[Trial, ...]:
        return tuple(await asyncio.gather(*map(_try, roles)))

    return asyncio.run(try_all())


async def _try(role: Role) -> Trial:
    started = time.monotonic()
    try:
        colour, response_format = await _ask_for_the_colour(role)
    except (CallError, InputError, StoppedError) as error:
        said = error.__cause__ if isinstance(error, StoppedError) else error
        return Trial(role.name, role.settings.model, False, str(said))
    outcome = f"Answered in {time.monotonic() - started:.1f} s; reply format {response_format}."
    if not (sees := "green" in colour.lower()):
        outcome = f"Called a green picture {colour!r:.60}. Check that the model takes images."
    return Trial(role.name, role.settings.model, sees, outcome)


async def _ask_for_the_colour(role: Role) -> tuple[str, str]:
    budget = Budget()
    scheduler, tally = Scheduler([role], 1, budget), Tally(1, budget, priced=False)
    # A journal of its own, since a stored reply would prove nothing.
    with (
        tempfile.TemporaryDirectory(prefix="vvb-test-") as scratch,
        closing(CallJournal(Path(scratch), writable=True)) as journal,
    ):
        images = ImageStore(Path(scratch))
        green = ImageRef(images.add(encode(Image.new("RGB", (128, 128), "#00a000"), "PNG")))
        call = Call(role, "test", "", (_PROMPT,), _SCHEMA, _colour, stored_picture(images, green))
        caller = Caller(journal, scheduler, tally, lambda notice: None, retries=0, attempts=1)
        async with aclosing(caller):
            return await caller.ask(call), caller.dialect(role).response_format


def _colour(reply: dict[str, Any]) -> str:
    if not isinstance(colour := reply.get("colour"), str):
        raise InvalidReplyError("the reply has no `colour`")
    return colour
