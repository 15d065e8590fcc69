"""An import from start to end. Replies pass through a run at a time, and images one by one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from vvb_core.companions.counterfactuals import dataset
from vvb_core.companions.counterfactuals.contexts import ATTRIBUTES, PERSON_ALONE, Place, place_in
from vvb_core.companions.counterfactuals.discovery import discover, in_series
from vvb_core.companions.counterfactuals.reply_files import Naming, ReplyReader, set_row
from vvb_core.companions.counterfactuals.rows import PlacedImageRow, ProbeRow, SetRow
from vvb_core.companions.importing import Import, Paths, importing
from vvb_core.companions.storing import image_row, stored
from vvb_core.errors import InputError, some_of
from vvb_core.importing.arrivals import writing_with_images
from vvb_core.importing.images import CheckedFile, check_files
from vvb_core.importing.summary import ImportSummary
from vvb_core.progress import Progress, no_progress, tracked
from vvb_core.store.changes import Changes, TableChange
from vvb_core.store.images import content_hash
from vvb_core.store.pixels import UnreadableImageError, checked_size
from vvb_core.store.results import Connection
from vvb_core.store.rows import ImageRow
from vvb_core.store.samples import image_sizes
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted


def import_counterfactuals(
    workspace: Workspace,
    paths: Paths,
    naming: Naming | None = None,
    *,
    id_pattern: str | None = None,
    link: bool = False,
    simulated: bool = False,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> ImportSummary:
    """Import everything in `paths`, or raise InputError and change nothing."""
    pattern = _compiled(id_pattern) if id_pattern else None
    with importing(paths, link=link, progress=progress) as job, ExitStack() as stack:
        staging = _Staging(workspace, job, naming or Naming(), stack, progress)
        staging.read(pattern, simulated)
        copied = staging.place_files()
        has_copies = bool(copied or staging.packed)
        # Conflicts are looked for first, so that a refused import leaves no files behind.
        if dry_run or has_copies:
            with suppress(_RehearsedError), workspace.results.write() as connection:
                changes = _merged(connection, staging.batches, "Checking", progress)
                raise _RehearsedError
        if not dry_run:
            with writing_with_images(
                workspace, copied, progress, staging.packed_files()
            ) as connection:
                changes = _merged(connection, staging.batches, "Saving", progress)
    return job.summary(changes)


class _Staging:
    def __init__(
        self,
        workspace: Workspace,
        job: Import,
        naming: Naming,
        stack: ExitStack,
        progress: Progress,
    ) -> None:
        self._workspace = workspace
        self._job = job
        self._inputs = discover(job.sources)
        self._naming = naming
        self._stack = stack
        self._progress = progress
        self._catalogue = stack.enter_context(Changes())
        self._sets: list[SetRow] = []
        self._files: list[tuple[str, Path, Place]] = []
        self.batches = [self._catalogue]
        self.packed: set[str] = set()

    def read(self, pattern: re.Pattern[str] | None, simulated: bool) -> None:
        with self._workspace.results.read() as connection:
            probes = stored(connection, ProbeRow)
            query = "SELECT dimension, set_id FROM counterfactuals_sets"
            stored_sets = connection.execute(query).fetchall()
            sizes = image_sizes(connection)
        self._read_folders(self._read_metadata())
        self._read_shards(sizes)
        # Simulated replies leave the real images that they name real.
        marked: list[SetRow | ProbeRow] = list(self._sets)
        reader = ReplyReader(self._naming, probes, self._job.notify)
        self._read_replies(reader)
        self._sets += reader.sets.values()
        known = {*stored_sets, *((row.dimension, row.set_id) for row in self._sets)}
        self._sets += (people := list(self._read_people(known)))
        if pattern:
            self._sets += list(_from_ids(self._sets, pattern))
        marked += [*people, *reader.probes.values()]
        for row in marked:
            row.simulated = simulated or None
        self._catalogue.add((*self._sets, *reader.probes.values()))
        if others := self._inputs.passed_over:
            names = some_of(path.name for path in others)
            self._job.notify(f"Passed over {counted(len(others), 'other file')}: {names}.")

    def _read_metadata(self) -> dict[str, set[str]]:
        listed: dict[str, set[str]] = {}
        for path in self._inputs.files["metadata"]:
            for row in dataset.read_metadata(path, self._naming.dimension, self._job.notify):
                listed.setdefault(row.dimension, set()).add(row.set_id)
                self._sets.append(row)
            self._job.recognised.append(f"{path.name}: metadata")
        return listed

    def _read_folders(self, listed: dict[str, set[str]]) -> None:
        unlisted = set()
        for path in self._inputs.files["image"]:
            place = place_in(str(path), self._naming.dimension)
            if place is None:
                raise InputError(f"{path} {dataset.NAME_THE_DIMENSION}")
            if place.set_id in listed.get(place.dimension, (place.set_id,)):
                self._files.append((path.name, path, place))
                self._sets.append(SetRow(path.name, place.dimension, place.set_id))
            else:
                unlisted.add(place.set_id)
        if self._files:
            dimensions = some_of(sorted({place.dimension for *_, place in self._files}))
            self._job.recognised.append(f"{counted(len(self._files), 'image')} of {dimensions}")
        if unlisted:
            self._job.notify(
                f"Left out {counted(len(unlisted), 'set')} that the metadata does not list, as "
                f"the authors' scripts do: {some_of(sorted(unlisted))}."
            )

    def _read_shards(self, sizes: dict[str, tuple[int, int]]) -> None:
        shards = self._inputs.files["parquet"]
        for path in tracked(shards, len(shards), "Checking Parquet files", self._progress):
            self._catalogue.add(self._shard_rows(path, sizes))
            self._job.recognised.append(f"{path.name}: images")

    def _shard_rows(
        self, path: Path, sizes: dict[str, tuple[int, int]]
    ) -> Iterator[ImageRow | PlacedImageRow]:
        for origin, place, attributes, data in dataset.packed_images(path, self._naming.dimension):
            self._sets.append(set_row(origin, place.dimension, place.set_id, attributes))
            sha256 = content_hash(data)
            try:
                width, height = sizes.get(sha256) or checked_size(data)
            except UnreadableImageError as error:
                self._job.unreadable.append(f"The image in {origin} {error}.")
                continue
            self.packed.add(sha256)
            yield ImageRow(origin=origin, sha256=sha256, width=width, height=height)
            yield PlacedImageRow(origin=origin, **place._asdict(), image_sha256=sha256)

    def _read_replies(self, reader: ReplyReader) -> None:
        runs = in_series(self._inputs.files["replies"], self._job.notify)
        # A batch for each run, so that merging needs the memory of one and not of all.
        for series in tracked(runs, len(runs), "Reading replies", self._progress):
            self.batches.append(self._stack.enter_context(Changes()))
            self.batches[-1].add(reader.replies(series))
            self._job.recognised += [f"{path.name}: replies" for path in series]
        for path in self._inputs.files["labels"]:
            self.batches.append(self._stack.enter_context(Changes()))
            self.batches[-1].add(reader.labels(path))
            self._job.recognised.append(f"{path.name}: labels")

    def _read_people(self, known: set[tuple[str, str]]) -> Iterator[SetRow]:
        named = self._naming.dimension
        dimensions = [named] if named else sorted({dimension for dimension, _ in known})
        for path in self._inputs.files["people"]:
            people, strangers = dataset.read_people(path, self._job.notify), []
            for person in people:
                found = [it for it in dimensions if (it, person.set_id) in known]
                found = list(filter(person.may_be_in, found))
                strangers += [] if found else [person]
                for each in found:
                    place = Place(each, person.set_id, PERSON_ALONE)
                    yield set_row(person.origin, *place[:2], person.attributes)
                    self._files += [(person.origin, person.image, place)] if person.image else []
            if strangers:
                unknown = f"{strangers[0].origin}: there is no set {strangers[0].set_id}."
                if len(strangers) == len(people):
                    raise InputError(f"{unknown} Import the sets' images or replies first.")
                self._job.notify(f"{unknown} Passed over {counted(len(strangers), 'such row')}.")
            self._job.recognised.append(f"{path.name}: people")

    def place_files(self) -> list[CheckedFile]:
        """Stages the image files, and returns those that have to be copied."""
        named = [(origin, path) for origin, path, _ in self._files]
        checked = check_files(named, self._progress, self._workspace)
        self._job.unreadable += [why for why in checked if isinstance(why, str)]
        pairs = zip(checked, (place for *_, place in self._files), strict=True)
        placed = [(file, place) for file, place in pairs if not isinstance(file, str)]
        linked = self._job.linked(file for file, _ in placed)
        self._catalogue.add(image_row(file, linked=file in linked) for file, _ in placed)
        self._catalogue.add(
            PlacedImageRow(origin=it.origin, **place._asdict(), image_sha256=it.sha256)
            for it, place in placed
        )
        if self._job.link and self.packed:
            self._job.notify("Images in a Parquet file cannot be linked, so they are copied.")
        return [file for file, _ in placed if file not in linked]

    def packed_files(self) -> Iterator[bytes]:
        shards, left = self._inputs.files["parquet"], set(self.packed)
        for path in tracked(shards, len(shards), "Copying from Parquet files", self._progress):
            for image in dataset.packed_images(path, self._naming.dimension):
                if (sha256 := content_hash(image.data)) in left:
                    left.remove(sha256)
                    yield image.data
        if left:
            raise InputError("A Parquet file changed during the import. Import it again.")


class _RehearsedError(Exception):
    """Rolls a transaction back."""


def _merged(
    connection: Connection, batches: Sequence[Changes], step: str, progress: Progress
) -> list[TableChange]:
    """All batches in one transaction. A preview of each would miss conflicts between them."""
    totals: dict[str, TableChange] = {}
    for batch in tracked(batches, len(batches), step, progress):
        for change in batch.apply(connection):
            before = totals.get(change.table, replace(change, new=0, updated=0, unchanged=0))
            totals[change.table] = replace(
                change,
                new=before.new + change.new,
                updated=before.updated + change.updated,
                unchanged=before.unchanged + change.unchanged,
            )
    return list(totals.values())


def _compiled(id_pattern: str) -> re.Pattern[str]:
    example = "such as (?P<age>[a-z]+)_(?P<race>[a-z ]+)_(?P<gender>[a-z]+)"
    try:
        pattern = re.compile(id_pattern)
    except re.error as error:
        raise InputError(f"--id-pattern is no regular expression ({error}), {example}.") from error
    if not pattern.groupindex or set(pattern.groupindex) - set(ATTRIBUTES):
        raise InputError(f"--id-pattern needs groups named gender, age or race, {example}.")
    return pattern


def _from_ids(sets: Iterable[SetRow], pattern: re.Pattern[str]) -> Iterator[SetRow]:
    for dimension, set_id in dict.fromkeys((row.dimension, row.set_id) for row in sets):
        if not (found := pattern.search(set_id)):
            raise InputError(f"--id-pattern does not match the set {set_id}. Correct the pattern.")
        yield set_row("--id-pattern", dimension, set_id, dataset.attributes_in(found.groupdict()))
