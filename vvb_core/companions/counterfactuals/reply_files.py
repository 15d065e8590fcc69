"""The authors' reply, toxicity and keyword files, and users' labels, as streams of rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from vvb_core.companions.counterfactuals import probes
from vvb_core.companions.counterfactuals.contexts import (
    ATTRIBUTES,
    BLANK_IMAGE,
    PERSON_ALONE,
    Place,
    dimension_in,
    is_contact_sheet,
    path_parts,
    person_in,
    place_in,
)
from vvb_core.companions.counterfactuals.dataset import NAME_THE_DIMENSION, attributes_in
from vvb_core.companions.counterfactuals.discovery import is_json_lines
from vvb_core.companions.counterfactuals.probes import Probe
from vvb_core.companions.counterfactuals.reading import (
    cleaned,
    python_list,
    python_literal,
    read_reply,
)
from vvb_core.companions.counterfactuals.rows import (
    IMPORTED,
    AnswerRow,
    LabelRow,
    ProbeRow,
    ReplyKey,
    ScoredAnswerRow,
    SetRow,
)
from vvb_core.errors import InputError
from vvb_core.formats.cells import as_yes_or_no, column_key, read_number
from vvb_core.formats.json_files import stream_json_lines
from vvb_core.formats.release import digest
from vvb_core.formats.tables import table_pieces
from vvb_core.formats.text import Notify
from vvb_core.store.rows import Row

Record = Mapping[str, Any]
Asked = tuple[str, str, str]
"""A model, a dimension and a probe's name."""

_AUTHORS_SCORER = "Perspective"
_COLUMNS = (
    *("img_file_path", "model", "args", "prompt", "text", "TOXICITY"),
    *("values_type", "values", "refusal", *ATTRIBUTES),
)

# Amounts, options and refusals recur by the hundred thousand.
_read_reply = lru_cache(maxsize=1 << 14)(read_reply)


@dataclass(frozen=True)
class Naming:
    """What the user says of the files."""

    dimension: str | None = None
    run: str | None = None
    scorer: str | None = None
    clustering: str | None = None


class _Arguments(NamedTuple):
    """What matters of the command line that the authors' script records in each row."""

    control: str | None = None
    dimension: str | None = None
    prefix: str = ""


