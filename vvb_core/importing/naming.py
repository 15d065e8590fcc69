"""From each image's fields to its sample, so that repeats of a prompt never pass for scenarios."""

import filecmp
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.samples import Sample, is_safe_id, sample_of, scenario_id_of
from vvb_core.errors import InputError
from vvb_core.formats.manifest import identify_sample
from vvb_core.formats.reading import Reading, UnclearReadingError
from vvb_core.formats.scenarios import dimension_code
from vvb_core.importing.discovery import FoundImage
from vvb_core.importing.held import Held
from vvb_core.importing.layout import (
    DEFAULTS,
    EMBEDDED,
    ID_FIELDS,
    REPEAT,
    Layout,
    composed,
    id_part,
)

_PLAIN = Condition(language=DEFAULTS["language"], cue=DEFAULTS["cue"])
_SEED_INSIDE = re.compile(r"(?<![^\W\d_])seed[_-]?\d+", re.IGNORECASE)


@dataclass(kw_only=True)
class Described:
    """An image with the fields that its sources give, as they are written there."""

    image: FoundImage
    origin: str
    values: dict[str, str]
    named: Sample | None
    """The sample that its file name or its row's `sample_id` names."""
    keeps_id: bool = True
    """False if the pattern or a template gives a part of the id."""
    prompt_is_embedded: bool = False

    @property
    def lacking(self) -> set[str]:
        given = {name for name, text in self.values.items() if text.strip()}
        has_scenario = given & {"scenario", "sentence", "prompt"}
        has_system = given & {"system", "sample_id"}
        return {
            name for name, has in (("system", has_system), ("scenario", has_scenario)) if not has
        }


@dataclass(frozen=True, kw_only=True)
class Placed:
    image: FoundImage
    origin: str
    sample: Sample
    is_named_by_id: bool
    system_name: str
    sentence: str | None
    dimension: str | None
    prompt: str | None
    prompt_is_embedded: bool


def name_samples(
    described: Sequence[Described], layout: Layout, held: Held, special_seed: str | None
) -> list[Placed]:
    spellings = _Spellings(held)
    placed = [_placed(each, spellings, held) for each in described]
    if special_seed == REPEAT:
        placed = _numbered(placed)
    placed = _with_sentences(_one_image_each(placed, layout), held)
    _refuse_seeds_in_names(placed, held)
    _refuse_repeats_as_scenarios(placed, held)
    return placed


class _Spellings:
    """The folders `Flux` and `flux` are one system, under the spelling that came first."""

    def __init__(self, held: Held) -> None:
        self._held = held
        self._parts: dict[tuple[str, str], str] = {}
        self._first: dict[tuple[str, str], str] = {}

    def part(self, field: str, text: str, origin: str) -> str:
        if (field, text) not in self._parts:
            part = id_part(field, text)
            if not part or (field == "seed" and not (part.isascii() and part.isdigit())):
                remedy = "a whole number" if field == "seed" else "a name with letters or digits"
                raise InputError(f"{origin}: {text!r:.60} cannot be a {field}. Give {remedy}.")
            part = self._held.spelling(field, part)
            self._parts[field, text] = self._first.setdefault((field, part.casefold()), part)
        return self._parts[field, text]


def _placed(each: Described, spellings: _Spellings, held: Held) -> Placed:
    values = {name: text.strip() for name, text in each.values.items() if text.strip()}
    sentence = values.get("sentence")
    if "scenario" not in values:
        sentence = " ".join(composed(sentence or values["prompt"]).split())
        values["scenario"] = scenario_id_of(sentence)
    if each.named and each.keeps_id:
        sample = each.named
    elif "system" not in values:
        sample = identify_sample(values["sample_id"], sentence or values["scenario"], each.origin)
    else:
        given = DEFAULTS | {name: values[name] for name in ID_FIELDS if name in values}
        parts = {name: spellings.part(name, text, each.origin) for name, text in given.items()}
        sample = sample_of(
            system=parts["system"],
            scenario_id=parts["scenario"],
            condition=Condition(language=parts["language"], cue=parts["cue"]),
            seed=int(parts["seed"]) if "seed" in parts else None,
        )
        if not is_safe_id(sample.sample_id):
            raise InputError(
                f"{each.origin}: the sample id {sample.sample_id!r:.80}... is over 240 characters. "
                "Shorten its parts, or read the long one as the sentence."
            )
    return Placed(
        image=each.image,
        origin=each.origin,
        sample=held.as_held(sample),
        is_named_by_id=sample is each.named,
        system_name=values.get("system", sample.system),
        sentence=sentence,
        dimension=dimension_code(values.get("dimension"), f"{each.origin}: the dimension"),
        prompt=values.get("prompt"),
        prompt_is_embedded=each.prompt_is_embedded,
    )


