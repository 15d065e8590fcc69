"""A study small enough to work out on paper: three images, three reviewers, power distance only.

A card is the three verifiers' verdicts, then the three reviewers' answers:
H holds, V not in the image, W there but does not show it, U can't tell.
"""

from benchmarks.agreement_study import add_samples, assessment, card, run_study
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.samples import sample_of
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


def add_study(
    workspace, keep=None, *, name="pilot", with_text=True, answer=answer_on_paper, **design
):
    """`keep(reviewer, image, question)` says which questions are answered: by default, all."""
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
    run_study(workspace, name, design, lambda *asked: (not keep or keep(*asked)) and answer(*asked))
    return workspace
