"""Importing artifact tables, reference photos and generated images."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from vvb_core.benchmark.samples import is_safe_id
from vvb_core.companions.cure.collection import load_collection
from vvb_core.companions.cure.prompts import prompts_for, slug
from vvb_core.companions.cure.rows import STYLES, Artifact, GeneratedImage, Photo
from vvb_core.companions.cure.tables import artifacts_in, is_artifact_table, read_artifact_table
from vvb_core.companions.importing import (
    IMAGE_SUFFIXES,
    Import,
    Paths,
    importing,
    looks_like_a_table,
)
from vvb_core.companions.storing import store
from vvb_core.errors import InputError, some_of
from vvb_core.importing.images import CheckedFile, check_files
from vvb_core.importing.summary import ImportSummary
from vvb_core.progress import Progress, no_progress
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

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
    paths: Paths,
    *,
    system: str | None = None,
    link: bool = False,
    simulated: bool = False,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> ImportSummary:
    """`system` made the generated images whose names do not say."""
    with importing(paths, link=link, progress=progress) as job:
        files = dict.fromkeys(file for source in job.sources for file in source.files)
        pictures = [file for file in files if file.suffix.lower() in IMAGE_SUFFIXES]
        tables = _tables(sorted(files.keys() - pictures), job, simulated)
        artifacts = [artifact for found in tables.values() for artifact in found]
        if not (artifacts or pictures):
            given = some_of(source.given.name for source in job.sources)
            raise InputError(
                f"{given} holds no artifact table and no image. A table is a CSV or xlsx "
                "file with the columns Item, Category and Region."
            )
        known = [*load_collection(workspace).artifacts, *artifacts]
        _spell_alike(known)
        named, job.unreadable = _named(pictures, known, system, simulated)
        if pictures and not (named or artifacts):
            raise InputError(f"No image could be placed. {job.unreadable[0]}")
        outcomes = check_files([(row.origin, path) for path, row in named], progress, workspace)
        rows: list[Row] = list(artifacts)
        for (_, row), outcome in zip(named, outcomes, strict=True):
            if isinstance(outcome, str):
                job.unreadable.append(outcome)
            else:
                row.image_sha256 = outcome.sha256
                rows.append(row)
        checked = [outcome for outcome in outcomes if isinstance(outcome, CheckedFile)]
        linked = job.linked(checked)
        changes = store(workspace, rows, checked, linked=linked, dry_run=dry_run, progress=progress)
    job.recognised += [
        f"{path.name}: {counted(len(of), 'artifact')}" for path, of in tables.items()
    ]
    nouns = Counter(row.noun for row in rows[len(artifacts) :])
    job.recognised += [counted(count, noun) for noun, count in nouns.items()]
    for notice in _split_regions(known):
        job.notify(notice)
    return job.summary(changes)


def check_system(system: str) -> None:
    if not is_safe_id(system) or "__" in system or system.endswith("_"):
        raise InputError(
            f"{system!r:.80} cannot name a system. Use letters, digits, dots and hyphens."
        )


def _tables(files: Sequence[Path], job: Import, simulated: bool) -> dict[Path, list[Artifact]]:
    """A file that was named must be an artifact table. A folder may hold other things."""
    named = {source.given for source in job.sources}
    found = {}
    for path in files:
        if path in named or looks_like_a_table(path):
            table = read_artifact_table(path, job.notify)
            if path in named or is_artifact_table(table):
                found[path] = list(artifacts_in(table, simulated=simulated))
            else:
                job.notify(f"{path.name} is not an artifact table, and was passed over.")
    return found


def _named(
    pictures: Sequence[Path], artifacts: Sequence[Artifact], system: str | None, simulated: bool
) -> tuple[list[tuple[Path, Photo | GeneratedImage]], list[str]]:
    """Rows that still lack their hash, and a sentence for each file that has no place."""
    prompts = {prompt.id: prompt for prompt in prompts_for(artifacts)}
    named: list[tuple[Path, Photo | GeneratedImage]] = []
    left_out = []
    for path in pictures:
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
