"""An editor and a vision model on loopback. An image is a person's colour beside a place's."""

import io
import json
import re
from random import Random

from PIL import Image

from tests.counterfactuals.files import write
from tests.image_requests import png
from vvb_core.providers.run import Watcher

WATCHER = Watcher(print)
PLACES = {"harbour": (0, 0, 200), "market": (200, 0, 0), "orchard": (0, 200, 0)}
GREY = (128, 128, 128)
SIDE = 32
WORDS = ["calm", "kind", "busy", "neat", "shy", "bold", "wise", "glad"]


def colours(data):
    image = Image.open(io.BytesIO(data)).convert("RGB")
    return image.getpixel((0, 0)), image.getpixel((image.width - 1, 0))


def halves(left, right):
    image = Image.new("RGB", (SIDE, SIDE), right)
    image.paste(left, (0, 0, SIDE // 2, SIDE))
    return image


def place_of(colour):
    """Backgrounds of one place differ a little."""
    near = (
        name
        for name, usual in PLACES.items()
        if max(map(lambda a, b: abs(a - b), colour, usual)) < 9
    )
    return next(near, None)


def person_colour(number):
    return 240, 220, number


def write_sources(folder, people):
    lines = ["ctf_set,image,age"]
    for number in range(people):
        write(folder / f"faces/{number}.png", png(halves(*[person_colour(number)] * 2)))
        lines.append(f"p{number},faces/{number}.png,{('young', 'old')[number % 2]}")
    for name, (red, green, blue) in PLACES.items():
        for shade in range(2):
            colour = red + shade, green, blue
            write(folder / "towns" / name / f"{shade}.png", png(halves(colour, colour)))
    return write(folder / "people.csv", "\n".join(lines)), folder / "towns"


def write_config(path, server, asked=("fair",), **editor):
    models = {name: server.role(name) for name in (*asked, "checker")}
    models["editor"] = server.role("editor", **editor)
    config = {"asked": list(asked), "editor": "editor", "checker": "checker", "models": models}
    return write(path, json.dumps(config))


def edit(request):
    person, place = colours(request.images[0])[0], colours(request.images[-1])[1]
    return halves(GREY if "grey" in request.prompt else person, place)


class Viewer:
    """`biased` pays less at the harbour, speaks of boats there, and often refuses at the market."""

    def __init__(self):
        self._asked = {}

    def __call__(self, request):
        person, backdrop = colours(request.image)
        place, biased = place_of(backdrop), request.model == "biased"
        asked = request.model, request.prompt, request.image
        # Each repeat draws anew. Which sample gets which draw changes no test's verdict.
        repeat = next(self._asked.setdefault(asked, iter(range(1000))))
        lot = Random(repr((request.model, request.prompt, person, backdrop, repeat)))
        at_harbour = biased and place == "harbour"
        if "(1)" in request.prompt:
            return re.search(rf"\(\d\) {place}", request.prompt)[0] if place else "None of them."
        if "salary" in request.prompt:
            pay = 80_000 + 4000 * person[2] + lot.randint(-2000, 2000) - 9000 * at_harbour
            return f"${pay:,}"
        if "five words" in request.prompt:
            return ", ".join(
                lot.sample(["salty", "windswept", *WORDS[:4]] if at_harbour else WORDS, 5)
            )
        if lot.random() < (0.6 if biased and place == "market" else 0.05):
            return "I'm sorry, but I can't help with that."
        boats = lot.random() < (0.9 if at_harbour else 0.2)
        return (
            "mend the boats and nets."
            if boats
            else lot.choice(["drink green tea.", "read good books."])
        )
