import json
import random
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from filelock import FileLock

from tests.made_up import HIGH, answer_all, evaluated_workspace, files_in, new_study, picture, write
from tests.processes import PROCESSES
from tests.safekeeping.changes import removing, run_when_ready
from tests.safekeeping.contents import contents
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.errors import InputError, WorkspaceError
from vvb_core.importing.importer import import_files
from vvb_core.judges import default_source, list_judges, set_default_source
from vvb_core.store import removal
from vvb_core.store.images import ImageRef, content_hash
from vvb_core.store.integrity import check_workspace
from vvb_core.store.removal import preview_removal, remove
from vvb_core.store.removal_log import logged_removals
from vvb_core.store.removal_plan import ABOUT_SAMPLES, Target
from vvb_core.store.sqlite_file import SqliteFile
from vvb_core.store.systems import amend_system, list_systems
from vvb_core.store.workspace import Workspace

SAMPLES = [f"{system}__s{n}__en_us__none" for system in ("painter", "potter") for n in range(3)]
TARGETS = [
    Target("sample", SAMPLES[4]),
    Target("system", "potter"),
    Target("judge", "mine"),
    Target("evaluation", "trial"),
]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Two systems of three images, evaluated; a judge of the potter's; a study of two images."""
    made = evaluated_workspace(tmp_path_factory.mktemp("original"), SAMPLES)
    with made.results.write() as connection:
        connection.execute("INSERT INTO judges VALUES ('mine', 'mine.csv', NULL, '2026-01-01')")
        for sample in SAMPLES[3:]:
            row = ["mine", sample, HIGH, True, None]
            connection.execute("INSERT INTO judge_decisions VALUES (?, ?, ?, ?, ?)", row)
    for reviewer in new_study(made, sampling="picked", picks=(SAMPLES[0], SAMPLES[3])).reviewers:
        answer_all(made, reviewer)
    made.studies.close()
    return made.folder


@pytest.fixture
def workspace(original, tmp_path):
    return Workspace(shutil.copytree(original, tmp_path / "vvb-workspace"))


def held_images(workspace):
    return [n for n in range(6) if workspace.images.holds(content_hash(picture(n)))]


def results_of(folder):
    return {name: rows for name, rows in contents(folder).items() if name.startswith("results")}


def test_without_yes_it_says_what_would_go_and_changes_nothing(vvb, workspace):
    before = contents(workspace.folder), files_in(workspace.folder / "image-store")
    said = vvb("remove", "--system", "potter", expect=1).stdout
    # 3 images x 2 methods x 3 verifiers x 12 orientations.
    assert "Would remove the system potter: 3 samples, 216 votes" in said
    assert "The judge mine goes too" in said
    assert "The study pilot keeps its own copy of 1 such sample" in said
    assert (contents(workspace.folder), files_in(workspace.folder / "image-store")) == before


def test_a_removed_system_is_in_no_table_but_its_study_goes_on(vvb, workspace):
    amend_system(workspace, "painter", refines="potter")
    amend_system(workspace, "potter", name="The Potter")
    workspace.images.rendition(ImageRef(sha256 := content_hash(picture(4))), "thumbnail")
    answers = contents(workspace.folder)["studies.judgments"]
    assert "Removed the system potter" in vvb("remove", "--system", "potter", "--yes").stdout
    assert "potter" not in repr(results_of(workspace.folder)).lower()
    assert len(contents(workspace.folder)["results.vote_masks"]) == 6
    assert held_images(workspace) == [0, 1, 2, 3]  # The study shows number 3.
    assert not workspace.images.is_cached(sha256, "thumbnail")
    assert contents(workspace.folder)["studies.judgments"] == answers
    assert check_workspace(workspace).problems == []
    with workspace.results.read() as connection:
        assert [(each.id, each.refines) for each in list_systems(connection)] == [("painter", None)]
    (line,) = json.loads(vvb("remove", "--log", "--json").stdout)
    assert (line["kind"], line["name"], bool(line["finished_at"])) == ("system", "potter", True)


def test_a_study_still_reports_after_its_evaluation_is_removed(workspace):
    def agreement():
        references = study_report(workspace, "pilot").as_json()["references"]
        return {name: each["models"] for name, each in references.items()}

    before = agreement()
    set_default_source(workspace, "trial")
    remove(workspace, Target("evaluation", "trial"))
    assert agreement() == before
    assert ([each.name for each in list_judges(workspace)], default_source(workspace)) == (
        ["mine"],
        "mine",
    )
    assert "trial" not in repr(results_of(workspace.folder))
    assert held_images(workspace) == list(range(6))


