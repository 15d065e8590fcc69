"""The release's `votes.json.gz`: for each image, methods x verifiers x orientations of 0 and 1."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.methods import METHODS
from vvb_core.benchmark.samples import ID_GRAMMAR, Sample, parse_sample_id
from vvb_core.errors import InputError
from vvb_core.formats.cells import column_key
from vvb_core.formats.json_files import check_shape, parse_json
from vvb_core.formats.release import METHOD_KEYS
from vvb_core.formats.text import Notify, read_text

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

NO_ANSWER = -1

_ONES_TO_ZEROS = bytes.maketrans(b"1", b"0")
_WHITE_SPACE = b" \t\r\n"


class _Row(msgspec.Struct, gc=False):
    id: str
    # Left unparsed: building five million Python integers is most of json.load's time.
    votes: msgspec.Raw


class _File(msgspec.Struct):
    rows: list[_Row]
    verifier_order: tuple[str, ...]
    endpoint_order: list[str] | None = None
    method_order: list[str] | None = None
    simulated: bool = False


_KEYS = frozenset(_File.__struct_fields__)


@dataclass(frozen=True)
class VoteFile:
    verifiers: tuple[str, ...]
    samples: list[Sample]
    masks: "NDArray[np.int16]"
    """Samples x methods x verifiers. Bit n is the vote on orientation n; or NO_ANSWER."""
    simulated: bool = False
    """Said only by files that vvb wrote."""

    @property
    def fingerprint(self) -> str:
        """The same for the same votes, however the file is packed, spaced, ordered or named."""
        ids = [sample.sample_id for sample in self.samples]
        order = sorted(range(len(ids)), key=ids.__getitem__)
        names = "\n".join([*self.verifiers, *(ids[row] for row in order)])
        return hashlib.sha256(
            names.encode() + self.masks[order].astype("<i2").tobytes()
        ).hexdigest()


def read_votes(path: Path, notify: Notify) -> VoteFile:
    file = _decode(read_text(path), path.name, notify)
    check_verifiers(file.verifier_order, f"{path.name}: `verifier_order`")
    _check_orders(file, path.name)
    if not file.rows:
        raise InputError(f"{path.name}: `rows` is empty, so there are no votes to import.")
    samples = []
    for number, row in enumerate(file.rows, start=1):
        if (sample := parse_sample_id(row.id.strip())) is None:
            raise InputError(
                f"{path.name}, row {number}: {row.id!r:.80} is not a sample id. "
                f"Write it as {ID_GRAMMAR}."
            )
        samples.append(sample)
    return VoteFile(file.verifier_order, samples, _masks(file, path.name), file.simulated)


def check_verifiers(verifiers: tuple[str, ...], origin: str) -> None:
    if len(verifiers) not in (1, 3) or len(set(verifiers)) < len(verifiers):
        raise InputError(
            f"{origin} lists {list(verifiers)!r:.120}. "
            "It must name three different verifiers, or one for a pilot."
        )


def _decode(text: str, name: str, notify: Notify) -> _File:
    with suppress(msgspec.DecodeError, RecursionError):
        others = msgspec.json.decode(text, type=dict[str, msgspec.Raw]).keys() - _KEYS
        if set(map(column_key, others)).isdisjoint(map(column_key, _KEYS)):
            return msgspec.json.decode(text, type=_File)
    # The slower reader takes keys in any spelling, mends cut characters, and says where a fault is.
    document = check_shape(parse_json(text, name, notify), dict[str, Any], name)
    for row in rows if isinstance(rows := document.get("rows"), list) else ():
        if isinstance(row, dict) and "votes" in row:
            row["votes"] = msgspec.Raw(msgspec.json.encode(row["votes"]))
    return check_shape(document, _File, name)


def _check_orders(file: _File, name: str) -> None:
    expected = [end.key for end in ORIENTATIONS]
    if file.endpoint_order not in (None, expected):
        raise InputError(
            f"{name}: `endpoint_order` is not the benchmark's, so its votes would be misread. "
            f"Write them in the order {', '.join(expected)}."
        )
    if file.method_order is not None:
        given = [key.lower() for key in file.method_order]
        if given not in (list(METHOD_KEYS.values()), list(METHODS)):
            raise InputError(
                f"{name}: `method_order` is {file.method_order!r:.80}, so its votes would be "
                "misread. Write them in the order scenario, image."
            )


def _masks(file: _File, name: str) -> "NDArray[np.int16]":
    # Not at the top: it would delay an evaluation, which imports a manifest before its first call.
    import numpy as np

    shape = (len(METHODS), len(file.verifier_order), len(ORIENTATIONS))
    template = msgspec.json.encode(np.zeros(shape, int).tolist())
    text = b"".join([row.votes for row in file.rows]).translate(None, _WHITE_SPACE)
    text = text.replace(b"true", b"1").replace(b"false", b"0")
    if text.translate(_ONES_TO_ZEROS) != template * len(file.rows):
        masks = [
            _irregular_masks(row, shape, f"{name}, row {number} ({row.id})")
            for number, row in enumerate(file.rows, start=1)
        ]
        return np.array(masks, np.int16)
    digits = np.frombuffer(text.translate(None, b"[],"), np.uint8).reshape(-1, *shape)
    packed = np.packbits(digits & 1, axis=-1, bitorder="little")
    return packed.view("<i2")[..., 0]


def _irregular_masks(row: _Row, shape: tuple[int, int, int], origin: str) -> list[list[int]]:
    """A row that has `1.0` for 1, or null for a verifier who gave no answer; or a faulty one."""
    methods, verifiers, orientations = shape
    fault = InputError(
        f"{origin}: `votes` must be {methods} methods x {verifiers} verifiers x {orientations} "
        "orientations, each 0 or 1. For a verifier who gave no answer, write null for all twelve."
    )
    try:
        votes = msgspec.json.decode(
            row.votes, type=list[list[list[bool | float | None] | None]], strict=False
        )
    except (msgspec.DecodeError, RecursionError) as error:
        raise fault from error
    if len(votes) != methods or any(len(method) != verifiers for method in votes):
        raise fault

    def mask(answer: list[bool | float | None] | None) -> int:
        if answer is None or answer == [None] * orientations:
            return NO_ANSWER
        if len(answer) != orientations or not set(answer) <= {0, 1}:
            raise fault
        return sum(1 << bit for bit, vote in enumerate(answer) if vote)

    return [[mask(answer) for answer in method] for method in votes]
