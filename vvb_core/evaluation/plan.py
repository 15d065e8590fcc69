"""From what the user asked for to the samples that are still to be evaluated."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.errors import InputError
from vvb_core.evaluation.config import read_config
from vvb_core.evaluation.packs import materials_pack, own_pack
from vvb_core.evaluation.panel import Panel
from vvb_core.formats.manifest import read_manifest
from vvb_core.formats.text import Notify
from vvb_core.importing.images import ImageFile, check_images
from vvb_core.importing.importer import import_files
from vvb_core.progress import Progress
from vvb_core.store.evaluations import (
    check_name,
    evaluation_title,
    list_evaluations,
    stored_settings,
)
from vvb_core.store.pending import PendingSample, PendingSamples
from vvb_core.store.results import Connection
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

SOURCE = "vvb evaluate"


class EvaluationRequest(Struct, frozen=True):
    config: str
    manifest: str | None = None
    """None: every sample of the workspace."""
    materials: str | None = None
    evaluation: str | None = None
    methods: tuple[Method, ...] = METHODS
    link: bool = False


@dataclass(frozen=True)
class Plan:
    workspace: Workspace
    request: EvaluationRequest
    panel: Panel

    @classmethod
    def of(cls, workspace: Workspace, request: EvaluationRequest, notify: Notify) -> "Plan":
        check_name(request.evaluation)
        config = read_config(Path(request.config).expanduser(), notify)
        materials = request.materials and Path(request.materials).expanduser()
        pack = materials_pack(materials, notify) if materials else own_pack()
        return cls(workspace, request, Panel(config, pack))

    @property
    def name(self) -> str:
        return self.request.evaluation or self.panel.default_name

    @property
    def title(self) -> str:
        return evaluation_title(self.name, self.panel.verifiers)

    def refresh(self, samples: PendingSamples) -> None:
        with self.workspace.results.read() as connection:
            self._check_name_is_free(connection)
            samples.select(connection, self.name, self.request.methods)

    def pending(
        self, scratch: Path, notify: Notify, progress: Progress, *, dry_run: bool
    ) -> PendingSamples:
        """Imports the manifest first, unless this is a dry run."""
        samples = PendingSamples(scratch)
        with self.workspace.results.read() as connection:
            self._check_name_is_free(connection)
            self._warn_of_a_new_start(connection, notify)
        if self.request.manifest:
            manifest = Path(self.request.manifest).expanduser()
            samples.limit_to(self._listed(manifest, notify, progress, dry_run=dry_run))
        self.refresh(samples)
        if not samples.in_scope:
            raise InputError(
                "There is nothing to evaluate: no sample has both a readable image and a "
                "sentence. Give a manifest, or import images and their scenarios first."
            )
        if samples.without_input:
            left_out = counted(samples.without_input, "sample")
            notify(f"Left out {left_out} for lack of a readable image or a sentence.")
        return samples

    def count_calls(self, samples: PendingSamples) -> int:
        """With those whose replies are stored already."""
        seats, rounds = len(self.panel.verifiers), 0
        for _, of_sentence in groupby(samples, lambda sample: sample.sentence):
            methods = [method for sample in of_sentence for method in sample.methods]
            rounds += ("sae" in methods) + methods.count("sae") + 2 * methods.count("iae")
        return seats * rounds

    def _check_name_is_free(self, connection: Connection) -> None:
        """Free, or this panel's own: two are never mixed."""
        stored = stored_settings(connection)
        if stored.get(self.name, self.panel.settings) != self.panel.settings:
            raise InputError(
                f"The evaluation {self.name} was made with other models, settings or prompts. "
                "Put those back, or give this one another name with --evaluation NAME."
            )

    def _warn_of_a_new_start(self, connection: Connection, notify: Notify) -> None:
        """Whoever edits a config between two runs may think that the second resumes the first."""
        panel, stored = self.panel, stored_settings(connection)
        if self.request.evaluation or panel.settings in stored.values():
            return
        same_roles = (SOURCE, panel.proposers, panel.verifiers)
        for each in list_evaluations(connection):
            settings = stored[each.name]
            if settings and (each.source, each.proposers, each.verifiers) == same_roles:
                notify(
                    f"This is a new evaluation, since {panel.change_from(settings)} is not as in "
                    f"{each.name}. Every call that the change affects is paid for anew. To go on "
                    "with that one, put it back."
                )
                return

    def _listed(
        self, manifest: Path, notify: Notify, progress: Progress, *, dry_run: bool
    ) -> Iterator[PendingSample]:
        if manifest.is_dir():
            raise InputError(
                f"{manifest} is a folder, not a manifest. Name its manifest.jsonl; or import it "
                "with `vvb import`, and evaluate with no manifest."
            )
        if not (entries := read_manifest(manifest, notify)):
            raise InputError(f"{manifest.name} is empty. List one sample on each line.")
        hashes = {}
        if dry_run:
            files = [ImageFile(each.origin, each.sample, each.image) for each in entries]
            images, faults = check_images(files, progress, self.workspace)
            problems = [why for _, why in faults]
            hashes = {image.file.sample: image.sha256 for image in images}
        else:
            done = import_files(
                self.workspace, [manifest], link=self.request.link, progress=progress
            )
            problems = done.notices + done.unreadable_images
        for problem in problems:
            notify(problem)
        for each in entries:
            yield PendingSample(each.sample.sample_id, each.sentence, hashes.get(each.sample))
