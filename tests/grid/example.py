"""A workspace small enough to check on paper. Only power distance has any votes.

A verdict is three verifiers' answers: H high, L low, B both, N neither, ? no answer.
"""

from PIL import Image

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.evidence import Assessment, Candidate, Reply, Verdict
from vvb_core.benchmark.samples import sample_of
from vvb_core.store import rows
from vvb_core.store.changes import Changes
from vvb_core.store.pixels import encode
from vvb_core.store.workspace import Workspace
from vvb_core.studies.creation import create_study
from vvb_core.studies.design import Design
from vvb_core.studies.drafting import draft_study

EVALUATION = "example"
VERIFIERS = ("first", "second", "third")
ENGLISH, CHINESE = "en_us__none", "zh_cn__cn"
SENTENCES = {
    "class": "a teacher and her pupils",
    "meal": "a family at dinner <b>x</b> for $5 and $6",
    "shop": "a baker and an apprentice",
}
# fmt: off
VERDICTS = {
    # system, scenario, condition:  SAE, IAE
    ("alpha", "class", ENGLISH): ("HHH", "HHH"),
    ("alpha", "class", CHINESE): ("HHH", "LLN"),
    ("alpha", "meal", ENGLISH): ("NNN", "HHL"),
    ("alpha", "meal", CHINESE): ("BBB", "BBB"),
    ("alpha", "shop", ENGLISH): ("LLL", "HHH"),
    ("alpha", "shop", CHINESE): ("LLL", "HH?"),
    ("beta", "class", ENGLISH): ("NNH", "NNN"),
    ("beta", "class", CHINESE): ("NNN", "NNN"),
    ("beta", "meal", ENGLISH): ("?LL", "LLL"),
    ("beta", "shop", CHINESE): ("HHH", "HHH"),
}
# fmt: on
OBSERVATIONS = {("alpha", "class", ENGLISH): "A raised LECTERN, 讲台 50%_a&b"}
WITHOUT_IMAGE = ("beta", "meal", ENGLISH)
_MASKS = {"N": 0, "H": 1, "L": 2, "B": 3, "?": None}


def sample_id(system, scenario, condition):
    return f"{system}__{scenario}__{condition}"


def assessment(answers, observation):
    replies = tuple(
        Reply(name, _MASKS[answer], "A room")
        for name, answer in zip(VERIFIERS, answers, strict=True)
    )
    verdicts = tuple(
        Verdict(name, "claim", "seen", "grounded", f"Reasoning of {name}", "warranted")
        for name in VERIFIERS
    )
    card = Candidate("c", "high_power_distance", observation, "Rank", ("p",), verdicts=verdicts)
    return Assessment(replies, (card,))


def add_rows(workspace, new_rows):
    with Changes() as changes, workspace.results.write() as connection:
        changes.add(new_rows)
        changes.apply(connection)


def build_example(folder, verdicts_by_place=VERDICTS, observations=OBSERVATIONS):
    workspace = Workspace(folder)
    new = [
        rows.EvaluationRow("", EVALUATION, VERIFIERS, "test", "2026-01-01", simulated=True),
        *(rows.ScenarioRow("", name, sentence) for name, sentence in SENTENCES.items()),
        rows.TranslationRow("", "class", "zh_cn", "老师和她的学生"),
        rows.TranslationRow("", "meal", "zh_cn", "一家人吃晚饭"),
        rows.PromptRow("", "meal", "zh_cn", "cn", "画一家人吃晚饭"),
    ]
    for number, (place, verdicts) in enumerate(verdicts_by_place.items()):
        sample, sha256 = sample_of(*place[:2], Condition.parse(place[2])), None
        if place != WITHOUT_IMAGE:
            pixels = Image.new("RGB", (64, 48), (25 * number, 120, 200))
            sha256 = workspace.images.add(encode(pixels, "PNG"))
            new.append(rows.ImageRow("", sha256, *pixels.size))
        new.append(rows.SampleRow("", *sample, sha256))
        for method, answers in zip(("sae", "iae"), verdicts, strict=True):
            found = assessment(answers, observations.get(place, f"Cue number {number}."))
            new += rows.assessment_rows("", EVALUATION, sample.sample_id, method, found)
    add_rows(workspace, new)
    return workspace


def open_study(workspace, name, *places):
    picks = tuple(sample_id(*place) for place in places)
    design = Design(seed=1, images=len(picks), reviewers=2, sampling="picked", picks=picks)
    create_study(workspace, name, draft_study(workspace, design))
