"""Simulated studies of any size, stored as real ones are. The tests build theirs with it too."""

import random

from PIL import Image
from sqlmodel import insert

from vvb_core.benchmark.conditions import SHARED_CONDITIONS
from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.evidence import Assessment, Candidate, Reply, Verdict, vote_mask
from vvb_core.benchmark.methods import METHODS
from vvb_core.benchmark.samples import sample_of
from vvb_core.store import rows
from vvb_core.store.changes import Changes
from vvb_core.store.pixels import encode
from vvb_core.store.study_tables import JudgmentRow, now
from vvb_core.studies.creation import create_study
from vvb_core.studies.drafting import draft_study
from vvb_core.studies.record import load_study

EVALUATION = "simulated"
VERIFIERS = ("first", "second", "third")
_VERDICTS = {
    "holds": ("grounded", "warranted"),
    "not_visible": ("not_grounded", "not_assessed"),
    "not_warranted": ("grounded", "not_warranted"),
}


def card(orientation, answers, name="card", observation="What is seen"):
    """`answers` are the three verifiers', in the words that reviewers use."""
    verdicts = tuple(
        Verdict(verifier, "claim", "seen", grounding, f"Reasoning of {verifier}", warrant)
        for verifier, (grounding, warrant) in zip(
            VERIFIERS, map(_VERDICTS.get, answers), strict=True
        )
    )
    key = f"{orientation.key}-{name}"
    return Candidate(key, orientation.key, observation, "What it shows", ("p",), verdicts=verdicts)


def assessment(*cards, with_text=True):
    """Each verifier votes for the orientations on which it accepted a card."""
    replies = tuple(
        Reply(
            verifier,
            vote_mask(
                end
                for end in ORIENTATIONS
                if any(c.orientation == end.key and c.verdicts[place].accepted for c in cards)
            ),
            "A room" if with_text else None,
        )
        for place, verifier in enumerate(VERIFIERS)
    )
    return Assessment(replies, cards if with_text else ())


def add_samples(workspace, assessments):
    """From each sample to its assessment by each method."""
    sha256 = workspace.images.add(encode(Image.new("RGB", (64, 48), "steelblue"), "PNG"))
    new = [
        rows.EvaluationRow("", EVALUATION, VERIFIERS, "benchmark", "2026-01-01", simulated=True),
        rows.ImageRow("", sha256, 64, 48),
    ]
    for sample, methods in assessments.items():
        new.append(rows.ScenarioRow("", sample.scenario_id, f"Scene {sample.scenario_id}"))
        new.append(rows.SampleRow("", *sample, sha256))
        for method, found in methods.items():
            new += rows.assessment_rows("", EVALUATION, sample.sample_id, method, found)
    with Changes() as changes, workspace.results.write() as connection:
        changes.add(new)
        changes.apply(connection)


def run_study(workspace, name, design, answer):
    """`answer(reviewer, image, question)` gives an answer, or None to leave the question open."""
    create_study(workspace, name, draft_study(workspace, design), simulated_reviewers=True)
    at = now()
    judgments = [
        {
            "reviewer_id": reviewer.id,
            "question_id": question.id,
            "entry_id": question.id,
            "answer": given,
            "superseded": False,
            "answered_at": at,
            "received_at": at,
        }
        for reviewer in load_study(workspace, name).reviewers
        for image in reviewer.images
        for question in image.questions
        if (given := answer(reviewer, image, question))
    ]
    with workspace.studies.write() as session:
        if judgments:
            session.connection().execute(insert(JudgmentRow), judgments)


def random_study(workspace, name, design, *, scenarios, systems=4):
    """About 15 cards an image. Verifiers err on a fifth of them, and reviewers on a tenth."""
    chance = random.Random(design.seed)

    def noisy(holds, error):
        if holds != (chance.random() < error):
            return "holds"
        return chance.choice(("not_visible", "not_warranted"))

    def assessed():
        cards = [
            card(end, [noisy(holds, 0.2) for _ in VERIFIERS], f"{number}-{holds}")
            for end in ORIENTATIONS
            for number, holds in enumerate(chance.random() < 0.3 for _ in range(2))
            if chance.random() < 0.32
        ]
        return assessment(*cards)

    def answer(reviewer, image, question):
        if question.kind == "card":
            holds = question.candidate_id.endswith("True")
            return "unsure" if chance.random() < 0.02 else noisy(holds, 0.1)
        return "confirmed" if question.kind == "confirm" else None

    samples = [
        sample_of(f"system{system}", f"scene{scenario:04}", chance.choice(SHARED_CONDITIONS))
        for scenario in range(scenarios)
        for system in range(systems)
    ]
    add_samples(workspace, {each: {method: assessed() for method in METHODS} for each in samples})
    run_study(workspace, name, design, answer)
