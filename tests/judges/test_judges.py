import json
from itertools import product

import numpy as np
import pytest

from tests.made_up import (
    HIGH,
    LOW,
    answer_all,
    evaluated_workspace,
    new_study,
    unevaluated_workspace,
    write,
    write_votes,
)
from vvb_core import InputError, import_files
from vvb_core.benchmark.methods import votes_needed
from vvb_core.benchmark.samples import parse_sample_id
from vvb_core.judges import choose_judges, judges_revision, list_judges, read_decisions
from vvb_core.stats.scores import supported_masks
from vvb_core.studies.management import close_study

FIRST, SECOND = "painter__s000__en_us__none", "painter__s001__en_us__none"


@pytest.fixture
def workspace(tmp_path):
    return evaluated_workspace(tmp_path / "vvb-workspace", samples=2)


def names(judges):
    return [each.name for each in judges]


def masks(workspace, name, sample_ids):
    (judge,) = choose_judges(workspace, [name])
    supported, known = read_decisions(workspace, judge).on(sample_ids)
    return list(zip(supported.tolist(), known.tolist(), strict=True))


def test_an_evaluations_name_stands_for_both_its_methods(workspace):
    assert names(choose_judges(workspace, ["trial"])) == ["trial/sae", "trial/iae"]
    assert masks(workspace, "trial/sae", [FIRST, "never given"]) == [(1, 0xFFF), (0, 0)]


def test_a_table_knows_only_the_orientations_that_it_has_rows_for(workspace):
    with workspace.results.write() as connection:
        connection.execute("INSERT INTO judges VALUES ('mine', 'mine.csv', NULL, '2026-01-01')")
        for row in [(FIRST, HIGH, False), (FIRST, LOW, True), (SECOND, "restraint", False)]:
            connection.execute("INSERT INTO judge_decisions VALUES ('mine', ?, ?, ?, NULL)", row)
    assert masks(workspace, "mine", [SECOND, FIRST]) == [(0, 1 << 11), (0b10, 0b11)]
    assert names(choose_judges(workspace)) == ["trial/sae", "trial/iae"]


def test_people_are_a_judge_only_while_their_study_is_closed_and_a_tie_is_unknown(workspace, vvb):
    one, other = new_study(workspace, reviewers=2).reviewers
    answer_all(workspace, one, lambda _, question: "holds")
    answer_all(workspace, other, lambda _, q: "holds" if q.orientation == HIGH else "not_visible")
    with pytest.raises(InputError, match="pilot is still open"):
        choose_judges(workspace, ["pilot"])
    while_open = judges_revision(workspace)

    vvb("study", "close", "pilot")
    # Both accept high power distance, they tie on low, and nothing else has a card.
    assert masks(workspace, "pilot", [FIRST]) == [(0b01, 0xFFF - 0b10)]
    assert judges_revision(workspace) != while_open

    vvb("study", "reopen", "pilot")
    assert "pilot" not in names(list_judges(workspace))


def test_a_study_with_an_evaluations_name_is_still_a_judge_of_its_own(workspace, vvb):
    new_study(workspace, "trial")
    vvb("study", "close", "trial")
    assert names(list_judges(workspace)) == ["trial/sae", "trial/iae", "trial/people"]
    assert masks(workspace, "trial/people", [FIRST]) == [(0, 0)]


def test_a_later_evaluation_never_becomes_the_source_by_itself(workspace, tmp_path, vvb):
    votes = write_votes(tmp_path / "votes.json.gz", {FIRST: ([LOW], [LOW])})
    import_files(workspace.folder, votes, evaluation="tiny")
    for command in (["findings"], ["study", "create", "new", "--images", "1"], ["export", "votes"]):
        said = vvb(*command, expect=2).stderr
        assert "tiny, trial" in said
        assert "vvb judges default" in said

    vvb("judges", "default", "trial")
    assert names(choose_judges(workspace)) == ["trial/sae", "trial/iae"]
    listed = json.loads(vvb("judges", "list", "--json").stdout)
    assert {each["name"]: (each["default"], each["samples"]) for each in listed} == {
        "tiny/sae": (False, 1),
        "tiny/iae": (False, 1),
        "trial/sae": (True, 2),
        "trial/iae": (True, 2),
    }


def test_a_chosen_study_that_is_reopened_gives_way_to_no_other_source(workspace, vvb):
    new_study(workspace)
    for command in ("study close pilot", "judges default pilot", "study reopen pilot"):
        vvb(*command.split())
    with pytest.raises(InputError, match=r"default source, pilot, .*open.*trial.*--judge"):
        choose_judges(workspace)
    close_study(workspace, "pilot")
    assert names(choose_judges(workspace)) == ["pilot"]


@pytest.mark.parametrize("first", ["table", "study"])
def test_a_first_evaluation_does_not_take_over_from_an_earlier_judge(tmp_path, first):
    workspace = unevaluated_workspace(tmp_path / "own", samples=2)
    if first == "table":
        table = write(tmp_path / "t.csv", f"sample_id,orientation,supported\n{FIRST},{HIGH},yes\n")
        import_files(workspace.folder, table, judge="mine")
    else:
        new_study(workspace, "mine")
        close_study(workspace, "mine")
    assert names(choose_judges(workspace)) == ["mine"]

    votes = write_votes(tmp_path / "votes.json.gz", {FIRST: ([LOW], [LOW])})
    import_files(workspace.folder, votes, evaluation="tiny")

    with pytest.raises(InputError, match="tiny, mine"):
        choose_judges(workspace)


def test_the_stored_majority_of_verifiers_is_the_one_that_the_vote_rules_compute(workspace):
    for yes in product((0, 1), repeat=3):
        with workspace.results.write() as connection:
            connection.execute("UPDATE vote_masks SET yes_1 = ?, yes_2 = ?, yes_3 = ?", yes)
        computed = supported_masks(np.array([yes], np.int16), votes_needed("majority", 3))
        assert masks(workspace, "trial/iae", [FIRST])[0][0] == computed[0] == (sum(yes) >= 2)


def test_a_seed_is_a_fifth_part_of_an_id():
    assert parse_sample_id("a__b__EN-us__none__seed7").sample_id == "a__b__en_us__none__seed7"
    assert parse_sample_id("a__b__en_us__none__seed7").seed == 7
    assert parse_sample_id("a__b__en_us__seed7").seed is None
    assert parse_sample_id("a__b__en_us__none__v2") is None
