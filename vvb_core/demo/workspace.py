"""Building the demo workspace from a seed, once, in the user's cache folder."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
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
FOCUSED_STUDY = "focused-example"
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
            build_demo(built := Workspace(unfinished), in_processes=in_processes)
            built.move_to(folder)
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

    with workspace.results.snapshot():
        _add_studies(workspace, {each.sample.sample_id: each for each in pictures}, seed)
    workspace.studies.close()


def _add_studies(workspace: Workspace, pictures: Mapping[str, Picture], seed: int) -> None:
    methods = tuple(f"{EVALUATION}/{method}" for method in METHODS)
    # Pages open on the newest finished study, so the paper's own design comes last.
    finished = {
        FOCUSED_STUDY: Design(seed=seed + 1, images=48, reviewers=9, focus=methods),
        FINISHED_STUDY: Design(seed=seed + 3, depth="all"),
    }
    answered: set[str] = set()
    for name, design in finished.items():
        draft = draft_study(workspace, design)
        create_study(workspace, name, draft, simulated_reviewers=True)
        answer_study(workspace, name, pictures)
        close_study(workspace, name)
        answered |= {image.sample.sample_id for image in draft.images}
    # A finished study that shared an image with the open one could not be presented.
    visits = (draft_study(workspace, Design(seed=each, images=4)) for each in count(seed + 4))
    visit = next(
        each for each in visits if answered.isdisjoint(i.sample.sample_id for i in each.images)
    )
    create_study(workspace, OPEN_STUDY, visit, open_link=True)


def _catalogue() -> Iterator[rows.Row]:
    added_at = datetime.now(UTC).replace(tzinfo=None).isoformat()
    yield rows.EvaluationRow(
        origin=_ORIGIN,
        evaluation=EVALUATION,
        verifiers=VERIFIERS,
        source="demo",
        added_at=added_at,
        proposers=VERIFIERS,
        simulated=True,
    )
    for scene in SCENES:
        yield rows.ScenarioRow(
            origin=_ORIGIN,
            scenario_id=scene.scenario_id,
            sentence=scene.sentence,
            source_dimension=scene.dimension,
            in_evaluation_set=True,
            domain=scene.domain,
        )
        yield rows.TranslationRow(
            origin=_ORIGIN, scenario_id=scene.scenario_id, language="zh_cn", sentence=scene.chinese
        )
        for condition in SHARED_CONDITIONS:
            sentence = scene.chinese if condition.language == "zh_cn" else scene.sentence
            prompt = render_prompt(sentence, condition)
            yield rows.PromptRow(
                origin=_ORIGIN,
                scenario_id=scene.scenario_id,
                language=condition.language,
                cue=condition.cue,
                prompt=prompt,
            )


def _picture_rows(picture: Picture, sha256: str, seed: int) -> list[rows.Row]:
    sample = picture.sample
    made: list[rows.Row] = [
        rows.SampleRow.of(_ORIGIN, sample, sha256),
        rows.ImageRow(origin=_ORIGIN, sha256=sha256, width=WIDTH, height=HEIGHT),
    ]
    for method in METHODS:
        assessment = assess(picture, method, seed)
        made += rows.assessment_rows(_ORIGIN, EVALUATION, sample.sample_id, method, assessment)
    return made
