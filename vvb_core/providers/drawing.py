"""Buying an image, and keeping it safe from its arrival until the journal has it."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec

from vvb_core.providers.attempts import Attempts
from vvb_core.providers.calls import Drawn, ImageCall
from vvb_core.providers.failures import PASSING, CallError
from vvb_core.providers.prices import Usage
from vvb_core.providers.recording import Recorder
from vvb_core.providers.scheduler import Scheduler, Turn
from vvb_core.providers.wires.base import Completion, Delivery, ImageWire
from vvb_core.store.calls import StoredReply
from vvb_core.store.files import clear_partials, write_whole
from vvb_core.store.pixels import UnreadableImageError, checked_size
from vvb_core.store.workspace import Workspace


class Deliveries:
    """Paid images that are not in the journal yet, by call. They are in the folder `inbox`.

    Checking an image, fetching its link and flushing take time, in which a run may be killed.
    """

    def __init__(self, workspace_folder: Path) -> None:
        self._folder = workspace_folder / "inbox"

    def keep(self, call: str, delivery: Delivery) -> None:
        write_whole(self._folder / call, msgspec.msgpack.encode(delivery))

    def holds(self, call: str) -> bool:
        return (self._folder / call).exists()

    def kept(self, call: str) -> Delivery | None:
        try:
            return msgspec.msgpack.decode((self._folder / call).read_bytes(), type=Delivery)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def discard(self, call: str) -> None:
        clear_partials(self._folder, call)
        (self._folder / call).unlink(missing_ok=True)


class Drawing:
    def __init__(
        self, workspace: Workspace, scheduler: Scheduler, attempts: Attempts, recorder: Recorder
    ) -> None:
        self.deliveries = Deliveries(workspace.folder)
        self._images = workspace.images
        self._scheduler = scheduler
        self._attempts = attempts
        self._recorder = recorder
        self._began = time.time()

    async def reply(
        self, wire: ImageWire, call: ImageCall, rank: float, pictures: Sequence[str]
    ) -> StoredReply:
        """One stored reply: from a delivery that an earlier run kept, or else a new one."""
        if kept := self.deliveries.kept(call.key):
            try:
                return await self._unpack(wire, call, kept)
            except CallError:
                if self.deliveries.holds(call.key):  # Else its link has expired since.
                    raise
        order = partial(self._order, wire, call, pictures)
        return await self._unpack(wire, call, await self._attempts.make(call, rank, order))

    async def _order(
        self, wire: ImageWire, call: ImageCall, pictures: Sequence[str], turn: Turn
    ) -> Delivery:
        async with self._scheduler.waiting_on(call.role):
            delivery = await wire.draw(call, pictures)
        with self._recorder.storing():
            self.deliveries.keep(call.key, delivery)
        turn.cost = self._recorder.charge(call.role, _cost(call, delivery))
        return delivery

    async def _unpack(self, wire: ImageWire, call: ImageCall, delivery: Delivery) -> StoredReply:
        content, ending = delivery.words, "refusal" if delivery.refused else "no_image"
        if delivery.has_image:
            data = delivery.data or await self._download(wire, call, delivery.url)
            try:
                width, height = await asyncio.to_thread(checked_size, data)
            except UnreadableImageError as error:
                content = f"the image that was sent {error}"
            else:
                with self._recorder.storing():
                    sha256 = await asyncio.to_thread(self._store, data)
                drawn = Drawn(
                    sha256=sha256,
                    width=width,
                    height=height,
                    revised_prompt=delivery.revised_prompt,
                )
                content, ending = msgspec.json.encode(drawn).decode(), "image"
        reply = Completion(
            content=content,
            finish_reason=ending,
            response_format="image",
            prompt=call.pieces,
            model=delivery.model,
            usage=delivery.usage,
        )
        stored = await self._recorder.add_reply(call, reply, _cost(call, delivery))
        self.deliveries.discard(call.key)
        return stored

    def _store(self, data: bytes) -> str:
        """Also clears what a run that was killed while it stored this image has left."""
        sha256 = self._images.add(data)
        clear_partials(self._images.path(sha256).parent, sha256, written_before=self._began)
        return sha256

    async def _download(self, wire: ImageWire, call: ImageCall, url: str) -> bytes:
        """The image is paid for, so its link is tried again, and kept while there is hope."""
        failed = 0
        async with self._scheduler.waiting_on(call.role, is_call=False):
            while True:
                try:
                    return await wire.transport.download(call.role, url)
                except CallError as failure:
                    failed += 1
                    if failure.cause not in PASSING:
                        self.deliveries.discard(call.key)
                    if failure.cause not in PASSING or failed >= self._attempts.most:
                        raise CallError("download", failure.message) from failure
                    # In full, even after a cap is reached.
                    await asyncio.sleep(self._attempts.backoff(failed, failure))


def _cost(call: ImageCall, delivery: Delivery) -> float | None:
    role = call.role
    if delivery.usage or not delivery.has_image:
        return role.cost(delivery.usage or Usage(), images=delivery.has_image)
    # With no count from the provider: the price of an image, or else the most it could have cost.
    if role.prices and role.prices.image is None:
        return role.most_cost(Usage(input=call.input_tokens))
    return role.cost(Usage(), images=1)
