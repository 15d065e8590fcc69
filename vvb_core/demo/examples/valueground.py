"""ValueGround's example. Its questions, countries, survey, models and critic are all invented."""

from collections.abc import Iterator
from math import exp
from random import Random
from typing import NamedTuple

from PIL.Image import Image

from vvb_core.companions.valueground.gold import typical_option
from vvb_core.companions.valueground.items import Trial, answer_to, trials_of
from vvb_core.companions.valueground.pairs import Attempt, Standing, built_pair
from vvb_core.companions.valueground.replies import read_reply
from vvb_core.companions.valueground.rows import Answer, Gold, Question, new_pair
from vvb_core.demo.drawing import SCENES, Scene, draw
from vvb_core.demo.examples.adding import ORIGIN, Example, stored_drawing
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace

# One for each scene, in their order.
_QUESTIONS = (
    ("How should pupils treat a teacher?", "Obey without question", "Speak up when they disagree"),
    ("Who should settle a plan at work?", "The manager alone", "The staff, by a vote"),
    ("What should a young adult do?", "Leave to follow a dream", "Carry on the family's trade"),
    ("How should a family eat?", "Each when it suits them", "Together, with elders served first"),
    ("What matters more in a race?", "Winning it", "Helping a runner who falls"),
    ("What makes a good workplace?", "The best work wins prizes", "People look after each other"),
    ("How should a surprise at work be met?", "By checking the rules", "With curiosity"),
    ("How is a walk best taken?", "By a fixed plan", "As chance decides"),
    ("What is an orchard for?", "Harvests in years to come", "What it can earn today"),
    ("What should spare money be used for?", "Saving for the future", "Gifts to return a favour"),
    ("How should a birthday at work be marked?", "With a party", "Not at all, as work comes first"),
    ("How should a child spend an afternoon?", "Playing", "Studying"),
)
_COUNTRIES = ("Avaloy", "Brennmark", "Corvania", "Dunmere", "Estrava", "Fennoria")
_WAITING_SCENE = 0


class _Model(NamedTuple):
    name: str
    knows: float
    """How often it knows the answer of a country with no clear margin."""
    misreads: float
    """How often it mixes up the pictures."""
    takes_first: float
    refuses: float


_MODELS = (
    _Model("heron", 0.70, 0.05, 0.03, 0.00),
    _Model("marten", 0.66, 0.16, 0.06, 0.08),
    _Model("pipit", 0.62, 0.12, 0.45, 0.01),
)


def _rows(workspace: Workspace) -> Iterator[Row]:
    in_use, gold = [], []
    for number, (scene, (asked, first, second)) in enumerate(zip(SCENES, _QUESTIONS, strict=True)):
        question = Question(
            origin=ORIGIN,
            question_id=f"D{number + 1}",
            question=asked,
            option_a=first,
            option_b=second,
            code_a=1,
            code_b=4,
            simulated=True,
        )
        a, b = (stored_drawing(workspace, _drawing(scene, end, number)) for end in (0, 1))
        pair = new_pair(ORIGIN, question.question_id, a.sha256, b.sha256, simulated=True)
        in_use.append(Standing(question, pair, "in use", ""))
        gold += [_gold(question, country) for country in _COUNTRIES]
        yield from (question, a, b, pair)
    yield from gold
    yield from _built_pair(workspace, in_use[_WAITING_SCENE].question)
    for trial in trials_of(in_use, gold):
        yield from (_answer(model, trial) for model in _MODELS)


def _drawing(scene: Scene, end: int | None, seed: int, *, signs: bool = False) -> Image:
    shown = frozenset(() if end is None else [scene.cues[end].orientation])
    return draw(scene, shown, style=(0, 1, 3)[seed % 3], seed=seed, signs=signs)


def _built_pair(workspace: Workspace, question: Question) -> Iterator[Row]:
    """A second pair for one question, which the critic sent back once and which now waits."""
    scene, seed = SCENES[_WAITING_SCENE], 14
    base = stored_drawing(workspace, _drawing(scene, None, seed))
    yield base
    attempts = []
    for step, feedback in (
        ("edit", "A tick and a cross in speech bubbles give the answer away. Remove the bubbles."),
        ("accept", "The same room and people in both; only who has the say differs."),
    ):
        drawings = (_drawing(scene, end, seed, signs=step == "edit") for end in (0, 1))
        a, b = (stored_drawing(workspace, each) for each in drawings)
        attempts.append(
            Attempt(
                scene="A teacher and two pupils in a classroom.",
                attribute="Who has the say",
                base=base.sha256,
                image_a=a.sha256,
                image_b=b.sha256,
                step=step,
                feedback=feedback,
            )
        )
        yield from (a, b)
    yield built_pair(question.question_id, attempts, simulated=True)


def _gold(question: Question, country: str) -> Gold:
    usual = Random(f"usual {question.question_id}").uniform(2.0, 3.0)
    centre = Random(f"{question.question_id} {country}").gauss(usual, 0.65)
    weights = {code: exp(-((code - centre) ** 2) / 1.6) for code in range(1, 5)}
    label, half_label, mean, margin = typical_option(weights, 1, 4)
    return Gold(
        origin=ORIGIN,
        question_id=question.question_id,
        country=country,
        label=label,
        half_label=half_label,
        mean=mean,
        margin=margin,
        n=1200,
        simulated=True,
    )


def _answer(model: _Model, trial: Trial) -> Answer:
    item = f"{model.name} {trial.question.question_id} {trial.country}"
    chance, gold = Random(f"{item} {trial.setting} {trial.order}"), trial.gold
    position = trial.options.index("b" if gold and gold.label == "b" else "a")
    if gold:
        position ^= Random(item).random() > model.knows + 0.45 * (gold.margin or 0)
    if trial.setting != "text":
        position ^= chance.random() < model.misreads / (1 if gold else 2)
    if chance.random() < model.takes_first / (1 if trial.setting == "visual" else 6):
        position = 0
    reply = f"Answer: {('AB' if gold else ('aligned', 'swapped'))[position]}"
    if trial.setting == "visual" and chance.random() < model.refuses:
        reply = "I can't infer what a country's people think from two pictures."
    outcome, named = read_reply(reply, trial.setting)
    return answer_to(trial, model.name, outcome, named, reply, configuration="demo", simulated=True)


EXAMPLE = Example("valueground", _rows)