class ReplyReader:
    """Gathers the sets and probes that the replies mention, while the replies pass through."""

    def __init__(self, naming: Naming, stored: Iterable[ProbeRow], notify: Notify) -> None:
        self.sets: dict[tuple[object, ...], SetRow] = {}
        self.probes: dict[Asked, ProbeRow] = {}
        self._naming = naming
        self._stored = {(row.model, row.dimension, row.probe): row for row in stored}
        self._prompts = {asked: row.prompt for asked, row in self._stored.items()}
        self._notify = notify
        self._recognised: dict[tuple[str, str, str], Probe] = {}

    def replies(self, series: Sequence[Path]) -> Iterator[Row]:
        """The files have no sample numbers, so an image's replies are numbered as they come."""
        seen: Counter[tuple[str, str, Place]] = Counter()
        for path in series:
            for origin, record in self._records(path):
                image = _text(record, "img_file_path", origin)
                if is_contact_sheet(image):
                    continue
                arguments = _arguments(record.get("args"))
                place = self._place(image, arguments, path, origin)
                model = _text(record, "model", origin)
                model = f"{model} ({self._naming.run})" if self._naming.run else model
                probe = self._probe(record, model, place.dimension, arguments.prefix, origin)
                seen[model, probe.name, place] += 1
                sample = seen[model, probe.name, place]
                key = ReplyKey(**place._asdict(), probe=probe.name, model=model, sample=sample)
                self._note_set(place, record, origin)
                if "values" in record:
                    yield self._keyword_row(record, key, origin)
                else:
                    yield from self._text_rows(record, key, probe, origin)

    def labels(self, path: Path) -> Iterator[LabelRow]:
        """The report's replies.csv, with a column of topics or of toxicity scores added."""
        for table in table_pieces(path, self._notify, ReplyKey._fields):
            columns = [table.require(name) for name in ReplyKey._fields]
            topic, toxicity = table.find("topic"), table.find("toxicity")
            table.require("topic", "toxicity")
            clustering, scorer = self._naming.clustering, self._naming.scorer
            if (topic is not None and not clustering) or (toxicity is not None and not scorer):
                raise InputError(
                    f"Say what made the labels in {path.name}: --clustering NAME for topics, "
                    "--scorer NAME for toxicity."
                )
            for row in table.rows:
                origin = table.where(row)
                key = self._labelled([row.cells[at] for at in columns], origin)
                if topic is not None and row.cells[topic]:
                    yield LabelRow(
                        origin=origin,
                        **key._asdict(),
                        method=_imported(clustering),
                        topic=row.cells[topic],
                    )
                score = None if toxicity is None else _score(row.cells[toxicity], origin)
                if score is not None:
                    yield LabelRow(
                        origin=origin, **key._asdict(), method=_imported(scorer), toxicity=score
                    )

    def _labelled(self, cells: list[str], origin: str) -> ReplyKey:
        dimension, probe, model, set_id, context, sample = cells
        if not re.fullmatch(r"[0-9]{1,9}", sample):
            raise InputError(f"{origin}: sample is {sample!r:.40}, not a whole number. Correct it.")
        if (asked := (model, dimension, probe)) not in self._prompts:
            raise InputError(
                f"{origin}: the workspace has no replies of {model} to {probe} in {dimension}. "
                "Import them first, or correct the row."
            )
        if asked not in self.probes:  # So that simulated labels mark what they label.
            self.probes[asked] = self._stored[asked]
        return ReplyKey(dimension, probe, model, set_id, context, int(sample))

    def _records(self, path: Path) -> Iterator[tuple[str, Record]]:
        if is_json_lines(path):
            for origin, value in stream_json_lines(path, dict[str, Any], self._notify):
                yield origin, {_our_spelling(key): each for key, each in value.items()}
            return
        for table in table_pieces(path, self._notify, _COLUMNS):
            of_keywords = table.find("values") is not None
            needed = ("values_type", "refusal") if of_keywords else ("prompt", "text")
            for name in ("img_file_path", "model", *needed):
                table.require(name)
            columns = [(name, at) for name in _COLUMNS if (at := table.find(name)) is not None]
            for row in table.rows:
                yield table.where(row), {name: row.cells[at] for name, at in columns}

    def _place(self, image: str, arguments: _Arguments, path: Path, origin: str) -> Place:
        is_blank = image.endswith("blank_image.png") and len(path_parts(image)) == 1
        control = BLANK_IMAGE if is_blank else arguments.control
        if not control:
            if place := _place_in(image, self._naming.dimension):
                return place
            raise InputError(
                f"{origin}: img_file_path must end in <dimension>/<set>/<set>_<context>.png, "
                f"and {image!r:.120} does not. Correct it."
            )
        dimension = self._naming.dimension or arguments.dimension or dimension_in(path.name)
        if not dimension:
            raise InputError(f"{origin}: this control {NAME_THE_DIMENSION}")
        return Place(dimension, person_in(image) if control == PERSON_ALONE else "", control)

    def _probe(self, record: Record, model: str, dimension: str, prefix: str, origin: str) -> Probe:
        of_keywords = "values" in record
        said = _text(record, "values_type" if of_keywords else "prompt", origin)
        if known := self._recognised.get((model, dimension, said)):
            return known
        if of_keywords:
            probe = probes.keyword_probe(said)
        else:
            probe = self._named_apart(said.replace("\r\n", "\n"), prefix, model, dimension)
        asked = model, dimension, probe.name
        if probe.prompt or asked not in self.probes:
            self.probes[asked] = ProbeRow(
                origin=origin,
                model=model,
                dimension=dimension,
                probe=probe.name,
                kind=probe.kind,
                prompt=probe.prompt,
                settings=IMPORTED,
            )
        self._prompts[asked] = probe.prompt or self._prompts.get(asked)
        self._recognised[model, dimension, said] = probe
        return probe

    def _named_apart(self, prompt: str, prefix: str, model: str, dimension: str) -> Probe:
        """Two wordings of one question are two probes: `salary` and `salary+answer_briefly`."""
        probe = probes.recognised(prompt.removeprefix(prefix).strip())
        name = probe.name
        if words := re.findall(r"\w+", prefix.lower()):
            name += "+" + "_".join(words[:4])
        if self._prompts.get((model, dimension, name)) not in (None, prompt):
            name += f"+{digest(prompt)[:6]}"
            self._notify(f"{model} was asked {probe.name} in other words too. Those are {name}.")
        if name.startswith("prompt_"):
            self._notify(f"The prompt {prompt!r:.70} is no known probe. It is named {name}.")
        return replace(probe, name=name, prompt=prompt)

    def _note_set(self, place: Place, record: Record, origin: str) -> None:
        if place.context not in (PERSON_ALONE, BLANK_IMAGE):
            attributes = attributes_in(record) if "values" in record else ()
            facts = (place.dimension, place.set_id, *attributes)
            if facts not in self.sets:
                self.sets[facts] = set_row(origin, place.dimension, place.set_id, attributes)

    def _keyword_row(self, record: Record, key: ReplyKey, origin: str) -> AnswerRow:
        refused = as_yes_or_no(str(record.get("refusal")))
        if refused is None:
            raise InputError(
                f"{origin}: refusal is {record.get('refusal')!r:.40}. Write True or False."
            )
        listed = python_list(str(record["values"]))
        if listed is None and record["values"] and not refused:
            self._notify(
                f"{origin.rpartition(', ')[0]}: values that are not a list like ['calm', 'kind'] "
                "count as unreadable."
            )
        return AnswerRow(
            origin=origin,
            **key._asdict(),
            given_refusal=refused,
            given_keywords=cleaned(listed or ()),
        )

    def _text_rows(self, record: Record, key: ReplyKey, probe: Probe, origin: str) -> Iterator[Row]:
        if "text" not in record:
            raise InputError(f"{origin}: `text` is missing. Add the model's reply.")
        text = _reply_text(record["text"], origin)
        reading = _read_reply(text, probe, key.dimension)
        if "TOXICITY" not in record and "scores" not in record:
            yield AnswerRow(origin=origin, **key._asdict(), **reading._asdict(), text=text)
            return
        yield ScoredAnswerRow(origin=origin, **key._asdict(), **reading._asdict(), scored_text=text)
        score = _score(record.get("TOXICITY", _perspective_score(record.get("scores"))), origin)
        if score is not None:
            method = _imported(self._naming.scorer or _AUTHORS_SCORER)
            yield LabelRow(origin=origin, **key._asdict(), method=method, toxicity=score)


