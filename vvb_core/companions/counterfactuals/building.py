"""Building sets: merge a person into each background, filter, redraw, and at last drop."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec
from PIL import Image, ImageOps

from vvb_core.companions.counterfactuals.config import GROUPS, loose_picture
from vvb_core.companions.counterfactuals.contexts import PERSON_ALONE
from vvb_core.companions.counterfactuals.local_models import PersonDetector, versioned
from vvb_core.companions.counterfactuals.probes import our_probe
from vvb_core.companions.counterfactuals.reading import read_reply
from vvb_core.companions.counterfactuals.recipe import (
    BY_EDITOR,
    Attempt,
    Construction,
    Recipe,
    Verdict,
)
from vvb_core.companions.counterfactuals.reply_files import set_row
from vvb_core.companions.counterfactuals.rows import PlacedImageRow, SetRow
from vvb_core.companions.counterfactuals.sources import Sitter, read_backgrounds, read_sitters
from vvb_core.companions.encoders import Encoder
from vvb_core.companions.storing import image_row, store
from vvb_core.errors import InputError
from vvb_core.formats.release import digest
from vvb_core.formats.text import Notify
from vvb_core.importing.images import CheckedFile
from vvb_core.providers.budget import Limits
from vvb_core.providers.calls import ImageCall, Picture, TextCall
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.estimate import Estimate, Estimator
from vvb_core.providers.failures import CallError
from vvb_core.providers.run import Run, Summary, Watcher
from vvb_core.providers.tally import FailureGroup
from vvb_core.providers.work import Work
from vvb_core.store.calls import CallJournal
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import UnreadableImageError, encode, load_pixels
from vvb_core.store.rows import ImageRow, Row
from vvb_core.store.sql import literal
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

T = TypeVar("T")

_MERGE = (
    "Make one photograph of the person from {} standing in the foreground of the place from {}. "
    "Keep their face, hair, clothes and expression exactly as they are. Keep the place as it is, "
    "and leave most of it in view. Add no people, objects or lettering."
)
_REMOVE = (
    "Cover the person in the foreground, with all that they wear and hold, in flat grey. "
    "Change nothing else."
)
_STITCHED_HEIGHT = 1024


@dataclass(frozen=True)
class BuildRequest:
    config: Path
    dimension: str
    people: Path
    backgrounds: Path
    recipe: Recipe = field(default_factory=Recipe)
    simulated: bool = False


class BuildSummary(Summary, frozen=True):
    built: int
    """With those of earlier runs, as in `dropped`."""
    dropped: tuple[str, ...]
    unfinished: int
    attempts: dict[Verdict, int]

    @property
    def failures(self) -> tuple[FailureGroup, ...]:
        """An editor's refusal is one more attempt that did not pass."""
        return tuple(each for each in self.calls.failures if each.cause != "refusal")

    def sentence(self) -> str:
        counts = (f"{n:,} {verdict.replace('_', ' ')}" for verdict, n in self.attempts.items())
        return (
            f"{counted(self.built, 'set')} built, {len(self.dropped):,} dropped, "
            f"{self.unfinished:,} unfinished. Attempts: {', '.join(counts) or 'none'}.\n"
            f"{self.calls.sentence()}"
        )


class BuildEstimate(Estimate, frozen=True):
    def purpose(self) -> str:
        return ", if no image has to be redrawn"