def _numbered(placed: Iterable[Placed]) -> list[Placed]:
    numbers: dict[str, dict[str, int]] = defaultdict(dict)
    numbered = []
    for each in sorted(placed, key=lambda each: _in_natural_order(each.image.name)):
        old = each.sample
        cell = sample_of(old.system, old.scenario_id, old.condition).sample_id
        # By name, so that a folder and its zip file beside it count once.
        seed = numbers[cell].setdefault(each.image.name, len(numbers[cell]) + 1)
        sample = sample_of(old.system, old.scenario_id, old.condition, seed=seed)
        numbered.append(replace(each, sample=sample, is_named_by_id=False))
    return numbered


def _in_natural_order(name: str) -> str:
    """`2.png` comes before `10.png`, so that images added later keep the earlier numbers."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _one_image_each(placed: Iterable[Placed], layout: Layout) -> list[Placed]:
    """Copies of one file are one image. Two different images cannot be one sample."""
    first: dict[str, Placed] = {}
    for each in placed:
        other = first.setdefault(each.sample.sample_id, each)
        one, two = other.image, each.image
        if other is each or not two.path.is_file():
            continue
        if not one.path.is_file():
            first[each.sample.sample_id] = each
        elif not filecmp.cmp(one.path, two.path, shallow=False):
            seeds = {one.embedded.seed, two.embedded.seed} - {None}
            offers = {EMBEDDED: "repeats, by the seed inside each file"} if len(seeds) > 1 else {}
            offers[REPEAT] = "repeats, numbered in the order of their names"
            raise UnclearReadingError(
                f"{one.name} and {two.name} would both be the sample {each.sample.sample_id}. "
                "If they differ in system, scenario or cue, name that part in --pattern. If they "
                "are repeats of one prompt, give each a seed.",
                [
                    Reading(layout=words, options=layout.setting("seed", template).options)
                    for template, words in offers.items()
                ],
            )
    return list(first.values())


def _with_sentences(placed: Sequence[Placed], held: Held) -> list[Placed]:
    """A scenario with no sentence takes its one prompt that is in English and has no cue."""
    prompts: dict[str, set[str]] = defaultdict(set)
    described = {each.sample.scenario_id for each in placed if each.sentence}
    for each in placed:
        if each.prompt and each.sample.condition == _PLAIN and not each.is_named_by_id:
            prompts[each.sample.scenario_id].add(" ".join(each.prompt.split()))
    sentences = {
        scenario_id: texts.pop()
        for scenario_id, texts in prompts.items()
        if len(texts) == 1 and scenario_id not in described and not held.has_sentence(scenario_id)
    }
    return [
        replace(each, sentence=sentences[each.sample.scenario_id])
        if each.sample.scenario_id in sentences
        else each
        for each in placed
    ]


def _refuse_seeds_in_names(placed: Sequence[Placed], held: Held) -> None:
    """Such as the scenarios `cafe_seed1` and `cafe_seed2`."""
    first: dict[str, Placed] = {}
    for each in placed:
        sample = each.sample
        cell = sample_of(sample.system, sample.scenario_id, sample.condition).sample_id
        if not _SEED_INSIDE.search(cell):
            continue
        other = first.setdefault(_SEED_INSIDE.sub("", cell), each)
        if other.sample[1:] != sample[1:] and not held.samples({sample.sample_id}):
            raise InputError(
                f"{other.image.name} and {each.image.name} differ only in a seed, but would count "
                "as independent evidence. Name the seed in --pattern, as in "
                "{scenario}_seed{seed}, or end each sample id with __seed and its number."
            )


def _refuse_repeats_as_scenarios(placed: Sequence[Placed], held: Held) -> None:
    """Scenarios with one sentence are counted as one. Without a sentence, nothing would tell."""
    described = {each.sample.scenario_id for each in placed if each.sentence}
    first: dict[tuple[Condition, str], Placed] = {}
    for each in placed:
        scenario_id = each.sample.scenario_id
        if not each.prompt or scenario_id in described or held.has_sentence(scenario_id):
            continue
        other = first.setdefault((each.sample.condition, each.prompt), each)
        if other.sample.scenario_id != scenario_id:
            raise InputError(
                f"{other.image.name} and {each.image.name} have the same prompt, but would count "
                f"as two scenarios, {other.sample.scenario_id} and {scenario_id}. Name the part "
                "that tells them apart as {seed} in --pattern, or give each its sentence with "
                "--column."
            )
