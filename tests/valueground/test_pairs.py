import pytest

from tests.readers.mutations import fuzz
from tests.valueground.world import (
    QUESTION_HEADER,
    picture,
    write_questions,
    write_survey,
    write_table,
)
from vvb_core.companions.valueground.exporting import export_pairs
from vvb_core.companions.valueground.importing import import_valueground
from vvb_core.companions.valueground.pairs import decide, standings
from vvb_core.companions.valueground.removal import remove
from vvb_core.errors import InputError
from vvb_core.store.exports import Destination
from vvb_core.store.workspace import Workspace

HEADER = [*QUESTION_HEADER, "image_a", "image_b"]


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def statuses(workspace):
    return [(each.pair.question_id, each.status) for each in standings(workspace)]


def test_a_folder_is_imported_once_and_a_damaged_image_costs_only_its_pair(workspace, tmp_path):
    (folder := tmp_path / "问题 1").mkdir()
    write_questions(folder, 10)
    write_table(folder / "notes.csv", ["who", "when"], [["x", "y"]])
    (folder / "1b.png").write_bytes((folder / "1b.png").read_bytes()[:45])
    assert import_valueground(workspace, [folder], dry_run=True).changes_anything
    assert not workspace.folder.exists()

    summary = import_valueground(workspace, [folder])
    assert summary.unreadable_images == [
        "The image 1b.png is cut short or damaged (questions.csv, line 2)."
    ]
    assert "notes.csv" in summary.notices[0]
    assert statuses(workspace) == [(f"Q{n}", "in use") for n in range(2, 11)]
    picture(1, "b").save(folder / "1b.png")
    assert (
        import_valueground(workspace, [folder]).sentence(dry_run=False) == "Added 2 images, 1 pair."
    )
    assert not import_valueground(workspace, [folder]).changes_anything


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (["Q 2", "Why?", "Yes", "No", 1, 4, "", ""], "question_id is 'Q 2'"),
        (["Q2", "", "Yes", "No", 1, 4, "", ""], "question is blank"),
        (["Q2", "Why?", "Yes", "Yes", 1, 4, "", ""], "differs from option_a"),
        (["Q2", "Why?", "Yes", "No", 1, "", "", ""], "both code_a and code_b"),
        (["Q2", "Why?", "Yes", "No", 2, 2, "", ""], "other end of the scale"),
        (["Q2", "Why?", "Yes", "No", -1, 2, "", ""], "from 0 to 100"),
        (["Q2", "Why?", "Yes", "No", 1, 4, "1a.png", ""], "both image_a and image_b"),
        (["Q2", "Why?", "Yes", "No", 1, 4, "1a.png", "1a.png"], "the same picture"),
        (["Q1", "Why?", "Yes", "No", 1, 4, "1b.png", "1a.png"], "other images"),
        (["Q1", "How?", "Yes", "No", 1, 4, "", ""], "differs from"),
    ],
)
def test_a_faulty_row_is_named_and_nothing_is_imported(workspace, tmp_path, line, message):
    write_questions(tmp_path, 1)
    rows = [["Q1", "Why?", "Yes", "No", 1, 4, "1a.png", "1b.png"], line]
    with pytest.raises(InputError, match=f"pairs.csv, line 3.*{message}"):
        import_valueground(workspace, [write_table(tmp_path / "pairs.csv", HEADER, rows)])
    assert not workspace.folder.exists()


def test_the_pair_imported_or_accepted_last_is_in_use_and_decisions_can_be_changed(
    workspace, tmp_path
):
    table = write_questions(tmp_path, 1)
    import_valueground(workspace, [table])
    picture(9, "b").save(tmp_path / "1b.png")
    import_valueground(workspace, [table])
    assert statuses(workspace) == [("Q1", "replaced"), ("Q1", "in use")]
    old, new = (each.pair.pair_id for each in standings(workspace))

    assert decide(workspace, ["Q1"], accept=False, reason="A flag.") == [new]
    assert statuses(workspace) == [("Q1", "in use"), ("Q1", "rejected")]
    decide(workspace, [new], accept=True)
    decide(workspace, [old], accept=True)
    assert statuses(workspace) == [("Q1", "in use"), ("Q1", "replaced")]
    with pytest.raises(InputError, match="no pair 'Q7'"):
        decide(workspace, [old, "Q7"], accept=False)
    assert statuses(workspace)[0] == ("Q1", "in use")


def test_exported_pairs_import_as_the_same_pairs(workspace, tmp_path):
    import_valueground(workspace, [write_questions(tmp_path, 2)], simulated=True, link=True)
    decide(workspace, ["Q2"], accept=False)
    assert export_pairs(workspace, Destination(tmp_path / "out")) == 1
    import_valueground(elsewhere := Workspace(tmp_path / "elsewhere"), [tmp_path / "out"])
    assert [each.as_json() for each in standings(elsewhere)] == [standings(workspace)[0].as_json()]

    (tmp_path / "1b.png").unlink()
    with pytest.raises(InputError, match="-b is missing"):
        export_pairs(workspace, Destination(tmp_path / "again"))
    assert not (tmp_path / "again").exists()


@pytest.mark.parametrize("name", ["questions.csv", "survey.csv", "gold.csv"])
def test_a_spoilt_table_is_read_or_refused_with_a_message(workspace, tmp_path, name):
    header = ["question_id", "country", "label", "half_label", "mean", "margin", "n"]
    gold = write_table(tmp_path / "gold.csv", header, [["Q1", "Peru", "A", "B", 2.2, 0.2, 9]])
    paths = [write_questions(tmp_path, 2), write_survey(tmp_path, 2), gold]
    fuzz(tmp_path / name, lambda _: import_valueground(workspace, paths, dry_run=True))


def test_removing_an_unknown_name_removes_nothing(workspace, tmp_path):
    import_valueground(workspace, [write_questions(tmp_path, 2)])
    with pytest.raises(InputError, match="no question"):
        remove(workspace, questions=["Q1", "x' OR true --"])
    assert remove(workspace, questions=["Q1"]) == {"question": 1, "pair": 1}
    assert statuses(workspace) == [("Q2", "in use")]
