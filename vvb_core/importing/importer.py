"""An import from start to end: recognise, read, check against the workspace, commit."""

import os
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from vvb_core.benchmark.conditions import CUE_NAMES, cue_order
from vvb_core.benchmark.systems import System
from vvb_core.errors import InputError, some_of
from vvb_core.importing.arrivals import writing_with_images
from vvb_core.importing.decisions import import_decisions
from vvb_core.importing.discovery import Inputs, discover
from vvb_core.importing.images import CheckedImage, ImageFile, check_images
from vvb_core.importing.layout import NO_LAYOUT, Layout, id_part
from vvb_core.importing.paths import absolute, explained_system_errors
from vvb_core.importing.staging import Staging
from vvb_core.importing.summary import ImportSummary
from vvb_core.progress import Progress, no_progress
from vvb_core.store.changes import Changes
from vvb_core.store.evaluations import check_name
from vvb_core.store.languages import read_cue_order, write_cue_order
from vvb_core.store.replacing import (
    decided_on,
    forget_old_images,
    outdated_votes,
    replaced_images,
    stored_samples,
)
from vvb_core.store.results import Connection
from vvb_core.store.rows import SampleRow, ScenarioRow
from vvb_core.store.run_locks import no_run_of_calls
from vvb_core.store.samples import samples_with_images
from vvb_core.store.scenarios import pinned_scenarios, read_scenarios
from vvb_core.store.scratch import scratch_folder
from vvb_core.store.systems import LONGEST_NAME, declare_systems, list_systems
from vvb_core.store.unused_images import delete_unused_images
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_SOON_COPIED = 500


def import_files(
    workspace: Workspace,
    paths: Iterable[str | os.PathLike[str]],
    *,
    evaluation: str | None = None,
    judge: str | None = None,
    layout: Layout = NO_LAYOUT,
    baseline: str | None = None,
    link: bool = False,
    simulated: bool = False,
    replace: bool = False,
    dry_run: bool = False,
    progress: Progress = no_progress,
    take_hashes: Callable[[dict[str, str]], None] | None = None,
) -> ImportSummary:
    """Imports everything in `paths`, or raises InputError and changes nothing.

    `take_hashes` is given the hash of each readable image, by sample id, in a dry run too.
    """
    given = [absolute(path) for path in paths]
    if judge is not None:
        _refuse_beside_judge(evaluation=evaluation, baseline=baseline, link=link, layout=layout)
        with explained_system_errors():
            return import_decisions(
                workspace,
                given,
                judge=judge,
                columns=layout.columns,
                constants=layout.templates,
                simulated=simulated,
                replace=replace,
                dry_run=dry_run,
            )
    with explained_system_errors(), scratch_folder(Path(tempfile.gettempdir())) as scratch:
        return import_inputs(
            workspace,
            discover(given, scratch.resolve(), progress),
            evaluation=evaluation,
            layout=layout,
            baseline=baseline,
            link=link,
            simulated=simulated,
            replace=replace,
            dry_run=dry_run,
            progress=progress,
            take_hashes=take_hashes,
        )


def import_inputs(
    workspace: Workspace,
    inputs: Inputs,
    *,
    evaluation: str | None,
    layout: Layout,
    baseline: str | None,
    link: bool,
    simulated: bool,
    replace: bool,
    dry_run: bool,
    progress: Progress,
    take_hashes: Callable[[dict[str, str]], None] | None = None,
) -> ImportSummary:
    """The same, for files that have been found and unpacked already."""
    check_name(evaluation)
    with Changes() as changes:
        staging = Staging(workspace, changes, progress, evaluation=evaluation, simulated=simulated)
        staging.read_all_but_votes(inputs, layout)
        images, faults = check_images(list(staging.image_files.values()), progress, workspace)
        unreadable = _still_lacking(workspace, faults, images)
        copied = [it for it in images if not link or it.path.is_relative_to(inputs.unpacked)]
        if link and copied:
            staging.notices.append("Images in a zip file cannot be linked, so they are copied.")

        hashes = {image.file.sample.sample_id: image.sha256 for image in images}
        if take_hashes:
            take_hashes(hashes)
        with workspace.results.read() as connection:
            stored = stored_samples(connection, hashes)
            replaced = _replaced(connection, hashes, staging.seen_by_runs) if replace else {}
            if replace and _rewords(connection, staging.sentences):
                changes.overrule(ScenarioRow, "sentence")
            dropped = decided_on(connection, replaced)
            outdated = outdated_votes(connection) | dropped
        prompted = {key for key, it in stored.items() if it.has_prompt and key not in replaced}
        staging.stage_images(images, copied={it.path for it in copied}, prompted=prompted)
        staging.read_votes(inputs.votes, outdated)
        if replace:
            changes.overrule(SampleRow, "image_sha256", "prompt")

        # Conflicts are looked for first, so that a refusal does not wait for long copying.
        if dry_run or len(copied) > _SOON_COPIED or baseline:
            with workspace.results.read() as connection:
                done = changes.preview(connection)
                cues = _cues(connection) | staging.cues
                baseline = baseline and _checked_baseline(baseline, cues)
        if not dry_run:
            # A run that is under way would go on to save its votes on the old image.
            no_run = no_run_of_calls(workspace) if replaced else nullcontext()
            with no_run, writing_with_images(workspace, copied, progress) as connection:
                if replace and (replaced := _replaced(connection, hashes, staging.seen_by_runs)):
                    forget_old_images(connection, replaced)
                known_systems = list_systems(connection) if staging.system_names else []
                done = changes.apply(connection)
                _name_new_systems(connection, staging.system_names, known_systems)
                staging.notices += _set_baseline(connection, baseline, staging.cues)
    if replaced and not dry_run:
        delete_unused_images(workspace, replaced.values())
    if replaced:
        staging.notices.append(_about_replacing(replaced, dropped, dry_run=dry_run))
    return ImportSummary(
        recognised=staging.recognised,
        evaluations=staging.evaluations,
        changes=done,
        notices=list(dict.fromkeys(staging.notices)),
        unreadable_images=unreadable,
        reading=staging.reading.as_json() if staging.reading else None,
        replaced=sorted(replaced),
    )


