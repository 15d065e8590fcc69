"""What a backup's zip file holds."""

import re
import zipfile

import msgspec

from vvb_core.limits import MAX_FILE_BYTES

CONTENTS = "vvb-backup.json"
FORMAT_VERSION = 1
DATABASE = re.compile(r"results\.duckdb|(studies|calls)\.sqlite")
IMAGE = re.compile(r"image-store/[0-9a-f]{2}/[0-9a-f]{64}")
DELIVERY = re.compile(r"inbox/[0-9a-f]{64}")


class Contents(msgspec.Struct):
    format_version: int
    product_version: str = ""
    created_at: str = ""
    databases: list[str] = []
    images: int = 0
    linked_left_out: list[str] = []
    answers: int = 0
    deliveries: int = 0
    """Generated images that had arrived, and were not yet stored."""
    id: str = ""
    ancestors: list[str] = []
    """The ids of the backups that this workspace had made, or was restored from."""


def read_contents(backup: zipfile.ZipFile) -> Contents | None:
    """None if `vvb backup` did not make it."""
    try:
        with backup.open(CONTENTS) as listed:
            return msgspec.json.decode(listed.read(MAX_FILE_BYTES // 10), type=Contents)
    except (KeyError, msgspec.DecodeError):
        return None
