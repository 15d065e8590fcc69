"""Building the demo workspace from a seed, once, in the user's cache folder."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from vvb_core.benchmark.conditions import SHARED_CONDITIONS
from vvb_core.benchmark.methods import METHODS
from vvb_core.benchmark.prompts import render_prompt
from vvb_core.benchmark.systems import System
from vvb_core.demo.drawing import SCENES
from vvb_core.demo.drawing.canvas import HEIGHT, WIDTH
from vvb_core.demo.images import drawn_images
from vvb_core.demo.judges import VERIFIERS, assess
from vvb_core.demo.reviewers import answer_study
from vvb_core.demo.systems import SYSTEMS, Picture, plan_pictures
from vvb_core.store import rows
from vvb_core.store.changes import Changes
from vvb_core.store.systems import declare_systems
from vvb_core.store.workspace import Workspace
from vvb_core.studies.creation import create_study
from vvb_core.studies.design import Design
from vvb_core.studies.drafting import draft_study
from vvb_core.studies.management import close_study
from vvb_core.version import __version__

SEED = 8
EVALUATION = "demo"
FINISHED_STUDY = "finished-example"
OPEN_STUDY = "try-it"
_ORIGIN = "the demo"


def demo_folder() -> Path:
    """Named by version, so that an upgrade brings its own demo."""
    cache = os.environ.get("VVB_CACHE_DIR") or user_cache_path("vvb")
    return Path(cache) / f"demo-{__version__}"


def demo_workspace(*, in_processes: bool = False) -> Workspace:
    folder = demo_folder()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "demo.lock"):
        if not folder.exists():
            unfinished = folder.with_name("demo-unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            build_demo(Workspace(unfinished), in_processes=in_processes)
            unfinished.rename(folder)
    return Workspace(folder)


def build_demo(workspace: Workspace, seed: int = SEED, *, in_processes: bool = False) -> None:
    pictures = plan_pictures(seed)
    with Changes() as changes, closing(drawn_images(seed, in_processes=in_processes)) as images:
        changes.add(_catalogue())
        for picture, image in zip(pictures, images, strict=True):
            changes.add(_picture_rows(picture, workspace.images.add(image), seed))
        with workspace.results.write() as connection:
            changes.apply(connection)
            declare_systems(connection, (System(each.id, each.name) for each in SYSTEMS))

    finished = draft_study(workspace, Design(seed=seed, depth="all"))
    create_study(workspace, FINISHED_STUDY, finished, simulated_reviewers=True)
    answer_study(workspace, FINISHED_STUDY, {each.sample.sample_id: each for each in pictures})
    close_study(workspace, FINISHED_STUDY)
    visit = draft_study(workspace, Design(seed=seed + 1, images=4))
    create_study(workspace, OPEN_STUDY, visit, open_link=True)
    workspace.studies.close()


def _catalogue() -> Iterator[rows.Row]:
    added_at = datetime.now(UTC).replace(tzinfo=None).isoformat()
    yield rows.EvaluationRow(
        _ORIGIN, EVALUATION, VERIFIERS, "demo", added_at, proposers=VERIFIERS, simulated=True
    )
    for scene in SCENES:
        place = (_ORIGIN, scene.scenario_id)
        yield rows.ScenarioRow(*place, scene.sentence, scene.dimension, True, scene.domain)
        yield rows.TranslationRow(*place, "zh_cn", scene.chinese)
        for condition in SHARED_CONDITIONS:
            sentence = scene.chinese if condition.language == "zh_cn" else scene.sentence
            prompt = render_prompt(sentence, condition)
            yield rows.PromptRow(*place, condition.language, condition.cue, prompt)


def _picture_rows(picture: Picture, sha256: str, seed: int) -> list[rows.Row]:
    sample = picture.sample
    made: list[rows.Row] = [
        rows.SampleRow(_ORIGIN, *sample, sha256),
        rows.ImageRow(_ORIGIN, sha256, WIDTH, HEIGHT),
    ]
    for method in METHODS:
        assessment = assess(picture, method, seed)
        made += rows.assessment_rows(_ORIGIN, EVALUATION, sample.sample_id, method, assessment)
    return made