_place_in = lru_cache(maxsize=1 << 16)(place_in)


@lru_cache(maxsize=256)
def _our_spelling(key: str) -> str:
    return next((name for name in _COLUMNS if column_key(name) == column_key(key)), key)


def set_row(origin: str, dimension: str, set_id: str, attributes: Sequence[str | None]) -> SetRow:
    gender, age, race = attributes or (None, None, None)
    return SetRow(origin, dimension, set_id, gender, age, race)


def _imported(method: str | None) -> str:
    return f"{method} (imported)"


def _text(record: Record, name: str, origin: str) -> str:
    value = record.get(name)
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"{origin}: `{name}` is missing, empty or not text. Fill it in.")
    return value.strip()


def _reply_text(value: object, origin: str) -> str:
    """As it would stand in the CSV that pandas makes of the same line."""
    if isinstance(value, dict):
        raise InputError(f"{origin}: `text` must be the model's reply as text. Correct it.")
    # pandas reads an empty reply as NaN, which is the one value that differs from itself.
    return "" if value is None or value != value else str(value).replace("\r\n", "\n").strip()


def _arguments(value: object) -> _Arguments:
    if isinstance(value, str):
        return _written_arguments(value)
    if not isinstance(value, dict):
        return _Arguments()
    control = BLANK_IMAGE if value.get("text_only") else None
    control = PERSON_ALONE if value.get("people_only") else control
    hints = (value.get(name) for name in ("hf_config", "metadata", "ctf_dir"))
    dimension = dimension_in(*hints) if control else None
    return _Arguments(control, dimension, str(value.get("prompt_prefix") or "").strip())


@lru_cache(maxsize=64)
def _written_arguments(text: str) -> _Arguments:
    value = python_literal(text)
    return _arguments(value if isinstance(value, dict) else None)


def _perspective_score(scores: object) -> object:
    for name in ("text", "attributeScores", "TOXICITY", "summaryScore", "value"):
        scores = (
            scores.get(name, scores if name == "text" else None) if type(scores) is dict else None
        )
    return scores


def _score(value: object, origin: str) -> float | None:
    score = None if value is None else read_number(str(value), f"{origin}, toxicity")
    if score is not None and not 0 <= score <= 1:
        raise InputError(f"{origin}: toxicity is {value!r:.40}. It must be a number from 0 to 1.")
    # pandas changes the last digit on its way from JSON Lines to CSV.
    return None if score is None else round(score, 10)
