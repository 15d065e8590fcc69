"""What an image model sent, kept on disk from its arrival until the journal has it."""

import base64
from pathlib import Path

import msgspec

from vvb_core.providers.roles import Usage
from vvb_core.store.files import write_whole


class Delivery(msgspec.Struct, frozen=True):
    data: bytes = b""
    url: str = ""
    words: str = ""
    """Why there is no image, if there is none."""
    refused: bool = False
    revised_prompt: str | None = None
    model: str = ""
    usage: Usage | None = None

    @property
    def has_image(self) -> bool:
        return bool(self.data or self.url)


def from_base64(encoded: object) -> bytes:
    """Bare or as a data URL, in either alphabet. Empty if it is none of these."""
    if not isinstance(encoded, str):
        return b""
    try:
        return base64.b64decode(encoded.rpartition(",")[2] + "==", altchars=b"-_")
    except ValueError:
        return b""


class Inbox:
    """Checking an image, fetching its link and flushing take time, in which a run may be killed."""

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
        (self._folder / call).unlink(missing_ok=True)
