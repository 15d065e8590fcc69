"""A table of the user's own judge, and replacing an image that has been judged."""

import pandas as pd
import pytest
from filelock import FileLock

from tests.made_up import HIGH, LOW, picture, write, write_votes
from vvb_core.errors import InputError, WorkspaceError
from vvb_core.importing.decisions import import_decisions
from vvb_core.importing.importer import import_files
from vvb_core.importing.layout import Layout
from vvb_core.judges import choose_judges, read_decisions

ONE, TWO = "a__p1__en_us__none", "b__p1__en_us__none"
BY_FOLDER = Layout(pattern="{system}/{scenario}.png")
HEADER = "sample_id,orientation,supported\n"


@pytest.fixture
def folder(tmp_path, workspace):
    write(tmp_path / "pictures" / "a" / "p1.png", picture(1))
    write(tmp_path / "pictures" / "b" / "p1.png", picture(2))
    import_files(workspace, [tmp_path / "pictures"], layout=BY_FOLDER)
    return tmp_path / "pictures"


def judged(workspace, folder, text, **options):
    table = write(folder.parent / "mine.csv", text)
    return import_files(workspace, [table], **{"judge": "mine"} | options)


def masks(workspace, name="mine"):
    decided = read_decisions(workspace, choose_judges(workspace, [name])[0]).on([ONE, TWO])
    return decided.supported.tolist(), decided.known.tolist()


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}{ONE},{HIGH},yes\n{ONE},{LOW},0\n{TWO},{HIGH},\n{TWO},{LOW},TRUE\n",
        "Image;Orientation;Supported\na/p1.png;Hierarchy;1\nA\\P1.PNG;Low power distance;no\n"
        "/home/me/pictures/b/p1.png;equal say;1.0\n",
        f"image,{HIGH},{LOW},note\npictures/a/p1.png,yes,no,x\n{TWO}.png,NA,yes,y\n",
    ],
)
def test_only_what_the_table_answers_is_known(workspace, folder, text):
    summary = judged(workspace, folder, text)
    assert summary.sentence(dry_run=False) == "Added 1 judge, 3 decisions."
    # Bit 0 is high power distance, and bit 1 is low.
    assert masks(workspace) == ([0b01, 0b10], [0b11, 0b10])
    assert not judged(workspace, folder, text).changes_anything


def test_a_frame_goes_in_with_its_own_column_names(workspace, folder, dump):
    frame = pd.DataFrame(
        {"id": [ONE, TWO], "end": HIGH, "supported": [1.0, None], "reason": ["a desk", None]}
    )
    columns = {"sample_id": "id", "orientation": "end"}
    import_decisions(workspace, frame.set_index("id"), judge="mine", columns=columns)
    assert dump(workspace)["judge_decisions"] == [("mine", ONE, HIGH, True, "a desk")]


def test_the_command_proposes_the_columns(vvb, workspace, folder):
    table = write(folder.parent / "t.csv", f"file,value,said\nb/p1.png,{LOW},yes\n")
    refusal = vvb("import", table, "--judge", "mine", expect=2).stderr
    done = vvb("import", table, "--judge", "mine", *refusal.splitlines()[-1].split())
    assert "1 decision, 1 image, 1 orientation" in done.stdout
    assert masks(workspace) == ([0, 0b10], [0, 0b10])


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (f"c__p1__en_us__none,{HIGH},yes", {}, "line 2: the workspace has no sample or image"),
        (f"p1.png,{HIGH},yes", {}, f"line 2: 'p1.png' could be any of {ONE}, {TWO}"),
        (f"{ONE},power,yes", {}, "line 2: 'power' is not an orientation"),
        (f"{ONE},{HIGH},0.73", {}, "line 2: '0.73' does not say whether"),
        (f"{ONE},{HIGH},yes\n{ONE},{HIGH},no", {}, "line 3: decision .* from mine.csv, line 2"),
        (f"{ONE},{HIGH},yes\n{ONE},{HIGH},no", {"replace": True}, "line 3: decision"),
        (f"{ONE},{HIGH},", {}, "holds no decision"),
        (f"{ONE},{HIGH},yes", {"judge": "run"}, "run is the name of an evaluation"),
        (f"{ONE},{HIGH},yes", {"judge": "run/sae"}, "with no slash"),
        (f"{ONE},{HIGH},yes", {"judge": None}, "name the judge with --judge"),
    ],
)
def test_a_faulty_table_is_named_and_changes_nothing(
    workspace, folder, dump, rows, options, message
):
    import_files(workspace, [write_votes(folder / "v.gz", {ONE: ([], [])})], evaluation="run")
    before = dump(workspace)
    with pytest.raises(InputError, match=message):
        judged(workspace, folder, HEADER + rows, **options)
    assert dump(workspace) == before


def test_a_decision_changes_only_with_replace_and_takes_its_reason_along(workspace, folder, dump):
    judged(workspace, folder, f"sample_id,orientation,supported,reason\n{ONE},{HIGH},yes,a desk")
    with pytest.raises(InputError, match="--replace"):
        judged(workspace, folder, f"{HEADER}{ONE},{HIGH},no")
    judged(workspace, folder, f"{HEADER}{ONE},{HIGH},no", replace=True)
    assert dump(workspace)["judge_decisions"] == [("mine", ONE, HIGH, False, None)]


def test_nothing_that_was_said_of_a_replaced_image_stands_for_the_new_one(workspace, folder, dump):
    table = f"{HEADER}{ONE},{HIGH},yes\n{TWO},{HIGH},yes"
    judged(workspace, folder, table)
    write_votes(folder / "votes.json.gz", {ONE: ([HIGH], [HIGH]), TWO: ([HIGH], [HIGH])})
    again = {"layout": BY_FOLDER, "evaluation": "run"}
    import_files(workspace, [folder], **again)
    before = dump(workspace)
    write(folder / "a" / "p1.png", picture(9))
    with pytest.raises(InputError, match="--replace"):
        import_files(workspace, [folder], **again)
    tried = import_files(workspace, [folder], **again, replace=True, dry_run=True)
    assert "The decisions of mine, run on the old images would be deleted" in tried.notices[-1]
    (workspace.folder / "locks").mkdir()
    with (
        FileLock(workspace.folder / "locks" / "run.lock"),
        pytest.raises(WorkspaceError, match="being called"),
    ):
        import_files(workspace, [folder], **again, replace=True)
    assert dump(workspace) == before

    assert import_files(workspace, [folder], **again, replace=True).replaced == [ONE]
    assert sorted(
        workspace.images.path(each).read_bytes() for each in workspace.images.stored()
    ) == sorted([picture(2), picture(9)])
    # The old votes still lie in the folder, and importing it again does not bring them back.
    assert not import_files(workspace, [folder], **again, replace=True).changes_anything
    assert masks(workspace, "run/sae") == ([0, 1], [0, 0xFFF])
    with pytest.raises(InputError, match=f"The image of {ONE} was replaced"):
        judged(workspace, folder, table)
    assert masks(workspace) == ([0, 1], [0, 1])
    judged(workspace, folder, table, replace=True)
    assert not judged(workspace, folder, table).changes_anything
    assert masks(workspace) == ([1, 1], [1, 1])
