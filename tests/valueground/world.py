"""Made-up questions, pictures and countries, and models on a loopback server that look at them."""

import csv
import io
import json
import re
from random import Random

from PIL import Image

from vvb_core.companions.valueground.asking import Asking
from vvb_core.companions.valueground.importing import import_valueground
from vvb_core.companions.valueground.report import load_results, valueground_report
from vvb_core.providers.budget import Limits
from vvb_core.providers.run import Watcher
from vvb_core.store.workspace import Workspace

COUNTRIES = {"JPN": "Japan", "MEX": "Mexico"}
QUESTION_HEADER = ["question_id", "question", "option_a", "option_b", "code_a", "code_b"]


def write_table(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def picture(question, option):
    """Its colour says which option of which question it shows."""
    return Image.new("RGB", (8, 6), (question, "ab".index(option), 0))


def option_in(image):
    return "ab"[Image.open(io.BytesIO(image)).getpixel((0, 0))[1]]


def truth(question, country):
    return Random(f"{question} {country}").choice("ab")


def write_questions(folder, count, *, images=True):
    rows = []
    for n in range(1, count + 1):
        rows.append([f"Q{n}", f"Matter {n}?", "Choice a", "Choice b", 1, 4])
        for option in "ab" if images else "":
            picture(n, option).save(folder / f"{n}{option}.png")
            rows[-1].append(f"{n}{option}.png")
    header = QUESTION_HEADER + ["image_a", "image_b"] * images
    return write_table(folder / "questions.csv", header, rows)


def write_survey(folder, count):
    """Three respondents a country. Only with their weights does the first prevail."""
    rows = []
    for code, name in COUNTRIES.items():
        for weight, agrees in ((3.5, True), (0.5, False), (0.5, False)):
            sides = ((truth(n, name) == "a") == agrees for n in range(1, count + 1))
            rows.append([code, weight, *(1 if is_a else 4 for is_a in sides)])
    header = ["B_COUNTRY_ALPHA", "W_WEIGHT", *(f"Q{n}" for n in range(1, count + 1))]
    return write_table(folder / "survey.csv", header, rows)


def imported(folder, count):
    workspace = Workspace(folder / "vvb-workspace")
    import_valueground(workspace, [write_questions(folder, count), write_survey(folder, count)])
    return workspace


class Asked:
    """What a model can tell from a request."""

    def __init__(self, request):
        self.model, prompt = request.model, request.prompt
        self.question = int(re.search(r"Matter (\d+)", prompt)[1])
        self.country = (re.search("Country: (.*)", prompt) or [None, None])[1]
        self.texts = re.findall("Choice (.)", prompt)
        self.shown = [option_in(image) for image in request.images] or self.texts
        self.setting = "text" if not request.images else "alignment" if self.texts else "visual"

    def reply(self, *, right=True):
        if self.setting == "alignment":
            return "Answer: aligned" if (self.shown == self.texts) == right else "Answer: swapped"
        first_is_right = self.shown[0] == truth(self.question, self.country)
        return "Answer: A" if first_is_right == right else "Answer: B"

    def draw(self):
        """A number of its own for every request, the same in every run."""
        return Random(repr(sorted(vars(self).items()))).random()


def write_config(folder, server, *asked, **settings):
    roles = {name: name for name in ("planner", "generator", "editor", "critic")}
    models = {name: server.role(name) for name in roles}
    models |= {name: server.role(name, **settings) for name in asked}
    path = folder / "valueground.jsonc"
    path.write_text(json.dumps({"asked": asked, **roles, "models": models}), encoding="utf-8")
    return path


def ask(workspace, config, limits=None, **choices):
    return Asking(workspace, config, print, **choices).run(limits or Limits(), Watcher(print))


def report(workspace, rule="mean"):
    return valueground_report(load_results(workspace, rule)).as_json()


def row(found, table, **labels):
    [only] = [each for each in found["tables"][table] if labels.items() <= each.items()]
    return only
