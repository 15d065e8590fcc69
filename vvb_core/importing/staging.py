"""Reading recognised inputs into staged rows. Nothing here writes to the workspace."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import compress
from pathlib import Path

from vvb_core.benchmark.methods import METHODS
from vvb_core.benchmark.samples import ID_GRAMMAR, UNNAMED_SYSTEM, Sample, parse_sample_id
from vvb_core.errors import InputError, some_of
from vvb_core.formats.embedded_prompts import read_embedded
from vvb_core.formats.manifest import read_manifest
from vvb_core.formats.reading import Reading
from vvb_core.formats.run_folder import RunFolder
from vvb_core.formats.scenarios import read_scenarios
from vvb_core.formats.text import without_broken_characters
from vvb_core.formats.votes import NO_ANSWER, VoteFile, read_votes
from vvb_core.importing.discovery import Inputs
from vvb_core.importing.held import Held
from vvb_core.importing.images import CheckedImage, ImageFile
from vvb_core.importing.layout import Layout
from vvb_core.importing.naming import Placed
from vvb_core.importing.own_images import OwnImages
from vvb_core.importing.placing import Placement
from vvb_core.progress import Progress, tracked
from vvb_core.store.changes import Changes
from vvb_core.store.rows import (
    EvaluationRow,
    ImageNameRow,
    ImageRow,
    Row,
    SampleRow,
    ScenarioRow,
    VoteRow,
    assessment_rows,
)
from vvb_core.store.scenarios import evaluation_marks
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted


class Staging:
    def __init__(
        self,
        workspace: Workspace,
        changes: Changes,
        progress: Progress,
        *,
        evaluation: str | None,
        simulated: bool,
    ) -> None:
        self.recognised: list[str] = []
        self.evaluations: list[str] = []
        self.notices: list[str] = []
        self.image_files: dict[tuple[str, Path], ImageFile] = {}
        self.seen_by_runs: dict[str, str] = {}
        """The hash of the image that a run's verifiers saw, by sample id."""
        self.reading: Reading | None = None
        self.cues: set[str] = set()
        self.system_names: dict[str, str] = {}
        """How a path or a table wrote a system, where its id differs from that."""
        self._workspace = workspace
        self._held = Held(workspace)
        self.sentences = self._held.coming_sentences
        self._changes = changes
        self._progress = progress
        self._evaluation = evaluation
        self._simulated = simulated
        self._unplaced: dict[str, Sample] = {}

    def read_all_but_votes(self, inputs: Inputs, layout: Layout) -> None:
        """Votes come last, because those on an image that is being replaced are left out."""
        inputs = inputs.for_layout() if layout else inputs
        if inputs.scenarios:
            self._read_scenarios(inputs.scenarios)
        for path in inputs.manifests:
            self._read_manifest(path)
        for folder in inputs.runs:
            self._read_run(RunFolder(folder, self.notices.append), inputs.manifests)
        tables_read = self._read_own_images(inputs, layout)
        if self._unplaced:
            self.notices.append(
                f"{counted(len(self._unplaced), 'sample id')} not of the form {ID_GRAMMAR} went "
                f'under the system "{UNNAMED_SYSTEM}": {some_of(self._unplaced)}.'
            )
        unread = [*inputs.passed_over, *(it for it in inputs.tables if it not in tables_read)]
        if unread:
            names = some_of(path.name for path in unread)
            self.notices.append(f"Passed over {counted(len(unread), 'file')}: {names}.")

    def stage_images(
        self, images: Iterable[CheckedImage], *, copied: Collection[Path], prompted: Collection[str]
    ) -> None:
        """The prompt inside a file counts only where no table and no earlier import gives one."""
        given = {file.sample.sample_id for file in self.image_files.values() if file.prompt}

        def rows(image: CheckedImage) -> Iterator[Row]:
            sample = image.file.sample
            has_prompt = sample.sample_id in given or sample.sample_id in prompted
            prompt = None if has_prompt else read_embedded(image.path).prompt
            yield SampleRow.of(image.origin, sample, image_sha256=image.sha256, prompt=prompt)
            yield ImageRow(
                origin=image.origin,
                sha256=image.sha256,
                width=image.width,
                height=image.height,
                linked_path=None if image.path in copied else str(image.path.resolve()),
            )

        self._changes.add(row for image in images for row in rows(image))

    def read_votes(self, paths: Sequence[Path], outdated: Collection[tuple[str, str]]) -> None:
        """`outdated` pairs an evaluation with each sample whose image has changed since."""
        for path in paths:
            self._progress(f"Reading {path.name}", 0, 1)
            file = read_votes(path, self.notices.append)
            name = self._evaluation or f"votes-{file.fingerprint[:8]}"
            self._add_evaluation(path.name, name, file.verifiers, "votes file", file.simulated)
            stale = {sample_id for source, sample_id in outdated if source == name}
            self._changes.add(self._vote_rows(path.name, name, file, stale))
            self.recognised.append(f"{path.name}: votes on {counted(len(file.samples), 'sample')}")
            if stale := stale and stale & {sample.sample_id for sample in file.samples}:
                self.notices.append(
                    f"{path.name}: left out the votes on {some_of(sorted(stale))}, whose image was "
                    f"replaced after {name} had voted. Import votes on the new image under "
                    "another --evaluation name."
                )

    def _read_scenarios(self, paths: list[Path]) -> None:
        with self._workspace.results.read() as connection:
            marks = evaluation_marks(connection)
        for path in paths:
            rows = list(read_scenarios(path, self.notices.append))
            self._changes.add(rows)
            self.recognised.append(f"{path.name}: scenarios")
            for row in rows:
                if isinstance(row, ScenarioRow) and row.sentence:
                    self.sentences[row.scenario_id] = row.sentence
            theirs = {
                row.scenario_id: row.in_evaluation_set
                for row in rows
                if isinstance(row, ScenarioRow) and row.in_evaluation_set is not None
            }
            marks = theirs | marks
            selected = set(compress(marks, marks.values()))
            if any(theirs.values()) and selected != set(compress(theirs, theirs.values())):
                self.notices.append(
                    f"With {path.name}, the evaluation set has {counted(len(selected), 'scenario')}"
                    ", and is not that file's alone: scenarios that were there keep their place. "
                    "`vvb scenarios select` chooses the set anew."
                )

    def _read_manifest(self, path: Path, only: set[str] | None = None) -> None:
        entries = read_manifest(path, self.notices.append)
        entries = [each for each in entries if only is None or each.sample.sample_id in only]

        def rows() -> Iterator[Row]:
            for each in entries:
                sample = self._held.as_held(each.sample)
                yield from self._sample_rows(each.origin, sample, each.sentence, prompt=each.prompt)
                file = ImageFile(each.origin, sample, each.image, prompt=each.prompt)
                name = each.image.as_posix().removeprefix(f"{path.parent.as_posix()}/")
                yield from self._expect(file, name)

        self._changes.add(rows())
        self.recognised.append(f"{path.name}: a manifest of {counted(len(entries), 'sample')}")

    def _vote_rows(
        self, file_name: str, evaluation: str, file: VoteFile, stale: Collection[str]
    ) -> Iterator[Row]:
        samples = list(map(self._held.as_held, file.samples))
        for scenario_id in {sample.scenario_id for sample in samples}:
            yield ScenarioRow(origin=file_name, scenario_id=scenario_id)
        origins = [f"{file_name}, row {number + 1}" for number in range(len(samples))]
        yield from map(SampleRow.of, origins, samples)
        masks = file.masks.astype(object)
        masks[file.masks == NO_ANSWER] = None
        for index, method in enumerate(METHODS):
            columns = masks[:, index].T.tolist()
            columns += [[None] * len(samples)] * (3 - len(columns))
            for origin, sample, first, second, third in zip(
                origins, samples, *columns, strict=True
            ):
                if sample.sample_id not in stale:
                    yield VoteRow(
                        origin=origin,
                        evaluation=evaluation,
                        sample_id=sample.sample_id,
                        method=method,
                        yes_1=first,
                        yes_2=second,
                        yes_3=third,
                    )

    def _read_run(self, run: RunFolder, manifests: list[Path]) -> None:
        name = self._evaluation or f"run-{run.fingerprint[:8]}"
        self._add_evaluation(
            run.origin, name, run.settings.verifiers, "run folder", run.simulated, run
        )
        sample_ids = set()

        def rows() -> Iterator[Row]:
            step = f"Reading {run.folder.name}"
            for each in tracked(run.samples(), len(run.annotations), step, self._progress):
                sample_id = each.sample.sample_id
                sample_ids.add(sample_id)
                if each.image_sha256:
                    self.seen_by_runs[sample_id] = each.image_sha256
                sample = self._held.as_held(each.sample)
                yield from self._sample_rows(each.origin, sample, each.sentence, each.image_sha256)
                for method, assessment in each.assessments.items():
                    yield from assessment_rows(each.origin, name, sample_id, method, assessment)

        self._changes.add(rows())
        self.recognised.append(f"{run.folder.name}: a run on {counted(len(sample_ids), 'sample')}")
        if (beside := run.manifest_beside()) and beside not in manifests:
            self._read_manifest(beside, only=sample_ids)

    def _add_evaluation(
        self,
        origin: str,
        name: str,
        verifiers: tuple[str, ...],
        source: str,
        simulated: bool,
        run: RunFolder | None = None,
    ) -> None:
        if self._held.has_judge(name):
            raise InputError(f"{name} is the name of a judge. Give another --evaluation name.")
        row = EvaluationRow(
            origin=origin,
            evaluation=name,
            verifiers=verifiers,
            source=source,
            added_at=datetime.now(UTC).replace(tzinfo=None).isoformat(),
            proposers=run.settings.proposers if run else None,
            simulated=self._simulated or simulated or None,
            settings=run.configuration if run else None,
        )
        self._changes.add([row])
        if name not in self.evaluations:
            self.evaluations.append(name)

    def _sample_rows(
        self,
        origin: str,
        sample: Sample,
        sentence: str | None,
        image_sha256: str | None = None,
        *,
        prompt: str | None = None,
        dimension: str | None = None,
    ) -> Iterator[Row]:
        if sample.system == UNNAMED_SYSTEM and parse_sample_id(sample.sample_id) is None:
            self._unplaced[sample.sample_id] = sample
            self._held.expect_sample(sample)
        if sentence:
            self.sentences[sample.scenario_id] = sentence
        self.cues.add(sample.cue)
        yield ScenarioRow(
            origin=origin,
            scenario_id=sample.scenario_id,
            sentence=sentence,
            source_dimension=dimension,
        )
        yield SampleRow.of(origin, sample, image_sha256=image_sha256, prompt=prompt)

    def _read_own_images(self, inputs: Inputs, layout: Layout) -> list[Path]:
        """Those that no manifest lists. Gives the tables that were read for them."""
        listed = {path for _, path in self.image_files}
        loose = [it for it in inputs.images if not listed or it.path.resolve() not in listed]
        if not (loose or inputs.tables or layout):
            return []
        own = OwnImages(inputs, loose, self._held, self.notices.append)
        placement = own.place(layout)
        has_other_inputs = bool(self.recognised or inputs.votes)
        if placement.placed:
            self._stage_placed(placement, is_plain=not layout and not own.tables_read)
        if left := [*placement.nameless, *placement.unmatched]:
            # An image that flags or a table speak of is never left out in silence.
            is_spoken_of = bool(layout or (own.tables_read and placement.placed))
            is_asked = is_spoken_of and bool(placement.nameless or not placement.placed)
            if is_asked or not (placement.placed or has_other_inputs):
                raise own.refusal(placement, layout)
            why = "that --pattern does not fit" if layout.pattern else "not named by a sample id"
            why = "that no table lists" if own.tables_read and not layout.pattern else why
            self.notices.append(
                f"Passed over {counted(len(left), 'image')} {why}: "
                f"{some_of(each.name for each in left)}. Imported by themselves, they get a "
                "proposal of how to read them."
            )
        elif not placement.placed and (layout or not has_other_inputs):
            raise InputError(
                f"{some_of(path.name for path in inputs.tables) or 'What was given'} holds nothing "
                "that can be imported so: there is no image, and no table that lists any."
            )
        return own.tables_read

    def _stage_placed(self, placement: Placement, *, is_plain: bool) -> None:
        def rows(each: Placed) -> Iterator[Row]:
            sample, prompt = each.sample, None if each.prompt_is_embedded else each.prompt
            if each.system_name.casefold() != sample.system.casefold():
                self.system_names.setdefault(sample.system, each.system_name)
            yield from self._sample_rows(
                each.origin, sample, each.sentence, prompt=prompt, dimension=each.dimension
            )
            file = ImageFile(each.origin, sample, each.image.path, prompt=prompt)
            yield from self._expect(file, each.image.name)

        self._changes.add(row for each in placement.placed for row in rows(each))
        self.reading = placement.reading
        if is_plain and all(each.is_named_by_id for each in placement.placed):
            self.recognised.append(f"{counted(len(placement.placed), 'image')} named by sample id")
        else:
            self.recognised.append(str(placement.reading).removeprefix("Read ")[:-1])

    def _expect(self, file: ImageFile, name: str) -> Iterator[Row]:
        """Notes an image to be checked, and gives a row for its name unless that is its id."""
        sample_id = file.sample.sample_id
        self.image_files.setdefault((sample_id, file.path.resolve()), file)
        if file.path.stem != sample_id:
            kept = without_broken_characters(name)
            yield ImageNameRow(origin=file.origin, sample_id=sample_id, name=kept)
