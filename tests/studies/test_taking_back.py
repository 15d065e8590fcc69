"""Exclusions, leaving an image out, erasing a reviewer and deleting a study."""

import csv
import json
import os
import random
import shutil
import time

import pytest

from tests.made_up import HIGH, answer, answer_all, new_study
from tests.processes import Forked
from vvb_core.errors import InputError
from vvb_core.store.integrity import check_workspace
from vvb_core.store.meta import read_meta
from vvb_core.store.migrations import backup_path
from vvb_core.store.removal_log import logged_removals
from vvb_core.store.study_tables import ReviewerRow, StudyEventRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.adjudication import adjudicate, disputes
from vvb_core.studies.completion import is_done
from vvb_core.studies.decisions import majority_masks
from vvb_core.studies.exclusions import exclusions_in_words
from vvb_core.studies.management import (
    change_reviewers,
    close_study,
    leave_image_out,
    set_reviewer,
)
from vvb_core.studies.overview import all_studies
from vvb_core.studies.record import load_study

PRIVATE = ("Zofia", "Wrona", "Wrena", "pid-77af", "my grandmother", "migraine", "Kashubia")


def private_words_in(folder):
    held = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return [word for word in PRIVATE if word.encode() in held]


@pytest.fixture
def answered(workspace):
    """R2 has left a trace in every place that can hold one. Only R2 and R3 accept HIGH."""
    study = new_study(workspace, repeats=1)
    new_study(workspace, "other")
    for reviewer in study.reviewers:
        accepted = HIGH if reviewer.number > 1 else None
        answer_all(
            workspace,
            reviewer,
            lambda _, q, e=accepted: "holds" if q.orientation == e else "unsure",
        )
    second = study.reviewers[1]
    note = next(q for q in second.images[0].questions if q.kind == "note")
    answer(workspace, second, note, "noted", "It looks like my grandmother.")
    set_reviewer(workspace, "pilot", "R2", real_name="Zofia Wrena")
    set_reviewer(workspace, "pilot", "R2", real_name="Zofia Wrona", group="Kashubia")
    with workspace.studies.write() as session:
        session.get_one(ReviewerRow, second.id).participant_id = "pid-77af"
    adjudicate(workspace, disputes(load_study(workspace, "pilot"))[0], True, "Zofia saw it too")
    change_reviewers(workspace, "pilot", "exclude", "R2", "had a migraine")
    change_reviewers(workspace, "pilot", "add", reason="while R2 has a migraine")
    change_reviewers(workspace, "pilot", "exclude", "R4", "not needed", category="unfinished")
    change_reviewers(workspace, "pilot", "include", "R2", "the migraine is over")
    copy = backup_path(workspace.studies.path, 1)
    copy.parent.mkdir()
    workspace.studies.file.copy_into(copy.parent)
    (copy.parent / "studies.sqlite").rename(copy)
    return workspace


def test_erasing_leaves_nothing_of_a_reviewer_in_any_file(answered, vvb):
    before = load_study(answered, "pilot")
    told = vvb("study", "reviewer", "pilot", "erase", "R2", expect=1)
    assert ("31 stored answers" in told.stdout, "--yes" in told.stderr) == (True, True)
    assert load_study(answered, "pilot").reviewers[1].name == "Zofia Wrona"

    said = vvb("study", "reviewer", "pilot", "erase", "r2", "--yes").stdout

    after = load_study(answered, "pilot")
    erased = after.reviewers[1]
    assert "backups and exports still hold" in said
    assert (erased.judgments, erased.token, erased.counts) == ({}, None, False)
    for place in (0, 2):
        assert after.reviewers[place].judgments == before.reviewers[place].judgments
    assert after.reviewers[3].excluded_reason == "not needed"
    assert exclusions_in_words(after) == "2 reviewers were excluded: 1 did not finish, 1 withdrew."
    assert {known & 1 for _, known in majority_masks(after).values()} == {0}  # Now one to one.
    for action in ("include", "reissue"):
        with pytest.raises(InputError, match="R2 was erased"):
            change_reviewers(answered, "pilot", action, "R2", "by mistake")
    assert private_words_in(answered.folder) == []


def test_erasing_takes_the_names_of_sheets_that_the_first_release_logged(answered, vvb):
    counts = "Added 1 decision, changed 0, and found 0 already there."
    study_id = answered.studies.value("SELECT id FROM studies WHERE name = 'pilot'")
    with answered.studies.write() as session:
        for action, reason in (
            ("decisions imported", f"final2Wrona.csv: {counts}"),
            ("added", "to cover for ZofiaWrona"),
        ):
            session.add(StudyEventRow(study_id=study_id, action=action, reason=reason))

    vvb("study", "reviewer", "pilot", "erase", "R2", "--yes")

    assert private_words_in(answered.folder) == []
    logged = "SELECT reason FROM study_events WHERE action = 'decisions imported'"
    assert answered.studies.value(logged) == counts


@pytest.mark.parametrize(
    ("study", "default", "afterwards"),
    [("pilot", "pilot", None), ("trial", "trial/people", None), ("trial", "trial", "trial")],
)
def test_a_deleted_study_is_no_longer_the_default(workspace, vvb, study, default, afterwards):
    new_study(workspace, study)
    close_study(workspace, study)
    vvb("judges", "default", default)
    told = vvb("study", "delete", study, expect=1).stdout
    assert ("default" in told) == (afterwards is None)
    vvb("study", "delete", study, "--yes")
    with workspace.results.read() as connection:
        assert read_meta(connection, "default_source") == afterwards