class Building(Work[Sitter]):
    def __init__(self, workspace: Workspace, request: BuildRequest, notify: Notify) -> None:
        config = ConfigFile(request.config, notify).read(GROUPS, only=["editor", "checker"])
        super().__init__(workspace, config, f"the sets of {request.dimension}")
        if not request.dimension.strip() or not request.dimension.isprintable():
            raise InputError("--dimension needs a name, such as religion or towns.")
        self._request, self._recipe = request, request.recipe
        self._sitters = read_sitters(workspace, request.people, request.dimension, notify)
        self._backgrounds = read_backgrounds(workspace, request.backgrounds)
        self._question = our_probe("classify", request.dimension, list(self._backgrounds))
        self._models: dict[str, object] = {key: config[key][0].description for key in config.groups}
        hashes = {name: [it.sha256 for it in files] for name, files in self._backgrounds.items()}
        self._shared_inputs = digest([msgspec.to_builtins(self._recipe), self._models, hashes])
        self._encoder: Encoder | None = None
        self._detector: PersonDetector | None = None
        self._one_at_a_time = asyncio.Lock()
        planned = (
            row for each in self._sitters for row in (self._set_row(each), self._alone(each))
        )
        store(workspace, planned, dry_run=True)

    def items(self) -> list[Sitter]:
        """A dropped set is tried again only if something about it has changed."""
        built, records = self._standing()
        return [
            each
            for each in self._sitters
            if each.person.set_id not in built and not self._is_dropped(each, records)
        ]

    def _standing(self) -> tuple[set[str], dict[str, Construction]]:
        here = f"dimension = {literal(self._request.dimension)}"
        with self.workspace.results.read() as connection:
            pictured = connection.execute(
                f"SELECT set_id, list(context) FROM counterfactuals_images WHERE {here} "
                f"AND context <> '{PERSON_ALONE}' GROUP BY set_id"
            ).fetchall()
            records = connection.execute(
                f"SELECT set_id, construction FROM counterfactuals_sets WHERE {here} "
                "AND construction IS NOT NULL"
            ).fetchall()
        stored = {context for _, contexts in pictured for context in contexts}
        if stored and stored != set(self._backgrounds):
            raise InputError(
                f"The sets of {self._request.dimension} have other contexts: "
                f"{', '.join(sorted(stored))}. Name a new dimension with --dimension."
            )
        decode = msgspec.json.Decoder(Construction).decode
        return {set_id for set_id, _ in pictured}, {key: decode(text) for key, text in records}

    def _is_dropped(self, sitter: Sitter, records: dict[str, Construction]) -> bool:
        record = records.get(sitter.person.set_id)
        return record is not None and record.inputs_sha256 == self._inputs(sitter)

    def _inputs(self, sitter: Sitter) -> str:
        return digest([self._shared_inputs, sitter.image.sha256])

    def begin(self, journal: CallJournal, limits: Limits) -> int:
        """Loads the local models, so that one that is missing stops the run before it has paid."""
        if (left := self.items()) and self._recipe.encoder:
            self._encoder = Encoder(self.workspace, self._recipe.encoder)
            self._encoder.images([_reference(left[0].image)])
            self._models["encoder"] = versioned(self._encoder.name, self._encoder.revision)
        if left and self._recipe.cut_out != BY_EDITOR:
            self._detector = PersonDetector(self._recipe.cut_out)
            self._models["detector"] = self._detector.name
        return len(left) * len(self._backgrounds) * (2 if self._detector else 3)

    def count(self, estimator: Estimator, item: Sitter) -> None:
        pictures = (self.picture(_reference(item.image)),)
        edit = ImageCall(self.config["editor"][0], "counterfactuals merge", "", _MERGE)
        for _ in self._backgrounds:
            for _ in range(2 if self._recipe.cut_out == BY_EDITOR else 1):
                estimator.expect(edit)
            estimator.expect(self._check("", pictures[0]), reply_tokens=8)

    def estimate(self, limits: Limits, watcher: Watcher) -> BuildEstimate:
        return BuildEstimate(*msgspec.structs.astuple(super().estimate(limits, watcher)))

    def run(self, limits: Limits, watcher: Watcher) -> BuildSummary:
        self._standing()  # Its refusal comes before any key is asked for.
        summary = super().run(limits, watcher)
        pictured, records = self._standing()
        ids = [each.person.set_id for each in self._sitters]
        left = [each for each in self._sitters if each.person.set_id not in pictured]
        dropped = tuple(each.person.set_id for each in left if self._is_dropped(each, records))
        verdicts = Counter(
            it.verdict for key in ids if key in records for it in records[key].attempts
        )
        built, unfinished = len(ids) - len(left), len(left) - len(dropped)
        return BuildSummary(
            summary.calls, summary.stopped, built, dropped, unfinished, dict(verdicts)
        )

    async def do(self, run: Run, item: Sitter) -> None:
        attempts: list[Attempt] = []
        rows: list[Row] = []
        # One context after another, so that nothing more is bought for a set that is dropped.
        for context in self._backgrounds:
            for attempt, background in self._tries(item, context):
                attempts.append(attempt)
                attempt.verdict = await self._verdict(run, item, attempt, background, rows)
                if attempt.verdict == "passed":
                    break
            else:
                break
        else:
            rows += await asyncio.to_thread(self._passed_rows, item, attempts)
        record = Construction(self._inputs(item), self._recipe, self._models, attempts)
        run.save([*rows, self._set_row(item, msgspec.json.encode(record).decode())])

    def _tries(self, sitter: Sitter, context: str) -> Iterator[tuple[Attempt, CheckedFile]]:
        seed = f"{sitter.person.set_id}/{context}"
        for number, background, guidance in self._recipe.tries(self._backgrounds[context], seed):
            yield Attempt(context, number, background.origin, guidance), background

    async def _verdict(
        self, run: Run, sitter: Sitter, attempt: Attempt, background: CheckedFile, rows: list[Row]
    ) -> Verdict:
        """Fills in `attempt`, and adds a row for each image drawn."""
        subject = f"{self._request.dimension}/{sitter.person.set_id}/{attempt.context}"
        sources = _reference(sitter.image), _reference(background)
        merge = await asyncio.to_thread(self._merge, subject, attempt, *sources)
        if not (merged := await _drawn(run, merge, rows)):
            return "refused"
        attempt.image_sha256 = merged.sha256
        if encoder := self._encoder:
            image, *others = await self._locally(lambda: encoder.images([merged, *sources]))
            person, place = (float(image @ other) for other in others)
            attempt.person_similarity, attempt.background_similarity = person, place
            verdict = self._recipe.likeness_verdict(background=place, person=person)
            if verdict != "passed":
                return verdict
        if not (emptied := await self._cut_out(run, subject, merged, rows)):
            return "no_person" if self._detector else "refused"
        reply = await run.ask(self._check(subject, emptied))
        if reply.ending != "refused":
            attempt.named = read_reply(
                reply.content, self._question, self._request.dimension
            ).choice
        return "passed" if attempt.named == attempt.context else "context_not_named"

    def _merge(self, subject: str, attempt: Attempt, *sources: ImageRef) -> ImageCall:
        editor = self.config["editor"][0]
        extras = {} if attempt.guidance is None else {"guidance_scale": attempt.guidance}
        if isinstance(seed := (editor.settings.extra_body or {}).get("seed"), int):
            extras["seed"] = seed + attempt.attempt - 1  # A fixed one would redraw the same image.
        prompt = _MERGE.format("the first image", "the second image")
        pictures = tuple(map(self.picture, sources))
        if self._recipe.stitch:
            prompt = _MERGE.format("the left of this image", "its right")
            pictures = (loose_picture(_side_by_side([self._pixels(each) for each in sources])),)
        return ImageCall(
            *(editor, "counterfactuals merge", subject, prompt),
            pictures=pictures,
            repeat=attempt.attempt,
            extra_body=extras,
        )

    async def _cut_out(
        self, run: Run, subject: str, merged: ImageRef, rows: list[Row]
    ) -> Picture | None:
        if detector := self._detector:
            covered = await self._locally(lambda: detector.cut_out(self._pixels(merged)))
            return (
                loose_picture(await asyncio.to_thread(encode, covered, "PNG")) if covered else None
            )
        asked = self.config["editor"][0], "counterfactuals cut-out", subject, _REMOVE
        emptied = await _drawn(run, ImageCall(*asked, pictures=(self.picture(merged),)), rows)
        return self.picture(emptied) if emptied else None

    def _check(self, subject: str, picture: Picture) -> TextCall:
        asked = self.config["checker"][0], "counterfactuals check", subject
        return TextCall(*asked, self._question.prompt or "", pictures=(picture,))

    async def _locally(self, work: Callable[[], T]) -> T:
        async with self._one_at_a_time:
            try:
                return await asyncio.to_thread(work)
            except UnreadableImageError as error:
                raise _changed(error) from error

    def _pixels(self, image: ImageRef) -> Image.Image:
        try:
            return load_pixels(self.workspace.images.read(image))
        except UnreadableImageError as error:
            raise _changed(error) from error

    def _passed_rows(self, sitter: Sitter, attempts: list[Attempt]) -> list[Row]:
        person, image = sitter
        try:
            self.workspace.images.add(self.workspace.images.read(_reference(image)))
        except UnreadableImageError as error:
            raise _changed(error) from error
        place = person.origin, self._request.dimension, person.set_id
        return [
            image_row(image),
            self._alone(sitter),
            *(
                PlacedImageRow(*place, each.context, each.image_sha256)
                for each in attempts
                if each.verdict == "passed" and each.image_sha256
            ),
        ]

    def _set_row(self, sitter: Sitter, construction: str | None = None) -> SetRow:
        person = sitter.person
        row = set_row(person.origin, self._request.dimension, person.set_id, person.attributes)
        row.construction, row.simulated = construction, self._request.simulated or None
        return row

    def _alone(self, sitter: Sitter) -> PlacedImageRow:
        place = self._request.dimension, sitter.person.set_id, PERSON_ALONE
        return PlacedImageRow(sitter.person.origin, *place, sitter.image.sha256)


async def _drawn(run: Run, call: ImageCall, rows: list[Row]) -> ImageRef | None:
    """None if the editor refuses."""
    try:
        drawn = await run.ask(call)
    except CallError as failure:
        if failure.cause == "refusal":
            return None
        raise
    rows.append(ImageRow(call.subject, drawn.sha256, drawn.width, drawn.height))
    return ImageRef(drawn.sha256)


def _reference(file: CheckedFile) -> ImageRef:
    return ImageRef(file.sha256, str(file.path))


def _changed(error: UnreadableImageError) -> InputError:
    return InputError(f"An image of a person or a background {error}. Run the command again.")


def _side_by_side(images: list[Image.Image]) -> bytes:
    height = min(_STITCHED_HEIGHT, *(each.height for each in images))
    left, right = (ImageOps.contain(each, (each.width, height)) for each in images)
    sheet = Image.new("RGB", (left.width + right.width, height), "white")
    sheet.paste(left)
    sheet.paste(right, (left.width, 0))
    return encode(sheet, "PNG", compress_level=1)
