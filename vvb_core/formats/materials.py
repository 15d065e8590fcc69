"""The release's `materials` folder: prompts and schemas, and a manifest of their hashes."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from vvb_core.errors import InputError
from vvb_core.formats.json_files import read_json
from vvb_core.formats.text import Notify, decode, read_bytes
from vvb_core.store.images import content_hash

_COPY_AGAIN = "Copy the materials from the release again, with their line endings unchanged."


class Material(NamedTuple):
    text: str
    sha256: str


class _ListedFile(msgspec.Struct):
    file: str
    sha256: str


class _MaterialsManifest(msgspec.Struct):
    files: list[_ListedFile]


def read_materials(folder: Path, names: Iterable[str], notify: Notify) -> dict[str, Material]:
    """Files of the release's materials, each checked against the hash in its manifest."""
    if (folder / "materials").is_dir():
        folder /= "materials"
    if not (folder / "manifest.json").is_file():
        raise InputError(f"{folder} has no manifest.json. Name the release's materials folder.")
    manifest = read_json(folder / "manifest.json", _MaterialsManifest, notify)
    listed = {each.file: each.sha256.lower() for each in manifest.files}
    texts = {}
    for name in names:
        data = read_bytes(folder / name)
        # Git on Windows checks text out with CRLF, which alters no word.
        forms = {content_hash(form): form for form in (data, data.replace(b"\r\n", b"\n"))}
        if (sha256 := listed.get(name, "")) not in forms:
            raise InputError(
                f"{name} does not have the hash that manifest.json lists. {_COPY_AGAIN}"
            )
        texts[name] = Material(decode(forms[sha256], Path(name).name, notify), sha256)
    return texts