def test_a_judge_may_be_a_table_or_one_method_but_not_a_study(workspace):
    for name, left in (("mine", ["trial/sae", "trial/iae"]), ("trial/sae", ["trial/iae"])):
        remove(workspace, Target("judge", name))
        assert [each.name for each in list_judges(workspace)] == left
    assert preview_removal(workspace, Target("judge", "trial/iae")).evaluations == ["trial"]
    with pytest.raises(InputError, match="vvb study delete"):
        remove(workspace, Target("judge", "pilot"))


def test_the_right_image_can_take_a_removed_ones_id_and_inherits_no_votes(workspace, tmp_path):
    remove(workspace, Target("sample", SAMPLES[4]))
    import_files(workspace, [write(tmp_path / f"{SAMPLES[4]}.png", picture(40))])
    tables = results_of(workspace.folder)
    naming = {name for name, rows in tables.items() if SAMPLES[4] in repr(rows)}
    assert naming - {"results.image_names"} == {"results.samples"}


def test_shared_linked_and_paid_for_images_stay(workspace, tmp_path):
    import_files(workspace, [write(tmp_path / "other__s1__en_us__none.png", picture(4))])
    linked = write(tmp_path / "potter__only__en_us__none.png", picture(50))
    import_files(workspace, [linked], link=True)
    (calls := SqliteFile.named(workspace.folder, "calls.sqlite")).bring_up_to_date()
    with closing(sqlite3.connect(calls.path)) as connection, connection:
        connection.execute(
            "INSERT INTO replies (call, role, role_sha256, stage, subject, prompt, model, "
            "response_format, content, finish_reason) VALUES (1, 1, 1, 1, 1, 1, 1, 1, ?, 'image')",
            [json.dumps({"sha256": content_hash(picture(5))})],
        )
    remove(workspace, Target("system", "potter"))
    assert held_images(workspace) == list(range(6))
    assert linked.read_bytes() == picture(50)
    assert "only" not in repr(results_of(workspace.folder))
    assert check_workspace(workspace).problems == []


def test_every_table_about_samples_is_known_to_removal(workspace):
    with workspace.results.read() as connection:
        tables = connection.execute(
            "SELECT table_name FROM duckdb_columns() JOIN duckdb_tables() USING (table_name) "
            "WHERE column_name = 'sample_id'"
        ).fetchall()
    assert {name for (name,) in tables} == {*ABOUT_SAMPLES, "samples"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--system", "poter", "--yes"), "holds: painter, potter"),
        (("--sample", "potter__s1__en_us", "--yes"), "closest ids are potter__s1__en_us__none"),
        (("--system", "potter", "--system", "painter", "--yes"), "exactly one"),
        (("--system", "potter", "--yes", "-w", "misspelt"), "There is no workspace"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(vvb, workspace, tmp_path, arguments, words):
    assert words in vvb("remove", *arguments, expect=2).stderr
    assert len(contents(workspace.folder)["results.samples"]) == 6
    assert (logged_removals(workspace), (tmp_path / "misspelt").exists()) == ([], False)


def test_nothing_is_removed_under_a_run_of_calls(workspace):
    with FileLock(workspace.folder / "locks" / "run.lock"):
        with pytest.raises(WorkspaceError, match="being called"):
            remove(workspace, TARGETS[0])
        assert held_images(workspace) == list(range(6))


@pytest.mark.parametrize("step", ["_delete_rows", "delete_unused_images", "mark_finished"])
def test_a_removal_cut_short_at_each_step_is_finished_and_logged_once(workspace, monkeypatch, step):
    def stop(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(removal, step, stop)
        with pytest.raises(KeyboardInterrupt):
            remove(workspace, TARGETS[1])
    assert check_workspace(workspace).problems == []
    assert remove(workspace, TARGETS[1]).summary.startswith("3 samples")
    assert held_images(workspace) == [0, 1, 2, 3]
    assert [bool(each.finished_at) for each in logged_removals(workspace)] == [True]


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.kind)
def test_a_kill_at_any_point_leaves_a_sound_workspace_and_a_rerun_finishes(
    original, tmp_path, target
):
    def run(name, seconds):
        folder, started = shutil.copytree(original, tmp_path / name), PROCESSES.Event()
        process = PROCESSES.Process(target=run_when_ready, args=(removing, folder, target, started))
        process.start()
        assert started.wait(120)
        start = time.monotonic()
        process.join(seconds)
        process.kill()
        process.join()
        return Workspace(folder), time.monotonic() - start

    unbroken, seconds = run("unbroken", 120)
    before, after = results_of(original), results_of(unbroken.folder)
    assert before != after
    rng = random.Random(1)
    for number in range(4):
        killed, _ = run(f"killed-{number}", seconds * (number + rng.random()) / 4)
        assert check_workspace(killed).problems == []
        remove(killed, target)
        assert (results_of(killed.folder), held_images(killed)) == (after, held_images(unbroken))
        assert [bool(each.finished_at) for each in logged_removals(killed)] == [True]