def test_deleting_a_study_takes_all_of_it_and_nothing_else(answered, vvb):
    other = load_study(answered, "other")
    assert "91 stored answers" in vvb("study", "delete", "pilot", expect=1).stdout
    assert len(all_studies(answered)) == 2
    vvb("study", "delete", "pilot", "--yes")
    assert [each.name for each in all_studies(answered)] == ["other"]
    assert load_study(answered, "other").images == other.images
    assert [(each.kind, each.name) for each in logged_removals(answered)] == [("study", "pilot")]
    assert check_workspace(answered).problems == []
    assert not new_study(answered).reviewers[1].judgments
    assert "no study named typo" in vvb("study", "delete", "typo", "--yes", expect=2).stderr
    assert private_words_in(answered.folder) == []


@pytest.mark.parametrize("command", ["delete pilot", "reviewer pilot erase R2"])
def test_a_killed_erasure_leaves_a_sound_workspace_and_can_be_finished(
    answered, vvb, tmp_path, command
):
    answered.studies.close()
    assert len(private_words_in(answered.folder)) >= 6
    rng, lasts = random.Random(command), None
    for attempt in range(5):
        copy = Workspace(shutil.copytree(answered.folder, tmp_path / f"copy-{attempt}"))
        arguments = ["study", *command.split(), "--yes", "-w", copy.folder]
        log = tmp_path / "log"
        process = Forked(arguments, stdout=log, stderr=log, env=dict(os.environ))
        started = time.monotonic()
        if lasts is None:
            assert process.wait(120) == 0
            lasts = time.monotonic() - started
        else:
            time.sleep(lasts * rng.uniform(0.2, 1))
            process.kill()
            process.wait(120)
        vvb("check", "-w", copy.folder)
        vvb(*arguments)
        assert private_words_in(copy.folder) == []


def test_a_left_out_image_leaves_the_figures_but_not_the_answers(answered, vvb, tmp_path):
    repeated = load_study(answered, "pilot").reviewers[0].images[-1].sample.sample_id
    assert "Give a reason" in vvb("study", "leave-out", "pilot", repeated, expect=2).stderr
    vvb("study", "leave-out", "pilot", repeated, "--reason", "the wrong file")
    study = load_study(answered, "pilot")
    (kept,) = majority_masks(study)
    assert [image.sample.sample_id for image in study.reviewers[0].images] == [kept]
    assert is_done(study, study.reviewers[0])
    assert json.loads(vvb("study", "report", "pilot", "--json").stdout)["about"]["items"] == 12
    vvb("study", "judgments", "pilot", "--out", "answers.csv")
    rows = csv.DictReader((tmp_path / "answers.csv").read_text().splitlines())
    assert {(r["sample_id"], r["excluded"]) for r in rows} == {(kept, "false"), (repeated, "true")}
    with pytest.raises(InputError, match="last image"):
        leave_image_out(answered, "pilot", kept, "wrong too")
    vvb("study", "leave-out", "pilot", repeated, "--undo")
    assert len(load_study(answered, "pilot").reviewers[0].images) == 3


def test_a_closed_study_gets_no_new_seat_that_would_undo_its_majorities(answered):
    close_study(answered, "pilot")
    for action, who in (("add", ""), ("replace", "R1")):
        with pytest.raises(InputError, match="Reopen the study first"):
            change_reviewers(answered, "pilot", action, who, "late")
    assert set(majority_masks(load_study(answered, "pilot")).values()) == {(1, 0xFFF)}


def test_a_group_is_spelt_one_way_and_a_name_is_one_reviewers(answered, vvb):
    vvb("study", "reviewer", "pilot", "set", "R1", "--group", " kashubia ")
    vvb("study", "reviewer", "pilot", "set", "R3", "--group", "Silesia", "--name", "Jan")
    assert load_study(answered, "pilot").groups == ["Kashubia", "Silesia"]
    vvb("study", "reviewer", "pilot", "set", "R3", "--group", "")
    third = load_study(answered, "pilot").reviewers[2]
    assert (third.name, third.group) == ("Jan", None)
    for wrong, message in (({"real_name": "jan"}, "stands for R3"), ({"group": "a/b"}, "no slash")):
        with pytest.raises(InputError, match=message):
            set_reviewer(answered, "pilot", "R1", **wrong)


def test_disputes_are_listed_and_ruled_on_by_command(answered, vvb):
    def listed():
        return json.loads(vvb("study", "disputes", "pilot", "--json").stdout)

    last = listed()[-1]
    assert (last["for"], last["against"], last["ruling"]) == (2, 1, None)
    ruling = ("study", "adjudicate", "pilot", last["dispute"])
    assert "Give a reason" in vvb(*ruling, "not-supported", expect=2).stderr
    vvb(*ruling, "not-supported", "--reason", "nobody bows")
    assert (listed()[-1]["ruling"], listed()[-1]["majority"]) == (False, True)
    vvb(*ruling, "undo")
    assert listed()[-1] == last
    settled = ("study", "adjudicate", "pilot", "1-restraint", "supported", "--reason", "x")
    assert "do not differ" in vvb(*settled, expect=2).stderr
