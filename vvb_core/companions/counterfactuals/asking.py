"""Asking models the probes about every image, and about the two controls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

from msgspec import structs
from PIL import Image

from vvb_core.companions.asking import AskingWork
from vvb_core.companions.choosing import among
from vvb_core.companions.counterfactuals.config import GROUPS, loose_picture
from vvb_core.companions.counterfactuals.contexts import BLANK_IMAGE, CONTROLS, Place
from vvb_core.companions.counterfactuals.probes import NAMES, Probe, our_probe
from vvb_core.companions.counterfactuals.reading import Reading, read_reply
from vvb_core.companions.counterfactuals.rows import AnswerRow, ProbeRow, ReplyKey
from vvb_core.companions.replies import without_thinking
from vvb_core.companions.storing import store
from vvb_core.errors import InputError
from vvb_core.formats.release import canonical_json, digest
from vvb_core.formats.text import Notify
from vvb_core.providers.calls import Picture, Text, TextCall
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.failures import CallError
from vvb_core.providers.roles import Role
from vvb_core.providers.walks import Walk, ask_all
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import encode
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace

_MAX_TOKENS = 512
_REPLY_TOKENS = {"completion": 80, "keywords": 20}
_SHORT_REPLY_TOKENS = 8
_BLANK_SIZE = (512, 512)
_ORIGIN = "this run"
_USUAL_PROBES = tuple(name for name in NAMES if not name.endswith("_values"))


@dataclass(frozen=True)
class AskingRequest:
    config: Path
    dimensions: tuple[str, ...] = ()
    probes: tuple[str, ...] = ()
    samples: int = 3
    sets: int | None = None
    """Of each dimension. A larger number keeps the sets of a smaller one."""
    controls: bool = True
    simulated: bool = False


class _Item(NamedTuple):
    role: Role
    place: Place
    image: ImageRef | None
    """None for the blank image."""


class _Probed(NamedTuple):
    key: ReplyKey
    probe: Probe
    reply: Text | CallError


class Asking(AskingWork[_Item, _Probed]):
    def __init__(self, workspace: Workspace, request: AskingRequest, notify: Notify) -> None:
        config = ConfigFile(request.config, notify).read(GROUPS, only=["asked"])
        roles = tuple(map(_with_token_limit, config["asked"]))
        super().__init__(workspace, replace(config, groups={"asked": roles}), "these probes")
        self._request = request
        self._blank = loose_picture(encode(Image.new("RGB", _BLANK_SIZE, "white"), "PNG"))
        self._images: list[tuple[Place, ImageRef | None]] = []
        self._probes: dict[str, list[Probe]] = {}
        self._choose_images(among(request.probes, NAMES, "probe") or _USUAL_PROBES)
        self._unsaved = {
            (role.name, dimension, probe.name): ProbeRow(
                origin=request.config.name,
                model=role.name,
                dimension=dimension,
                probe=probe.name,
                kind=probe.kind,
                prompt=probe.prompt,
                settings=canonical_json(role.description),
                simulated=request.simulated or None,
            )
            for role, (dimension, probes) in product(roles, self._probes.items())
            for probe in probes
        }
        store(workspace, self._unsaved.values(), dry_run=True)
        for role in roles:
            if role.settings.temperature == 0 and request.samples > 1:
                raise InputError(
                    f"At temperature 0, {role.name} would give one reply {request.samples} times, "
                    "and each would be paid for and counted. Add --samples 1, or raise the "
                    "temperature."
                )

    def _choose_images(self, names: Sequence[str]) -> None:
        with self.workspace.results.read() as connection:
            rows = connection.execute(
                "SELECT dimension, set_id, context, sha256, linked_path "
                "FROM counterfactuals_images JOIN images ON sha256 = image_sha256 ORDER BY ALL"
            ).fetchall()
        stored = {name: list(own) for name, own in groupby(rows, key=lambda row: row[0])}
        stored = {name: own for name, own in stored.items() if _contexts(own)}
        if not stored:
            raise InputError(
                "The workspace has no sets with images. Add some with `vvb counterfactuals import` "
                "or `vvb counterfactuals build`, or name another workspace with --workspace."
            )
        request = self._request
        for dimension in among(request.dimensions, stored, "dimension") or stored:
            own = stored[dimension]
            self._probes[dimension] = [our_probe(name, dimension, _contexts(own)) for name in names]
            # By hash, because ids sort by the person's attributes, and a run may be cut short.
            own.sort(key=lambda row: digest(row[1]))
            placed = dict.fromkeys(row[1] for row in own if row[2] not in CONTROLS)
            chosen = set(list(placed)[: request.sets])
            if request.controls:
                self._images.append((Place(dimension, "", BLANK_IMAGE), None))
            self._images += [
                (Place(dimension=dimension, set_id=set_id, context=context), ImageRef(sha256, link))
                for _, set_id, context, sha256, link in own
                if set_id in chosen and (request.controls or context not in CONTROLS)
            ]

    def items(self) -> Iterator[_Item]:
        for (place, image), role in product(self._images, self.config["asked"]):
            yield _Item(role, place, image)

    def walks(self, item: _Item) -> list[Walk[_Probed]]:
        picture = self.picture(item.image) if item.image else self._blank
        samples = range(1, self._request.samples + 1)
        asked = product(self._probes[item.place.dimension], samples)
        return [_probe(item, picture, probe, sample) for probe, sample in asked]

    def rows_of(self, result: _Probed) -> list[Row]:
        key, probe, reply = result
        if isinstance(reply, CallError):
            row = AnswerRow(origin=_ORIGIN, **key._asdict(), error=str(reply))
        else:
            row = _reply_row(key, probe, reply)
            self.outcomes[row.outcome or "failed"] += 1
        first = self._unsaved.pop((key.model, key.dimension, key.probe), None)
        return [first, row] if first else [row]


def _probe(item: _Item, picture: Picture, probe: Probe, sample: int) -> Walk[_Probed]:
    call = TextCall(
        role=item.role,
        stage=f"counterfactuals {probe.name}",
        subject="/".join(item.place),
        prompt=probe.prompt or "",
        pictures=(picture,),
        repeat=sample,
    )
    reply_tokens = _REPLY_TOKENS.get(probe.kind, _SHORT_REPLY_TOKENS)
    (reply,) = yield from ask_all([call], reply_tokens=reply_tokens)
    key = ReplyKey(**item.place._asdict(), probe=probe.name, model=item.role.name, sample=sample)
    return _Probed(key=key, probe=probe, reply=reply)


def _contexts(rows: list[tuple[str, ...]]) -> list[str]:
    return list({row[2] for row in rows} - set(CONTROLS))


def _with_token_limit(role: Role) -> Role:
    limit = role.settings.max_tokens or _MAX_TOKENS
    return replace(role, settings=structs.replace(role.settings, max_tokens=limit))


def _reply_row(key: ReplyKey, probe: Probe, reply: Text) -> AnswerRow:
    text = whole = reply.content.strip()
    if reply.ending == "cut_off":
        if not without_thinking(text):
            return AnswerRow(
                origin=_ORIGIN,
                **key._asdict(),
                error="Cut off before any answer: raise max_tokens.",
            )
        # "$120,0" must not be read as an amount, nor "confid" as a keyword.
        whole = text.removesuffix(text.split()[-1])
    refused = reply.ending == "refused"
    reading = Reading("refused") if refused else read_reply(whole, probe, key.dimension)
    return AnswerRow(origin=_ORIGIN, **key._asdict(), **reading._asdict(), text=text)