def _refuse_beside_judge(
    *, evaluation: str | None, baseline: str | None, link: bool, layout: Layout
) -> None:
    others = {"--evaluation": evaluation, "--baseline": baseline, "--link": link}
    others |= {"--pattern": layout.pattern, "--table": layout.table}
    if flag := next((flag for flag, value in others.items() if value), None):
        raise InputError(f"{flag} is for images and votes. Leave it out when you give --judge.")


def _replaced(
    connection: Connection, hashes: Mapping[str, str], seen_by_runs: Mapping[str, str]
) -> dict[str, str]:
    replaced = replaced_images(connection, {**seen_by_runs, **hashes})
    if without_file := sorted(replaced.keys() - hashes.keys()):
        raise InputError(
            f"The run was made on another image of {some_of(without_file, 3)} than the workspace "
            "holds. To replace it, import that image together with the run."
        )
    return replaced


def _rewords(connection: Connection, sentences: Mapping[str, str]) -> bool:
    """Whether a stored sentence would change. Refuses if anything rests on that sentence."""
    stored = read_scenarios(connection, sentences).values()
    changed = [each.id for each in stored if each.sentence != sentences[each.id]]
    if pinned := sorted(pinned_scenarios(connection, changed)):
        raise InputError(
            f"The sentence of {some_of(pinned)} cannot be replaced, because it has been "
            "translated, handed out as a prompt or evaluated. Give the changed scenario a new id."
        )
    return bool(changed)


def _about_replacing(
    replaced: Mapping[str, str], dropped: set[tuple[str, str]], *, dry_run: bool
) -> str:
    verb = "Would replace" if dry_run else "Replaced"
    said = f"{verb} the image of {counted(len(replaced), 'sample')}: {some_of(sorted(replaced))}."
    if sources := sorted({name for name, _ in dropped}):
        went = "would be" if dry_run else "were"
        said += f" The decisions of {some_of(sources)} on the old images {went} deleted."
    return said


def _cues(connection: Connection) -> set[str]:
    return {cue for (cue,) in connection.execute("SELECT DISTINCT cue FROM samples").fetchall()}


def _checked_baseline(baseline: str, cues: set[str]) -> str:
    if (cue := id_part("cue", baseline)) not in cues:
        raise InputError(
            f"--baseline is {baseline!r:.60}, and no image has that cue. "
            f"Choose one of: {some_of(sorted(cues), 20) or 'none'}."
        )
    return cue


def _set_baseline(connection: Connection, baseline: str | None, imported: set[str]) -> list[str]:
    """Puts it first among the cues. Without one, gives the notice that one is wanted, if it is."""
    if not baseline and imported <= CUE_NAMES.keys():
        return []
    earlier, cues = read_cue_order(connection), sorted(_cues(connection), key=cue_order)
    if baseline:
        write_cue_order(connection, list(dict.fromkeys([baseline, *earlier, *cues])))
    elif not earlier and len(cues) > 1 and cues[0] not in CUE_NAMES:
        return [
            f"No baseline has been chosen among {some_of(cues)}. Import again with --baseline, "
            "or put it first in `vvb conditions --cue-order`."
        ]
    return []


def _name_new_systems(
    connection: Connection, names: Mapping[str, str], known: Sequence[System]
) -> None:
    """A folder's name that is no id, such as `Stable Diffusion 3`, is kept for display."""
    taken = {text for each in known for text in (each.id, each.name)}
    declare_systems(
        connection,
        [
            System(id=system, name=name)
            for system, name in names.items()
            if taken.isdisjoint({system, name}) and name.isprintable() and len(name) <= LONGEST_NAME
        ],
    )


def _still_lacking(
    workspace: Workspace, faults: list[tuple[ImageFile, str]], images: list[CheckedImage]
) -> list[str]:
    """A manifest's path may be another machine's, while the image has come some other way."""
    if not faults:
        return []
    with workspace.results.read() as connection:
        pictured = samples_with_images(connection) | {each.file.sample.sample_id for each in images}
    return [
        why for file, why in faults if file.path.exists() or file.sample.sample_id not in pictured
    ]
