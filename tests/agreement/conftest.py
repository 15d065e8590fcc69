"""A study small enough to work out on paper: three images, three reviewers, power distance only.

A card is the three verifiers' verdicts, then the three reviewers' answers:
H holds, V not in the image, W there but does not show it, U can't tell.
"""

import pytest

from benchmarks.agreement_study import add_samples, assessment, card, random_study, run_study
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.samples import sample_of
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design

HIGH, LOW = ORIENTATIONS[:2]
WORDS = {"H": "holds", "V": "not_visible", "W": "not_warranted", "U": "unsure"}
OBSERVATION = "<b>x</b> $5 and $6 ![a](b) 50%_a&b {{X}}"
CARDS = {
    ("alpha", "class"): {"sae": (HIGH, "HHH", "HHV"), "iae": (HIGH, "HHW", "HHH")},
    ("alpha", "meal"): {"sae": (LOW, "HHV", "VWU"), "iae": (HIGH, "HHH", "HHW")},
    ("beta", "meal"): {"sae": (HIGH, "VVH", "HHV"), "iae": (LOW, "WWW", "UUW")},
}


def answer_on_paper(reviewer, image, question):
    if question.kind == "card":
        answers = CARDS[image.sample.system, image.sample.scenario_id][question.method][2]
        return WORDS[answers[reviewer.number - 1]]
    return "confirmed" if question.kind == "confirm" else None


@pytest.fixture
def paper_study(tmp_path):
    """Makes the study `pilot`, in the workspace that the `vvb` fixture uses."""
    workspace = Workspace(tmp_path / "vvb-workspace")

    def make(keep=lambda *asked: True, *, name="pilot", with_text=True, answer=None, **design):
        samples = {
            sample_of(*place, Condition("en_us", "none")): {
                method: assessment(
                    card(end, [WORDS[each] for each in verdicts], observation=OBSERVATION),
                    with_text=with_text,
                )
                for method, (end, verdicts, _) in methods.items()
            }
            for place, methods in CARDS.items()
        }
        add_samples(workspace, samples)
        design = Design(**{"seed": 7, "images": 3, "reviewers": 3, "depth": "all"} | design)
        answer = answer or answer_on_paper
        run_study(workspace, name, design, lambda *asked: keep(*asked) and answer(*asked))
        return workspace

    yield make
    workspace.studies.close()


@pytest.fixture(scope="session")
def twenty_images(tmp_path_factory):
    """Not to be changed."""
    workspace = Workspace(tmp_path_factory.mktemp("twenty"))
    random_study(workspace, "pilot", Design(seed=3, depth="all"), scenarios=15, systems=3)
    return workspace


@pytest.fixture(scope="session")
def twenty_report(twenty_images):
    return study_report(twenty_images, "pilot")
