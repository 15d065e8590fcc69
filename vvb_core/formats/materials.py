"""A `materials` folder of prompts and schemas: the release's, or one that vvb wrote for editing."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from vvb_core.errors import InputError
from vvb_core.formats.json_files import read_json
from vvb_core.formats.text import Notify, decode, read_bytes, read_text
from vvb_core.store.images import content_hash

_MANIFEST = "manifest.json"
_COPY_AGAIN = "Copy the materials from the release again, with their line endings unchanged."


class Material(NamedTuple):
    text: str
    released_sha256: str | None
    """As the release's manifest lists it. None in a folder that vvb wrote."""


class _ListedFile(msgspec.Struct):
    file: str
    sha256: str = ""


class _MaterialsManifest(msgspec.Struct):
    files: list[_ListedFile]
    editable: bool = False


def read_materials(folder: Path, names: Iterable[str], notify: Notify) -> dict[str, Material]:
    """The release's files must have the hashes in its manifest. Those of vvb may be edited."""
    if (folder / "materials").is_dir():
        folder /= "materials"
    if not (folder / _MANIFEST).is_file():
        raise InputError(
            f"{folder} has no {_MANIFEST}. Name the release's materials folder, or one that "
            "`vvb export materials` wrote."
        )
    manifest = read_json(folder / _MANIFEST, _MaterialsManifest, notify)
    # Editors and Git on Windows save text with CRLF, which alters no word.
    if manifest.editable:
        texts = {name: read_text(folder / name).replace("\r\n", "\n") for name in names}
        return {name: Material(text, None) for name, text in texts.items()}
    listed = {each.file: each.sha256.lower() for each in manifest.files}
    materials = {}
    for name in names:
        data = read_bytes(folder / name)
        forms = {content_hash(form): form for form in (data, data.replace(b"\r\n", b"\n"))}
        if (sha256 := listed.get(name, "")) not in forms:
            raise InputError(f"{name} does not have the hash that {_MANIFEST} lists. {_COPY_AGAIN}")
        materials[name] = Material(decode(forms[sha256], Path(name).name), sha256)
    return materials


def editable_materials(texts: Mapping[str, str]) -> dict[str, bytes]:
    """The files of a folder that holds these texts, and that `read_materials` takes back."""
    manifest = {"editable": True, "files": [{"file": name} for name in texts]}
    files = {name: text.encode() for name, text in texts.items()}
    return files | {_MANIFEST: msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"}
