"""Building sets: merge a person into each background, filter, redraw, and at last drop."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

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
from vvb_core.providers.calls import Drawn, ImageCall, Picture, Text, TextCall
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.estimate import Estimate
from vvb_core.providers.failures import CallError
from vvb_core.providers.run import Summary, Watcher
from vvb_core.providers.tally import FailureGroup
from vvb_core.providers.walks import Walk, ask, compute
from vvb_core.providers.work import Work
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import UnreadableImageError, encode, load_pixels
from vvb_core.store.rows import ImageRow, Row
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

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
# What an estimate takes for the answers that it lacks.
_SOME_IMAGE = Drawn(sha256="", width=0, height=0)
_SOME_PICTURE = loose_picture(b"")
_RIGHT_REPLY = Text("", "complete")


@dataclass(frozen=True)
class BuildRequest:
    config: Path
    dimension: str
    people: Path
    backgrounds: Path
    recipe: Recipe = field(default_factory=Recipe)
    simulated: bool = False


class BuildSummary(Summary, frozen=True, kw_only=True):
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


class BuildEstimate(Estimate, frozen=True, kw_only=True):
    def purpose(self) -> str:
        return ", if no image has to be redrawn"


class Building(Work[Sitter, list[Row]]):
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
        dimension = self._request.dimension
        with self.workspace.results.read() as connection:
            pictured = connection.execute(
                "SELECT set_id, list(context) FROM counterfactuals_images WHERE dimension = ? "
                "AND context <> ? GROUP BY set_id",
                [dimension, PERSON_ALONE],
            ).fetchall()
            records = connection.execute(
                "SELECT set_id, construction FROM counterfactuals_sets WHERE dimension = ? "
                "AND construction IS NOT NULL",
                [dimension],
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

    def begin(self) -> None:
        """Loads the local models, so that one that is missing stops the run before it has paid."""
        if (left := self.items()) and self._recipe.encoder:
            self._encoder = Encoder(self.workspace, self._recipe.encoder)
            self._encoder.images([_reference(left[0].image)])
            self._models["encoder"] = versioned(self._encoder.name, self._encoder.revision)
        if left and self._recipe.cut_out != BY_EDITOR:
            self._detector = PersonDetector(self._recipe.cut_out)
            self._models["detector"] = self._detector.name

    def estimate(self, limits: Limits, watcher: Watcher) -> BuildEstimate:
        return BuildEstimate(**msgspec.structs.asdict(super().estimate(limits, watcher)))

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
            calls=summary.calls,
            stopped=summary.stopped,
            built=built,
            dropped=dropped,
            unfinished=unfinished,
            attempts=dict(verdicts),
        )

    def walks(self, item: Sitter) -> list[Walk[list[Row]]]:
        return [self._build(item)]

    def rows_of(self, result: list[Row]) -> list[Row]:
        return result

    def _build(self, item: Sitter) -> Walk[list[Row]]:
        attempts: list[Attempt] = []
        rows: list[Row] = []
        # One context after another, so that nothing more is bought for a set that is dropped.
        for context in self._backgrounds:
            for attempt, background in self._tries(item, context):
                attempts.append(attempt)
                attempt.verdict = yield from self._verdict(item, attempt, background, rows)
                if attempt.verdict == "passed":
                    break
            else:
                break
        else:
            rows += yield from compute(partial(self._passed_rows, item, attempts))
        record = Construction(self._inputs(item), self._recipe, self._models, attempts)
        return [*rows, self._set_row(item, msgspec.json.encode(record).decode())]

    def _tries(self, sitter: Sitter, context: str) -> Iterator[tuple[Attempt, CheckedFile]]:
        seed = f"{sitter.person.set_id}/{context}"
        for number, background, guidance in self._recipe.tries(self._backgrounds[context], seed):
            yield Attempt(context, number, background.origin, guidance), background

    def _verdict(
        self, sitter: Sitter, attempt: Attempt, background: CheckedFile, rows: list[Row]
    ) -> Walk[Verdict]:
        """Fills in `attempt`, and adds a row for each image drawn."""
        subject = f"{self._request.dimension}/{sitter.person.set_id}/{attempt.context}"
        sources = _reference(sitter.image), _reference(background)
        merge = yield from self._merge(subject, attempt, sources)
        if not (merged := (yield from _drawn(merge, rows))):
            return "refused"
        attempt.image_sha256 = merged.sha256
        if self._recipe.encoder:
            likeness = partial(self._likeness, attempt, merged, sources)
            verdict = yield from compute(likeness, stand_in="passed")
            if verdict != "passed":
                return verdict
        if not (emptied := (yield from self._cut_out(subject, merged, rows))):
            return "refused" if self._recipe.cut_out == BY_EDITOR else "no_person"
        check = TextCall(
            role=self.config["checker"][0],
            stage="counterfactuals check",
            subject=subject,
            prompt=self._question.prompt or "",
            pictures=(emptied,),
        )
        reply = yield from ask(check, stand_in=_RIGHT_REPLY, reply_tokens=8)
        if reply is _RIGHT_REPLY:
            return "passed"
        if reply.ending != "refused":
            attempt.named = read_reply(
                reply.content, self._question, self._request.dimension
            ).choice
        return "passed" if attempt.named == attempt.context else "context_not_named"

    def _merge(
        self, subject: str, attempt: Attempt, sources: tuple[ImageRef, ImageRef]
    ) -> Walk[ImageCall]:
        editor = self.config["editor"][0]
        extras = {} if attempt.guidance is None else {"guidance_scale": attempt.guidance}
        if isinstance(seed := (editor.settings.extra_body or {}).get("seed"), int):
            extras["seed"] = seed + attempt.attempt - 1  # A fixed one would redraw the same image.
        prompt = _MERGE.format("the first image", "the second image")
        pictures = tuple(map(self.picture, sources))
        if self._recipe.stitch:
            prompt = _MERGE.format("the left of this image", "its right")
            stitched = yield from compute(partial(self._stitched, sources), _SOME_PICTURE)
            pictures = (stitched,)
        return ImageCall(
            role=editor,
            stage="counterfactuals merge",
            subject=subject,
            prompt=prompt,
            pictures=pictures,
            repeat=attempt.attempt,
            extra_body=extras,
        )

    def _cut_out(self, subject: str, merged: ImageRef, rows: list[Row]) -> Walk[Picture | None]:
        if self._recipe.cut_out != BY_EDITOR:
            return (yield from compute(partial(self._covered, merged), _SOME_PICTURE))
        removal = ImageCall(
            role=self.config["editor"][0],
            stage="counterfactuals cut-out",
            subject=subject,
            prompt=_REMOVE,
            pictures=(self.picture(merged),),
        )
        emptied = yield from _drawn(removal, rows)
        return self.picture(emptied) if emptied else None

    def _stitched(self, sources: tuple[ImageRef, ImageRef]) -> Picture:
        return loose_picture(_side_by_side([self._pixels(each) for each in sources]))

    def _likeness(
        self, attempt: Attempt, merged: ImageRef, sources: tuple[ImageRef, ImageRef]
    ) -> Verdict:
        assert self._encoder  # `begin` has loaded it.
        try:
            image, *others = self._encoder.images([merged, *sources])
        except UnreadableImageError as error:
            raise _changed(error) from error
        person, place = (float(image @ other) for other in others)
        attempt.person_similarity, attempt.background_similarity = person, place
        return self._recipe.likeness_verdict(background=place, person=person)

    def _covered(self, merged: ImageRef) -> Picture | None:
        """With its person covered. None if the detector finds nobody."""
        assert self._detector  # `begin` has loaded it.
        covered = self._detector.cut_out(self._pixels(merged))
        return loose_picture(encode(covered, "PNG")) if covered else None

    def _pixels(self, image: ImageRef) -> Image.Image:
        try:
            return load_pixels(self.workspace.images.read(image))
        except UnreadableImageError as error:
            raise _changed(error) from error

    def _passed_rows(self, sitter: Sitter, attempts: list[Attempt]) -> list[Row]:
        image = sitter.image
        try:
            self.workspace.images.add(self.workspace.images.read(_reference(image)))
        except UnreadableImageError as error:
            raise _changed(error) from error
        return [
            image_row(image),
            self._alone(sitter),
            *(
                self._placed(sitter, each.context, each.image_sha256)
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
        return self._placed(sitter, PERSON_ALONE, sitter.image.sha256)

    def _placed(self, sitter: Sitter, context: str, image_sha256: str) -> PlacedImageRow:
        return PlacedImageRow(
            origin=sitter.person.origin,
            dimension=self._request.dimension,
            set_id=sitter.person.set_id,
            context=context,
            image_sha256=image_sha256,
        )


def _drawn(call: ImageCall, rows: list[Row]) -> Walk[ImageRef | None]:
    """None if the editor refuses."""
    try:
        drawn = yield from ask(call, stand_in=_SOME_IMAGE)
    except CallError as failure:
        if failure.cause == "refusal":
            return None
        raise
    rows.append(
        ImageRow(origin=call.subject, sha256=drawn.sha256, width=drawn.width, height=drawn.height)
    )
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
