"""The release's `manifest.jsonl`: a sample id, a sentence and an image on each line."""

import os
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import msgspec

from vvb_core.benchmark.samples import Sample, is_safe_id, parse_sample_id, unplaced_sample
from vvb_core.errors import InputError
from vvb_core.formats.json_files import read_json_lines
from vvb_core.formats.scenarios import require_sentence
from vvb_core.formats.text import Notify


class _Line(msgspec.Struct):
    sample_id: str
    scenario: str
    image: str
    prompt: str | None = None


@dataclass(frozen=True)
class ManifestEntry:
    origin: str
    sample: Sample
    sentence: str
    image: Path
    prompt: str | None = None


def read_manifest(path: Path, notify: Notify) -> list[ManifestEntry]:
    entries = []
    for origin, line in read_json_lines(path, _Line, notify):
        sentence = require_sentence(line.scenario, origin)
        if not line.image.strip() or "\0" in line.image:
            raise InputError(f"{origin}: `image` is not a path. Give that of the sample's image.")
        entries.append(
            ManifestEntry(
                origin=origin,
                sample=identify_sample(line.sample_id, sentence, origin),
                sentence=sentence,
                image=existing_path(path.parent, line.image),
                prompt=(line.prompt or "").strip() or None,
            )
        )
    return entries


def existing_path(folder: Path, written: str) -> Path:
    """The file that a path in a table means. A Mac keeps accents apart from their letters."""
    plain = written.strip().replace("\\", "/")
    if plain.isascii() or os.path.exists(folder / plain):  # noqa: PTH110 - never raises
        return folder / plain
    found = folder
    for part in Path(plain).parts:
        forms = (found / unicodedata.normalize(form, part) for form in ("NFC", "NFD"))
        found = next(filter(os.path.exists, forms), found / part)
    return found


def identify_sample(sample_id: str, sentence: str, origin: str) -> Sample:
    """The release's runner takes any safe id, so one without the four parts is kept too."""
    sample_id = sample_id.strip()
    if not is_safe_id(sample_id):
        raise InputError(
            f"{origin}: {sample_id!r:.80} cannot be a sample id. "
            "Use up to 240 letters, digits, hyphens and underscores."
        )
    return parse_sample_id(sample_id) or unplaced_sample(sample_id, sentence)
