"""One small call to each role, before real money is spent."""

import asyncio
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import aclosing, closing
from pathlib import Path
from typing import Any

from msgspec import Struct
from PIL import Image

from vvb_core.errors import VvbError
from vvb_core.formats.text import Notify
from vvb_core.loops import run_to_the_end
from vvb_core.providers.budget import Budget, Limits
from vvb_core.providers.caller import Caller, check_ready
from vvb_core.providers.calls import Call, Drawn, ImageCall, JsonCall
from vvb_core.providers.failures import CallError, InvalidReplyError, StoppedError
from vvb_core.providers.history import Memory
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
_SECONDS_BETWEEN_LOOKS = 0.1


class Trial(Struct, frozen=True):
    role: str
    model: str
    works: bool
    outcome: str


def try_endpoints(
    roles: Sequence[Role],
    *,
    with_picture: bool = True,
    wants_stop: Callable[[], object] = lambda: False,
) -> tuple[Trial, ...]:
    """An image model draws one image. A chat model names a colour."""

    async def try_all() -> tuple[Trial, ...]:
        tasks = [asyncio.create_task(_try(role, with_picture)) for role in roles]
        while not (wants_stop() or all(task.done() for task in tasks)):
            await asyncio.wait(tasks, timeout=_SECONDS_BETWEEN_LOOKS)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        return tuple(
            _trial(role, "Stopped before it had replied.") if task.cancelled() else task.result()
            for role, task in zip(roles, tasks, strict=True)
        )

    return run_to_the_end(try_all())


async def _try(role: Role, with_picture: bool) -> Trial:
    started, notices = time.monotonic(), list[str]()
    try:
        check_ready([role], Limits())
        answer = await _ask(role, with_picture, notices.append)
    except (CallError, VvbError, StoppedError) as error:
        return _trial(role, str(error.__cause__ if isinstance(error, StoppedError) else error))
    took = f"in {time.monotonic() - started:.1f} s."
    if isinstance(answer, Drawn):
        return _trial(role, f"Drew {answer.width} x {answer.height} pixels {took}", works=True)
    if with_picture and "green" not in answer.lower():
        said = f"Called a green picture {answer!r:.60}. Check that the model takes images."
        return _trial(role, said)
    return _trial(role, " ".join([f"Answered {took}", *notices]), works=True)


def _trial(role: Role, outcome: str, *, works: bool = False) -> Trial:
    return Trial(role=role.name, model=role.settings.model, works=works, outcome=outcome)


async def _ask(role: Role, with_picture: bool, notify: Notify) -> str | Drawn:
    budget = Budget()
    scheduler = Scheduler([role], 1, budget, needs_every_model=False)
    tally = Tally(budget, priced=False)
    # A journal of its own, since a stored reply would prove nothing.
    with (
        tempfile.TemporaryDirectory(prefix="vvb-test-") as scratch,
        closing(CallJournal(Path(scratch), writable=True)) as journal,
    ):
        workspace = Workspace(scratch)
        memory = Memory(journal=journal, images=workspace.images, retries=0, notify=notify)
        caller = Caller(workspace, memory, scheduler, tally, Limits(), attempts=1)
        async with aclosing(caller):
            answer: str | Drawn = await caller.ask(_call(role, workspace.images, with_picture))
            return answer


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
