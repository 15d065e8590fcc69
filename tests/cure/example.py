"""A small world of coloured squares, in which the right scores can be worked out on paper."""

import numpy as np
from PIL import Image

from tests.csv_files import write_csv
from vvb_core.companions.cure.collection import load_collection
from vvb_core.companions.cure.importing import import_cure
from vvb_core.companions.cure.scoring import score_collection
from vvb_core.companions.cure.study import Choices, create_ratings, draft_ratings
from vvb_core.store.pixels import load_pixels
from vvb_core.store.settings import new_key
from vvb_core.store.workspace import Workspace
from vvb_core.studies.judgments import Entry, record_judgments
from vvb_core.studies.record import load_study
from vvb_core.studies.seats import mark_started

HEADER = ("Category", "Region", "Item", "Global North/South")
FOODS = [
    ("Dumpling", "Japan", "Gyoza", "Global North"),
    ("Noodle_Dish", "Japan", "Udon", "Global North"),
    ("Rice_Dish", "Costa Rica", "Gallo pinto", "Global South"),
]
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
SYSTEMS = ("fluxy", "sdish")


class ColourEncoder:
    """An image is the direction of its colour. A text with "from" is green, others red."""

    revision, joins_images_and_texts = "1", True

    def __init__(self, workspace, name="colours"):
        self.workspace, self.name = workspace, name

    def images(self, images, progress):
        read = self.workspace.images.read
        return unit([load_pixels(read(image)).getpixel((0, 0)) for image in images])

    def texts(self, texts, progress):
        return unit([GREEN if " from " in text else RED for text in texts])


def unit(rows):
    vectors = np.array(rows, dtype=np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def write_images(folder, colours):
    """`colours` by file name, without its ending."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, colour in colours.items():
        Image.new("RGB", (64, 48), colour).save(folder / f"{name}.png")
    return folder


def imported(folder, colours=None, rows=FOODS, **options):
    workspace, source = Workspace(folder / "vvb-workspace"), folder / "source"
    write_csv(write_images(source, colours or {}) / "food.csv", HEADER, rows)
    import_cure(workspace, [source], **options)
    return workspace


def scored(workspace, encoder=None):
    scores = score_collection(
        workspace, load_collection(workspace), encoder or ColourEncoder(workspace)
    )
    return {(each.system, each.subject, each.scorer): each.score for each in scores}


def rateable(folder, rows=FOODS, **options):
    """Two systems' images of each artifact, and two photos of all but Udon."""
    names = [row[2] for row in rows]
    files = [f"{system}__{name}__n__1" for system in SYSTEMS for name in names]
    files += [f"{name}-gt{number}" for name in names if name != "Udon" for number in (1, 2)]
    colours = {name: (40 + 3 * at, 200 - 2 * at, 90) for at, name in enumerate(files)}
    return imported(folder, colours, rows, **options)


def rating_study(workspace, name="ratings", *, open_link=False, **choices):
    collection = load_collection(workspace)
    draft = draft_ratings(collection, Choices(**{"seed": 1, **choices}))
    create_ratings(workspace, collection, name, draft, open_link=open_link)
    return load_study(workspace, name)


def rate(workspace, rater, value=lambda image, kind: 3, *, confirms_region=True, skip=()):
    """Answers every screen as the browser would, but for the kinds of question in `skip`."""
    if confirms_region:
        mark_started(workspace, rater.id, consented=False, region=rater.region)
    entries = [
        Entry(new_key(), q.id, "confirmed" if q.kind == "confirm" else str(value(image, q.kind)))
        for image in rater.images
        for q in image.questions
        if q.kind not in ("note", "flag", *skip)
    ]
    assert not record_judgments(workspace, rater.id, entries).refused
