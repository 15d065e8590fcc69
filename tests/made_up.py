"""Small inputs whose right results can be worked out on paper."""

import gzip
import io
import json
from pathlib import Path

from PIL import Image

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY, ORIENTATIONS
from vvb_core.benchmark.evidence import Assessment, Candidate, Reply, Verdict, vote_mask
from vvb_core.benchmark.samples import parse_sample_id
from vvb_core.store import rows
from vvb_core.store.changes import Changes
from vvb_core.store.settings import new_key
from vvb_core.store.workspace import Workspace
from vvb_core.studies.creation import create_study
from vvb_core.studies.design import Design
from vvb_core.studies.drafting import draft_study
from vvb_core.studies.judgments import Entry, record_judgments
from vvb_core.studies.record import load_study

VERIFIERS = ("judge_one", "judge_two", "judge_three")
HIGH, LOW = "high_power_distance", "low_power_distance"


def picture(number=0, size=(64, 48), image_format="PNG", **options):
    buffer = io.BytesIO()
    colour = (number % 256, 40 + number // 256, 200)
    Image.new("RGB", size, colour).save(buffer, image_format, **options)
    return buffer.getvalue()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_lines(path, records):
    return write(path, "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records))


def write_votes(path, votes, **more):
    """`votes` maps a sample id to the orientations that all verifiers support, SAE's then IAE's."""
    listed = [
        {"id": name, "votes": [[[int(e.key in yes) for e in ORIENTATIONS]] * 3 for yes in methods]}
        for name, methods in votes.items()
    ]
    document = {"verifier_order": VERIFIERS, "rows": listed, **more}
    return write(path, gzip.compress(json.dumps(document).encode()))


def assessment(cards, supported=()):
    """`cards` maps an orientation to observations. All verifiers support `supported`."""

    def verdicts(end):
        warrant = "warranted" if end in supported else "not_warranted"
        return tuple(
            Verdict(v, "claim", "I saw it", "grounded", "I think", warrant) for v in VERIFIERS
        )

    candidates = tuple(
        Candidate(
            f"C-{end}-{place}", end, text, "So it seems.", VERIFIERS[:1], False, verdicts(end)
        )
        for end, texts in cards.items()
        for place, text in enumerate(texts)
    )
    yes = vote_mask(ORIENTATION_BY_KEY[end] for end in supported)
    return Assessment(tuple(Reply(each, yes, "A room.") for each in VERIFIERS), candidates)


def usual_assessments(number):
    """Power distance has SAE: 2 high cards, 1 low; IAE: 1 high. SAE says high; IAE says nothing."""
    anticipated = {
        HIGH: [f"might bow {number}", f"might kneel {number}"],
        LOW: [f"might argue {number}"],
    }
    return {
        "sae": assessment(anticipated, [HIGH]),
        "iae": assessment({HIGH: [f"stands above {number}"]}),
    }


def evaluated_workspace(folder, samples=4, assess=usual_assessments, draw=picture):
    """`samples` is a list of sample ids, or how many to make, each of a scenario of its own."""
    if isinstance(samples, int):
        samples = [f"painter__s{number:03}__en_us__none" for number in range(samples)]
    workspace = Workspace(folder)
    with Changes() as changes:
        if assess:
            changes.add([rows.EvaluationRow("test", "trial", VERIFIERS, "test", "2026-01-01")])
        for number, sample in enumerate(map(parse_sample_id, samples)):
            sha256 = workspace.images.add(draw(number))
            changes.add(
                [
                    rows.ScenarioRow("test", sample.scenario_id, "two people in a room"),
                    rows.SampleRow.of("test", sample, sha256),
                    rows.ImageRow("test", sha256, 64, 48),
                ]
            )
            for method, each in assess(number).items() if assess else ():
                changes.add(rows.assessment_rows("test", "trial", sample.sample_id, method, each))
        with workspace.results.write() as connection:
            changes.apply(connection)
    return workspace


def unevaluated_workspace(folder, samples=4):
    return evaluated_workspace(folder, samples, assess=None)


def new_study(workspace, name="pilot", *, open_link=False, **choices):
    design = Design(**{"seed": 1, "images": 2, "reviewers": 3, "practice": False, **choices})
    create_study(workspace, name, draft_study(workspace, design), open_link=open_link)
    return load_study(workspace, name)


def observation(image, question):
    return "".join(card.observation for card in question.candidates(image.assessments))


def answer(workspace, reviewer, question, given, text=None):
    """Answers as a browser that is up to date would."""
    fresh = next(r for r in load_study(workspace, "pilot").reviewers if r.id == reviewer.id)
    standing = fresh.judgments.get(question.id)
    entry = Entry(new_key(), question.id, given, text, standing and standing.entry_id)
    assert record_judgments(workspace, reviewer.id, [entry]).stored == [entry.id]


def answer_all(workspace, reviewer, choose=lambda image, question: "not_visible", **fields):
    """Answers every card, cell and orientation, and confirms every screen."""
    entries = [
        Entry(new_key(), q.id, "confirmed" if q.kind == "confirm" else choose(image, q), **fields)
        for image in reviewer.images
        for q in image.questions
        if q.kind in ("card", "cell", "orientation", "confirm")
    ]
    assert not record_judgments(workspace, reviewer.id, entries).refused


def files_in(folder):
    return sorted(p.relative_to(folder).as_posix() for p in Path(folder).rglob("*") if p.is_file())
