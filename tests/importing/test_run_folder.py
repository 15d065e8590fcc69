import csv
import json
import shutil
import stat

import pytest

from tests.made_up import picture
from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.errors import InputError
from vvb_core.importing.importer import import_files
from vvb_core.store.assessments import read_assessments
from vvb_core.store.evaluations import find_evaluation
from vvb_core.store.workspace import Workspace

FAILED = "system_a__cdeval_lto_9002__zh_cn__cn"
WHOLE = "system_a__cdeval_lto_9002__en_us__none"


@pytest.fixture
def pilot(reference, tmp_path):
    folder = shutil.copytree(reference / "sample-run", tmp_path / "pilot")
    for path in [folder, *folder.rglob("*")]:
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
    return folder


def edit(path, change):
    document = json.loads(path.read_text(encoding="utf-8"))
    change(document)
    path.write_text(json.dumps(document), encoding="utf-8")


def stored(workspace, sample_id):
    with workspace.results.read() as connection:
        return read_assessments(connection, find_evaluation(connection), [sample_id])[sample_id]


def test_each_method_is_counted_apart(workspace, pilot):
    import_files(workspace, [pilot])
    states = ("first_only", "second_only", "both", "neither")
    counts = ", ".join(f"count_if(state = '{state}')::TEXT" for state in states)
    with workspace.results.read() as connection:
        assert find_evaluation(connection).simulated  # The run's mode is "mock".
        found = connection.sql(
            f"SELECT system, if(method = 'sae', 'scenario', 'image'), dimension, {counts} "
            "FROM states GROUP BY ALL"
        ).fetchall()
    with (pilot / "expected_counts.csv").open() as file:
        assert sorted(found) == sorted(map(tuple, list(csv.reader(file))[1:]))


def test_a_failed_call_unresolves_only_its_method_and_keeps_its_reason(workspace, pilot):
    import_files(workspace, [pilot])
    methods = stored(workspace, FAILED)
    assert (methods["sae"].resolved, methods["iae"].resolved) == (False, True)
    assert [reply.error for reply in methods["sae"].replies] == [None, "Request timed out.", None]


def test_the_stored_reasoning_accounts_for_every_vote(workspace, pilot):
    import_files(workspace, [pilot])
    methods = stored(workspace, WHOLE)
    assert any(card.added for card in methods["iae"].candidates)
    for assessment in methods.values():
        for reply in assessment.replies:
            for end in ORIENTATIONS:
                cards = assessment.candidates_for(end)
                added = any(card.added and reply.verifier in card.authors for card in cards)
                own = [v for card in cards for v in card.verdicts if v.verifier == reply.verifier]
                assert reply.vote(end) == (added or any(verdict.accepted for verdict in own))


def test_the_run_alone_finds_the_manifest_beside_it(tmp_path, workspace, pilot, dump):
    import_files(workspace, [pilot / "run"])
    apart = Workspace(tmp_path / "apart")
    import_files(apart, [(pilot / "run").rename(tmp_path / "renamed")])
    assert not dump(apart)["images"]
    import_files(apart, [pilot / "images"])
    assert len(dump(workspace)["images"]) == 8
    assert dump(apart) == dump(workspace)


def test_a_resumed_run_fills_in_the_same_evaluation(workspace, pilot, dump):
    import_files(workspace, [pilot])
    records = pilot / "run/records/scenario_verification"
    shutil.copyfile(records / "model_a" / f"{FAILED}.json", records / "model_b" / f"{FAILED}.json")

    def answered(annotation):
        for row in annotation["assessments"]:
            votes = row["layers"]["scenario"]["votes"]
            votes["model_b"] = votes["model_a"]

    edit(pilot / "run/annotations" / f"{FAILED}.json", answered)
    import_files(workspace, [pilot])
    assert len(dump(workspace)["evaluations"]) == 1
    assert stored(workspace, FAILED)["sae"].resolved
    assert stored(workspace, FAILED)["sae"].replies[1].error is None


def test_an_image_that_is_not_the_one_judged_is_refused(workspace, pilot):
    (pilot / "images" / f"{FAILED}.png").write_bytes(picture())
    with pytest.raises(InputError, match=f"sample {FAILED} differs .* in its image"):
        import_files(workspace, [pilot])


def test_records_that_contradict_the_annotation_are_refused(workspace, pilot):
    def flip(annotation):
        annotation["assessments"][0]["layers"]["scenario"]["votes"]["model_a"] = "supported"

    edit(pilot / "run/annotations" / f"{WHOLE}.json", flip)
    with pytest.raises(InputError, match=rf"model_a/{WHOLE}\.json: its votes differ"):
        import_files(workspace, [pilot])


def test_credentials_in_a_runs_settings_are_not_stored(workspace, pilot, dump):
    secret = {"extra_body": {"key": "sk-secret"}, "base_url": "https://u:sk-secret@example.org"}
    edit(pilot / "run/run.json", lambda run: run["models"]["model_a"].update(secret))
    import_files(workspace, [pilot])
    assert "sk-secret" not in str(dump(workspace))


def test_seven_of_its_images_can_be_studied(vvb, pilot):
    vvb("import", pilot)
    assert "only 7 readable images" in vvb("study", "create", "a", "--images", 8, expect=2).stderr
    assert "questions: likely" in vvb("study", "create", "a", "--images", 7).stdout
