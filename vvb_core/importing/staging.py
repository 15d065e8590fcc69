"""Reading recognised inputs into staged rows. Nothing here writes to the workspace."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import compress
from pathlib import Path

from vvb_core.benchmark.methods import METHODS
from vvb_core.benchmark.samples import ID_GRAMMAR, UNNAMED_SYSTEM, Sample, parse_sample_id
from vvb_core.errors import InputError, some_of
from vvb_core.formats.manifest import read_manifest
from vvb_core.formats.run_folder import RunFolder
from vvb_core.formats.scenarios import read_scenarios
from vvb_core.formats.votes import NO_ANSWER, VoteFile, read_votes
from vvb_core.importing.discovery import Inputs
from vvb_core.importing.images import ImageFile
from vvb_core.progress import Progress, tracked
from vvb_core.store.changes import Changes
from vvb_core.store.rows import (
    EvaluationRow,
    Row,
    SampleRow,
    ScenarioRow,
    VoteRow,
    assessment_rows,
)
from vvb_core.store.samples import find_samples
from vvb_core.store.scenarios import evaluation_marks
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted


class Staging:
    def __init__(
        self, changes: Changes, progress: Progress, *, evaluation: str | None, simulated: bool
    ) -> None:
        self.recognised: list[str] = []
        self.evaluations: list[str] = []
        self.notices: list[str] = []
        self.image_files: dict[tuple[str, Path], ImageFile] = {}
        self._changes = changes
        self._progress = progress
        self._evaluation = evaluation
        self._simulated = simulated
        self._unplaced: dict[str, Sample] = {}

    def read(self, inputs: Inputs, workspace: Workspace) -> None:
        if inputs.scenarios:
            self._read_scenarios(inputs.scenarios, workspace)
        for path in inputs.manifests:
            self._read_manifest(path)
        for path in inputs.votes:
            self._read_votes(path)
        for folder in inputs.runs:
            self._read_run(RunFolder(folder, self.notices.append), inputs.manifests)
        self._name_images(inputs.images, workspace)
        if self._unplaced:
            self.notices.append(
                f"{counted(len(self._unplaced), 'sample id')} not of the form {ID_GRAMMAR} went "
                f'under the system "{UNNAMED_SYSTEM}": {some_of(self._unplaced)}.'
            )
        if inputs.passed_over:
            names = some_of(path.name for path in inputs.passed_over)
            self.notices.append(f"Passed over {counted(len(inputs.passed_over), 'file')}: {names}.")

    def _read_scenarios(self, paths: list[Path], workspace: Workspace) -> None:
        with workspace.results.read() as connection:
            marks = evaluation_marks(connection)
        for path in paths:
            rows = list(read_scenarios(path, self.notices.append))
            self._changes.add(rows)
            self.recognised.append(f"{path.name}: scenarios")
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
        self._changes.add(
            row
            for each in entries
            for row in self._sample_rows(each.origin, each.sample, each.sentence)
        )
        for each in entries:
            self._expect(ImageFile(each.origin, each.sample, each.image))
        self.recognised.append(f"{path.name}: a manifest of {counted(len(entries), 'sample')}")

    def _read_votes(self, path: Path) -> None:
        self._progress(f"Reading {path.name}", 0, 1)
        file = read_votes(path, self.notices.append)
        name = self._evaluation or f"votes-{file.fingerprint[:8]}"
        self._add_evaluation(path.name, name, file.verifiers, "votes file", file.simulated)
        self._changes.add(self._vote_rows(path.name, name, file))
        self.recognised.append(f"{path.name}: votes on {counted(len(file.samples), 'sample')}")

    def _vote_rows(self, file_name: str, evaluation: str, file: VoteFile) -> Iterator[Row]:
        for scenario_id in {sample.scenario_id for sample in file.samples}:
            yield ScenarioRow(file_name, scenario_id)
        origins = [f"{file_name}, row {number + 1}" for number in range(len(file.samples))]
        for origin, sample in zip(origins, file.samples, strict=True):
            yield SampleRow(origin, *sample)
        masks = file.masks.astype(object)
        masks[file.masks == NO_ANSWER] = None
        for index, method in enumerate(METHODS):
            columns = masks[:, index].T.tolist()
            for origin, sample, *yes in zip(origins, file.samples, *columns, strict=True):
                yield VoteRow(origin, evaluation, sample.sample_id, method, *yes)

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
                yield from self._sample_rows(
                    each.origin, each.sample, each.sentence, each.image_sha256
                )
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
        row = EvaluationRow(
            origin,
            name,
            verifiers,
            source,
            added_at=datetime.now(UTC).replace(tzinfo=None).isoformat(),
            proposers=run.settings.proposers if run else None,
            simulated=self._simulated or simulated or None,
            settings=run.configuration if run else None,
        )
        self._changes.add([row])
        if name not in self.evaluations:
            self.evaluations.append(name)

    def _sample_rows(
        self, origin: str, sample: Sample, sentence: str, image_sha256: str | None = None
    ) -> Iterable[Row]:
        if parse_sample_id(sample.sample_id) is None:
            self._unplaced[sample.sample_id] = sample
        yield ScenarioRow(origin, sample.scenario_id, sentence)
        yield SampleRow(origin, *sample, image_sha256)

    def _name_images(self, paths: list[Path], workspace: Workspace) -> None:
        """Images that no manifest lists are known by their file names."""
        listed = {path for _, path in self.image_files}
        loose = {path: parse_sample_id(path.stem) for path in paths if path.resolve() not in listed}
        known = dict(self._unplaced)
        if other_names := {path.stem for path, sample in loose.items() if sample is None}:
            with workspace.results.read() as connection:
                known |= find_samples(connection, other_names)
        nameless = []
        for path, parsed in loose.items():
            if sample := parsed or known.get(path.stem):
                self._expect(ImageFile(path.name, sample, path))
            else:
                nameless.append(path.name)
        if named := len(loose) - len(nameless):
            self.recognised.append(f"{counted(named, 'image')} named by sample id")
        if nameless:
            fault = f"{counted(len(nameless), 'image')} not named by a sample id"
            remedy = f"Name each {ID_GRAMMAR}, or list them in a manifest.jsonl."
            if not self.recognised:
                raise InputError(f"Found only {fault}: {some_of(nameless)}. {remedy}")
            self.notices.append(f"Passed over {fault}: {some_of(nameless)}. {remedy}")

    def _expect(self, file: ImageFile) -> None:
        self.image_files.setdefault((file.sample.sample_id, file.path.resolve()), file)
