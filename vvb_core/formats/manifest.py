"""The release's `manifest.jsonl`: a sample id, a sentence and an image on each line."""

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


@dataclass(frozen=True)
class ManifestEntry:
    origin: str
    sample: Sample
    sentence: str
    image: Path


def read_manifest(path: Path, notify: Notify) -> list[ManifestEntry]:
    entries = []
    for origin, line in read_json_lines(path, _Line, notify):
        sentence = require_sentence(line.scenario, origin)
        if not line.image.strip() or "\0" in line.image:
            raise InputError(f"{origin}: `image` is not a path. Give that of the sample's image.")
        image = path.parent / line.image.strip().replace("\\", "/")
        sample = identify_sample(line.sample_id, sentence, origin)
        entries.append(ManifestEntry(origin, sample, sentence, image))
    return entries


def identify_sample(sample_id: str, sentence: str, origin: str) -> Sample:
    """The release's runner takes any safe id, so one without the four parts is kept too."""
    sample_id = sample_id.strip()
    if not is_safe_id(sample_id):
        raise InputError(
            f"{origin}: {sample_id!r:.80} cannot be a sample id. "
            "Use up to 240 letters, digits, hyphens and underscores."
        )
    return parse_sample_id(sample_id) or unplaced_sample(sample_id, sentence)
