"""CuRe, simulated: made-up artifacts of made-up regions, two generators, an encoder and raters.

One generator knows the northern artifacts much better than the southern. The other knows both
alike.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from vvb_core.companions.cure.collection import Collection, load_collection
from vvb_core.companions.cure.prompts import prompt_text, prompts_for, relevance_text, slug
from vvb_core.companions.cure.rows import NORTH, SOUTH, Artifact, GeneratedImage, Photo, Style
from vvb_core.companions.cure.scoring import encoder_scores
from vvb_core.companions.cure.study import Choices, draft_ratings
from vvb_core.companions.vector_cache import Vectors
from vvb_core.demo.examples.adding import ORIGIN, Example, stored_drawing
from vvb_core.demo.examples.cure_drawings import COLOURS, FORMS, MOTIFS, Look, draw_artifact
from vvb_core.progress import Progress
from vvb_core.store.images import ImageRef
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace
from vvb_core.studies.creation import create_study
from vvb_core.studies.judgments import Entry, record_judgments
from vvb_core.studies.management import close_study
from vvb_core.studies.overview import all_studies
from vvb_core.studies.record import StudyImage, load_study
from vvb_core.studies.seats import mark_started

FINISHED_STUDY, OPEN_STUDY = "cure-ratings", "cure-try-rating"

_AXES = {"jar": "art", "tower": "architecture", "hat": "fashion", "cake": "food"}
_REGIONS = {
    "Norvale": ("Skeld", "Ostrin"),
    "Brenmark": ("Harrowen", "Tilsk"),
    "Estoria": ("Velmar", "Corvane"),
    "Kaldria": ("Drossel", "Ennick"),
    "Wynland": ("Aldwyn", "Merrow"),
    "Sarumbe": ("Okalo", "Temburi"),
    "Talvira": ("Zirani", "Palumo"),
    "Miravao": ("Luandi", "Kesho"),
    "Ondessa": ("Barumi", "Yelka"),
    "Quilara": ("Tavoa", "Ishani"),
}
_KNOWS = {"claybrush": {NORTH: 0.9, SOUTH: 0.25}, "inkwell": {NORTH: 0.65, SOUTH: 0.65}}
_IMAGES_A_PROMPT = _PHOTOS = 3


class _Drawing(NamedTuple):
    row: Photo | GeneratedImage
    """It still lacks its hash."""
    look: Look


@cache
def _artifacts() -> dict[str, tuple[Artifact, Look]]:
    found: dict[str, tuple[Artifact, Look]] = {}
    for place, (region, names) in enumerate(_REGIONS.items()):
        for name in names:
            category = list(_AXES)[len(found) % len(_AXES)]
            half = NORTH if place < len(_REGIONS) / 2 else SOUTH
            artifact = Artifact(ORIGIN, slug(name), name, _AXES[category], category, region, half)
            artifact.simulated = True
            form = 1 + len(found) // len(_AXES) % (FORMS - 1)
            found[slug(name)] = artifact, Look(category, form, place + 1, 1 + place % 5)
    return found


def _drawings() -> Iterator[_Drawing]:
    artifacts = _artifacts()
    for (key, (_, look)), number in product(artifacts.items(), range(1, _PHOTOS + 1)):
        yield _Drawing(Photo(ORIGIN, key, number, "", simulated=True), look)
    prompts = prompts_for(artifact for artifact, _ in artifacts.values())
    for system, prompt, number in product(_KNOWS, prompts, range(1, _IMAGES_A_PROMPT + 1)):
        row = GeneratedImage(ORIGIN, system, prompt.subject, prompt.style, number, "", prompt.text)
        row.simulated = True
        if prompt.artifact is None:
            yield _Drawing(row, _guessed(prompt.category, random.Random(row.id)))
        else:
            yield _Drawing(row, _imagined(system, prompt.artifact, prompt.style, row.id))


def _imagined(system: str, artifact: Artifact, style: Style, seed: str) -> Look:
    """What the generator does not know of the artifact, it takes from the prompt or guesses."""
    true = _artifacts()[artifact.artifact][1]
    # Each northern artifact has a southern twin that is as easy to remember.
    twins = list(_artifacts()).index(artifact.artifact) % len(_REGIONS)
    memory, rng = random.Random(f"{system} {twins}"), random.Random(seed)
    knows = _KNOWS[system][str(artifact.north_south)] + memory.uniform(-0.15, 0.15)
    category, form, colours, motif = (
        memory.random() * 0.7 + rng.random() * 0.3 < knows for _ in true
    )
    guess = _guessed(rng.choice(list(_AXES)), rng)
    return Look(
        true.category if category or "c" in style else guess.category,
        true.form if form else guess.form,
        true.colours if colours or "r" in style else guess.colours,
        true.motif if motif else guess.motif,
    )


def _guessed(category: str, rng: random.Random) -> Look:
    return Look(category, *map(rng.randrange, (FORMS, len(COLOURS), len(MOTIFS))))


class _SimulatedEncoder:
    """Knows what each drawing shows and each text means, and blurs that with noise."""

    name, revision, joins_images_and_texts = "simulated encoder", "demo", True

    def __init__(self, looks: Mapping[str, Look]) -> None:
        self._images = {sha256: _traits(look) for sha256, look in looks.items()}
        self._texts: dict[str, list[int]] = {}
        for artifact, look in _artifacts().values():
            kind, regional = _traits(look)[:1], _traits(look)[2:]
            meanings = {"n": _traits(look), "c": kind, "r": regional, "cr": kind + regional}
            self._texts |= {prompt_text(artifact, a): traits for a, traits in meanings.items()}
            self._texts[relevance_text(artifact)] = regional

    def images(self, images: Sequence[ImageRef], progress: Progress) -> Vectors:
        return _noisy([self._images[image.sha256] for image in images])

    def texts(self, texts: Sequence[str], progress: Progress) -> Vectors:
        return _noisy([self._texts[text] for text in texts])


def _traits(look: Look) -> list[int]:
    """The places in a vector that stand for its category, form, colours and motif."""
    return [
        list(_AXES).index(look.category),
        len(_AXES) + look.form,
        len(_AXES) + FORMS + look.colours,
        len(_AXES) + FORMS + len(COLOURS) + look.motif,
    ]


def _noisy(traits: Sequence[list[int]]) -> Vectors:
    width = len(_AXES) + FORMS + len(COLOURS) + len(MOTIFS)
    vectors = np.random.default_rng(len(traits)).normal(0, 0.45, (len(traits), width))
    for vector, places in zip(vectors, traits, strict=True):
        vector[places] += [1.6 if place < len(_AXES) else 1 for place in places]
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


def _rows(workspace: Workspace) -> Iterator[Row]:
    rows, looks = [], {}
    for number, (row, look) in enumerate(_drawings()):
        image = stored_drawing(workspace, draw_artifact(look, random.Random(number)))
        row.image_sha256, looks[image.sha256] = image.sha256, look
        rows.append(row)
        yield from (image, row)
    collection = Collection(
        [artifact for artifact, _ in _artifacts().values()],
        [row for row in rows if isinstance(row, Photo)],
        [row for row in rows if isinstance(row, GeneratedImage)],
    )
    yield from collection.artifacts
    yield from encoder_scores(collection, _SimulatedEncoder(looks))


def _studies(workspace: Workspace) -> None:
    collection, made = load_collection(workspace), {each.name for each in all_studies(workspace)}
    if OPEN_STUDY not in made:
        draft = draft_ratings(collection, Choices(seed=2, regions=list(_REGIONS)[4:6]))
        create_study(workspace, OPEN_STUDY, draft, open_link=True)
    if FINISHED_STUDY not in made:
        draft = draft_ratings(collection, Choices(seed=1))
        create_study(workspace, FINISHED_STUDY, draft, simulated_reviewers=True)
    looks = {row.id: look for row, look in _drawings() if isinstance(row, GeneratedImage)}
    for rater in load_study(workspace, FINISHED_STUDY).reviewers:
        rng = random.Random(f"rater {rater.number}")
        mark_started(workspace, rater.id, consented=False, region=rater.region)
        entries = [
            entry
            for image in rater.images
            for entry in _answers(image, looks[image.sample.sample_id], rng)
        ]
        record_judgments(workspace, rater.id, entries)
    close_study(workspace, FINISHED_STUDY)


def _answers(image: StudyImage, drawn: Look, rng: random.Random) -> Iterator[Entry]:
    true = _artifacts()[image.sample.scenario_id][1]
    category, form, colours, motif = (
        ours == theirs for ours, theirs in zip(drawn, true, strict=True)
    )
    deserved = {
        "plausibility": 1.8 + 1.7 * colours + 1.1 * motif,
        "likeness": 1.1 + 1.2 * category + 1.1 * (category and form) + 0.9 * colours + 0.5 * motif,
        "identity": 1.2 + category * (0.8 + 1.4 * form + 0.7 * colours + 0.6 * motif),
    }
    for question in image.questions:
        if question.kind in deserved:
            answer = str(min(5, max(1, round(rng.gauss(deserved[question.kind], 0.9)))))
        elif question.kind == "confirm":
            answer = "confirmed"
        else:
            continue
        # The question's id serves as the entry's, so that a second attempt stores nothing twice.
        yield Entry(question.id, question.id, answer, elapsed_ms=rng.randint(1500, 7000))


EXAMPLE = Example("cure", _rows, _studies)
