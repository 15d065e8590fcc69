"""Importing artifact tables, reference photos and generated images."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from vvb_core.benchmark.samples import is_safe_id
from vvb_core.companions.cure.collection import load_collection
from vvb_core.companions.cure.prompts import prompts_for, slug
from vvb_core.companions.cure.rows import STYLES, Artifact, GeneratedImage, Photo
from vvb_core.companions.cure.tables import artifacts_in, is_artifact_table, read_artifact_table
from vvb_core.companions.importing import commit_import
from vvb_core.errors import InputError, some_of
from vvb_core.formats.archives import is_clutter, unpack
from vvb_core.importing.images import CheckedFile, check_files
from vvb_core.importing.importer import ImportSummary
from vvb_core.progress import Progress, no_progress
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_IMAGE_SUFFIXES = (".jpeg", ".jpg", ".png", ".webp")
_TABLE_SUFFIXES = (".csv", ".gz", ".tsv", ".xlsx")
_PHOTO = re.compile(r"(?P<name>.+)[-_]gt(?P<number>\d{1,6})", re.IGNORECASE)
_GENERATED = re.compile(
    rf"(?:(?P<system>.+?)__)??(?P<name>[^_]+)__(?P<style>{'|'.join(STYLES)})"
    r"(?:__(?P<number>\d{1,6}))?"
)
_NAMING = (
    "Name a reference photo ITEM-gt1.jpg, and a generated image SYSTEM__PROMPT_ID__1.png, "
    "with a prompt_id from `vvb cure prompts`."
)


def import_cure(
    workspace: Workspace,
    paths: Iterable[str | os.PathLike[str]],
    *,
    system: str | None = None,
    link: bool = False,
    simulated: bool = False,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> ImportSummary:
    """`system` made the generated images whose names do not say."""
    given = [Path(path).expanduser() for path in paths]
    notices: list[str] = []
    with tempfile.TemporaryDirectory(prefix="vvb-cure-") as scratch:
        files = list(_files(given, Path(scratch), link, progress))
        pictures = [file for file in files if file.suffix.lower() in _IMAGE_SUFFIXES]
        tables = _tables(sorted(set(files) - set(pictures)), given, notices, simulated)
        artifacts = [artifact for found in tables.values() for artifact in found]
        if not (artifacts or pictures):
            raise InputError(
                f"{some_of(given)} holds no artifact table and no image. A table is a CSV or xlsx "
                "file with the columns Item, Category and Region."
            )
        known = [*load_collection(workspace).artifacts, *artifacts]
        _spell_alike(known)
        named, left_out = _named(pictures, known, system, simulated)
        if pictures and not (named or artifacts):
            raise InputError(f"No image could be placed. {left_out[0]}")
        outcomes = check_files([(row.origin, path) for path, row in named], progress, workspace)
        rows: list[Row] = list(artifacts)
        for (_, row), outcome in zip(named, outcomes, strict=True):
            if isinstance(outcome, str):
                left_out.append(outcome)
            else:
                row.image_sha256 = outcome.sha256
                rows.append(row)
        checked = [outcome for outcome in outcomes if isinstance(outcome, CheckedFile)]
        changes = commit_import(
            workspace, rows, checked, link=link, dry_run=dry_run, progress=progress
        )
    recognised = [f"{path.name}: {counted(len(of), 'artifact')}" for path, of in tables.items()]
    nouns = Counter(row.noun for row in rows[len(artifacts) :])
    recognised += [counted(count, noun) for noun, count in nouns.items()]
    return ImportSummary(recognised, [], changes, notices + _split_regions(known), left_out)


def check_system(system: str) -> None:
    if not is_safe_id(system) or "__" in system or system.endswith("_"):
        raise InputError(
            f"{system!r:.80} cannot name a system. Use letters, digits, dots and hyphens."
        )


def _files(paths: Sequence[Path], scratch: Path, link: bool, progress: Progress) -> Iterator[Path]:
    for number, path in enumerate(paths):
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        if path.is_file() and path.suffix.lower() == ".zip":
            if link:
                raise InputError(f"Images inside {path.name} cannot be linked. Unpack it first.")
            unpack(path, scratch / str(number), progress)
            path = scratch / str(number)
        if path.is_file():
            yield path
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not is_clutter(name))
            yield from (Path(folder, name) for name in sorted(names) if not is_clutter(name))


def _tables(
    files: Sequence[Path], given: Sequence[Path], notices: list[str], simulated: bool
) -> dict[Path, list[Artifact]]:
    """A file that was named must be an artifact table. A folder may hold other things."""
    found = {}
    for path in files:
        is_lock_file = path.name.startswith("~$")
        if path in given or (path.suffix.lower() in _TABLE_SUFFIXES and not is_lock_file):
            table = read_artifact_table(path, notices.append)
            if path in given or is_artifact_table(table):
                found[path] = list(artifacts_in(table, simulated=simulated))
            else:
                notices.append(f"{path.name} is not an artifact table, and was left out.")
    return found


def _named(
    pictures: Sequence[Path], artifacts: Sequence[Artifact], system: str | None, simulated: bool
) -> tuple[list[tuple[Path, Photo | GeneratedImage]], list[str]]:
    """Rows that still lack their hash, and a sentence for each file that has no place."""
    prompts = {prompt.id: prompt for prompt in prompts_for(artifacts)}
    named: list[tuple[Path, Photo | GeneratedImage]] = []
    left_out = []
    for path in dict.fromkeys(pictures):
        found = _GENERATED.fullmatch(path.stem) or _PHOTO.fullmatch(path.stem)
        if found is None:
            left_out.append(f"The name of {path.name} does not say what it shows. {_NAMING}")
            continue
        subject, number = slug(found["name"]), int(found["number"] or 1)
        prompt = prompts.get(f"{subject}__{found.groupdict().get('style', 'n')}")
        if prompt is None:
            left_out.append(
                f"{path.name} is of {found['name']}, which no artifact table lists. "
                "Import its table, or rename it."
            )
        elif found.re is _PHOTO:
            named.append((path, Photo(path.name, subject, number, "", simulated or None)))
        else:
            maker = _maker(path, found["system"], system)
            row = GeneratedImage(path.name, maker, subject, prompt.style, number, "")
            row.simulated = simulated or None
            named.append((path, row))
    return named, left_out


def _maker(path: Path, in_name: str | None, given: str | None) -> str:
    maker = in_name or given
    if maker is None:
        raise InputError(f"{path.name} does not say which system made it. Add --system NAME.")
    if given not in (None, maker):
        raise InputError(f"{path.name} is named for {maker}, not {given}. Leave --system out.")
    check_system(maker)
    return maker


def _spell_alike(artifacts: Sequence[Artifact]) -> None:
    """The first spelling stands, so that `peru` and `Perú` do not become two regions."""
    for field in ("category", "region"):
        spellings: dict[str, str] = {}
        for each in artifacts:
            name = getattr(each, field)
            setattr(each, field, spellings.setdefault(slug(name), name))


def _split_regions(artifacts: Sequence[Artifact]) -> list[str]:
    latest = {each.artifact: each for each in artifacts if each.north_south}
    pairs = {(each.region, each.north_south) for each in latest.values()}
    return [
        f"{region} is listed under both the Global North and the Global South."
        for region, halves in sorted(Counter(region for region, _ in pairs).items())
        if halves > 1
    ]
