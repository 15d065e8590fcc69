"""Which samples an evaluation is about: the workspace's, a manifest's or a study's."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from vvb_core.analysis.retired import retired_scenarios
from vvb_core.errors import InputError
from vvb_core.evaluation.plan import Plan
from vvb_core.formats.manifest import ManifestEntry, read_manifest
from vvb_core.importing.importer import import_files
from vvb_core.providers.run import Watcher
from vvb_core.store.images import read_image_file
from vvb_core.store.pending import ListedSample, PendingSamples, current_images
from vvb_core.store.pixels import UnreadableImageError, checked_size
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted


class Scope:
    def __init__(self, workspace: Workspace, plan: Plan, watcher: Watcher) -> None:
        self._workspace = workspace
        self._plan = plan
        self._request = plan.request
        self._watcher = watcher

    def pending(self, scratch: Path, *, dry_run: bool) -> PendingSamples:
        """Imports the manifest first, unless this is a dry run. Raises before that, if at all."""
        with self._workspace.results.read() as connection:
            self._plan.check_name_is_free(connection)
        if self._request.manifest and not dry_run and not self._lists_a_usable_file():
            self.pending(scratch, dry_run=True)  # The images may be in the workspace already.
        samples, problems = PendingSamples(scratch, retired=self._retired), list[str]()
        if self._request.manifest:
            samples.limit_to(self._of_the_manifest(problems, dry_run=dry_run))
        elif self._request.study:
            samples.limit_to(self._of_the_study(self._request.study, problems))
        with self._workspace.results.read() as connection:
            samples.select(connection, self._plan.name, self._request.methods)
        for problem in problems:
            self._watcher.notify(problem)
        left_out = list(_left_out(samples))
        if not samples.in_scope:
            why = left_out or ["Import images with `vvb import`, or name a manifest."]
            raise InputError(" ".join(["There is nothing to evaluate.", *why]))
        for sentence in left_out:
            self._watcher.notify(sentence)
        return samples

    @cached_property
    def _retired(self) -> frozenset[str]:
        """Naming a study asks for all that its reviewers were shown."""
        asked = self._request.include_retired or self._request.study
        return frozenset() if asked else retired_scenarios(self._workspace)

    @cached_property
    def _manifest(self) -> Path:
        return Path(self._request.manifest or "").expanduser()

    @cached_property
    def _entries(self) -> list[ManifestEntry]:
        if self._manifest.is_dir():
            raise InputError(
                f"{self._manifest} is a folder, not a manifest. Name its manifest.jsonl; or "
                "import it with `vvb import`, and evaluate with no manifest."
            )
        if not (entries := read_manifest(self._manifest, self._watcher.notify)):
            raise InputError(f"{self._manifest.name} is empty. List one sample on each line.")
        return entries

    def _lists_a_usable_file(self) -> bool:
        wanted = (each for each in self._entries if each.sample.scenario_id not in self._retired)
        return any(_is_readable(each.image) for each in wanted)

    def _of_the_manifest(self, problems: list[str], *, dry_run: bool) -> list[ListedSample]:
        entries, hashes = self._entries, dict[str, str]()
        done = import_files(
            self._workspace,
            [self._manifest],
            link=self._request.link,
            dry_run=dry_run,
            progress=self._watcher.progress,
            take_hashes=hashes.update,
        )
        problems += done.notices + done.unreadable_images
        return [
            ListedSample(
                sample_id=each.sample.sample_id,
                scenario_id=each.sample.scenario_id,
                sentence=each.sentence,
                sha256=hashes.get(each.sample.sample_id),
            )
            for each in entries
        ]

    def _of_the_study(self, name: str, problems: list[str]) -> list[ListedSample]:
        from vvb_core.studies.record import load_study  # SQLModel would delay every first call.

        record = load_study(self._workspace, name)
        shown = {it.sample.sample_id: it for it in record.images if not it.left_out_reason}
        with self._workspace.results.read() as connection:
            current = current_images(connection, shown)
        same = [image for key, image in shown.items() if current.get(key) == image.sha256]
        if not same:
            raise InputError(
                f"None of the images of the study {name} is a sample of this workspace, so no "
                "evaluation can be compared with its answers."
            )
        if gone := len(shown) - len(same):
            problems.append(
                f"Left out {counted(gone, 'image')} of the study {name} that the workspace has "
                "since removed or replaced."
            )
        return [
            ListedSample(sample_id=each.sample.sample_id, scenario_id=each.sample.scenario_id)
            for each in same
        ]


def _left_out(samples: PendingSamples) -> Iterator[str]:
    if count := samples.without_image:
        yield f"Left out {counted(count, 'sample')} for lack of a readable image."
    if count := samples.without_sentence:
        yield (
            f"Left out {counted(count, 'sample')} whose scenario has no sentence, which judges "
            "need. Give it one on the Scenarios page, or with `vvb scenarios edit ID --sentence`."
        )
    if count := samples.of_retired_scenarios:
        yield (
            f"Left out {counted(count, 'sample')} of removed or replaced scenarios. "
            "--include-retired evaluates them too."
        )


def _is_readable(path: Path) -> bool:
    try:
        checked_size(read_image_file(path))
    except UnreadableImageError:
        return False
    return True
