import gzip
import json
import zipfile
from itertools import permutations

import pytest

from tests.made_up import HIGH, LOW, files_in, picture, write, write_lines, write_votes
from vvb_core.analysis.status import holdings
from vvb_core.errors import InputError
from vvb_core.formats.text import decoding_as
from vvb_core.importing.importer import import_files
from vvb_core.importing.paths import explained_system_errors, walk
from vvb_core.store.images import ImageRef
from vvb_core.store.workspace import Workspace

ONE, TWO = "mine__tea__de_de__br", "mine__tea__en_us__none"
SENTENCE = '老师,"a ""b""" कक्षा ครู\u2028next'


def line(sample_id=ONE, scenario=SENTENCE, image="pictures/教室 1.png"):
    return {"sample_id": sample_id, "scenario": scenario, "image": image}


@pytest.fixture
def inputs(tmp_path):
    folder = tmp_path / "in"
    write(folder / "pictures" / "教室 1.png", picture(1))
    write(folder / "loose" / f"{TWO}.JPG", picture(2))  # A PNG by content.
    scenario = {
        "scenario_id": "tea",
        "scenario": SENTENCE,
        "source_dimension": "pdi",
        "translations": {"zh-CN": "茶"},
        "prompts": {"de_de__br": "Tee"},
    }
    return [
        write_lines(folder / "a.txt", [scenario]),
        write_lines(folder / "b.txt", [line()]),
        write_votes(folder / "c.bin", {ONE: ([HIGH], [LOW]), TWO: ([], [HIGH, LOW])}),
        folder / "loose",
    ]


def test_inputs_are_known_by_content_and_stored_as_given(workspace, inputs, dump):
    summary = import_files(workspace, inputs)
    stored, (name,) = dump(workspace), summary.evaluations
    assert stored["scenarios"] == [("tea", SENTENCE, "PDI", *[None] * 6)]
    assert stored["translations"] == [("tea", "zh_cn", "茶", False)]
    assert [row[:5] for row in stored["samples"]] == [
        (ONE, "mine", "tea", "de_de", "br"),
        (TWO, "mine", "tea", "en_us", "none"),
    ]
    assert [workspace.images.read(ImageRef(row[5])) for row in stored["samples"]] == [
        picture(1),
        picture(2),
    ]
    assert stored["vote_masks"] == [
        (name, ONE, "iae", 2, 2, 2),
        (name, ONE, "sae", 1, 1, 1),
        (name, TWO, "iae", 3, 3, 3),
        (name, TWO, "sae", 0, 0, 0),
    ]


def test_any_order_gives_the_same_workspace(tmp_path, workspace, inputs, dump):
    import_files(workspace, [tmp_path / "in"])
    for number, order in enumerate(list(permutations(inputs))[1::4]):
        other = Workspace(tmp_path / f"order-{number}")
        for path in order:
            import_files(other, [path])
        assert dump(other) == dump(workspace)


def test_repeating_changes_nothing(workspace, inputs, dump):
    import_files(workspace, inputs)
    before = dump(workspace)
    assert import_files(workspace, inputs).sentence(dry_run=False).startswith("Nothing new")
    assert dump(workspace) == before


def test_a_dry_run_says_what_would_be_added_and_writes_nothing(workspace, inputs):
    said = import_files(workspace, inputs, dry_run=True).sentence(dry_run=True)
    assert "2 samples, 2 images, 4 vote sets" in said
    assert not workspace.folder.exists()


def test_a_zip_is_the_same_as_its_folder(tmp_path, workspace, inputs, dump):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as packed:
        for name in files_in(tmp_path / "in"):
            packed.write(tmp_path / "in" / name, name.replace("/", "\\"))
        packed.writestr(f"__MACOSX/._{ONE}.png", "clutter")
    import_files(workspace, [tmp_path / "in"])
    from_zip = Workspace(tmp_path / "from-zip")
    assert not import_files(from_zip, [tmp_path / "in.zip"]).unreadable_images
    assert dump(from_zip) == dump(workspace)


@pytest.mark.parametrize("entry", ["../escaped.png", "a/../../escaped.png", "C:/escaped.png"])
def test_a_zip_entry_cannot_leave_its_folder(tmp_path, workspace, entry):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as packed:
        packed.writestr(entry, picture())
    with pytest.raises(InputError, match="points outside"):
        import_files(workspace, [tmp_path / "in.zip"])


def test_linked_images_stay_where_they_are(workspace, inputs, dump):
    import_files(workspace, [inputs[3]], link=True)
    ((sha256, _, _, linked_path),) = dump(workspace)["images"]
    assert not workspace.images.holds(sha256)
    assert workspace.images.read(ImageRef(sha256, linked_path)) == picture(2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_windows_encodings_and_paths_are_read(tmp_path, workspace, inputs, dump, encoding):
    text = json.dumps(line(scenario="老师和学生", image="pictures\\教室 1.png"), ensure_ascii=False)
    manifest = write(tmp_path / "in" / "m.jsonl", f"\r\n{text}\r\n\r\n".encode(encoding))
    with decoding_as("gb18030"):  # A byte order mark outranks it.
        assert not import_files(workspace, [manifest]).unreadable_images
    assert dump(workspace)["scenarios"][0][1] == "老师和学生"


def test_half_an_emoji_is_replaced_with_a_notice(tmp_path, workspace, dump):
    path = write(tmp_path / "s.jsonl", '{"scenario_id": "a", "scenario": "ok \\ud83d"}')
    assert "s.jsonl, line 1" in import_files(workspace, [path]).notices[0]
    assert dump(workspace)["scenarios"][0][1] == "ok \ufffd"


def test_missing_and_damaged_images_are_named_and_can_be_filled_in(tmp_path, vvb, workspace, dump):
    lines = [line(image="gone.png"), line(TWO, image="cut.png")]
    write(tmp_path / "cut.png", picture()[:60])
    done = vvb("import", write_lines(tmp_path / "manifest.jsonl", lines), expect=1)
    assert "gone.png is missing (manifest.jsonl, line 1)" in done.stderr
    assert "cut.png is cut short" in done.stderr
    status = json.loads(vvb("status", "--json").stdout)
    assert (status["samples"], status["images"]) == (2, 0)
    assert "No image for 2 samples" in status["missing"][0]
    write(tmp_path / "gone.png", picture(1))
    write(tmp_path / "cut.png", picture(2))
    vvb("import", "manifest.jsonl")
    assert all(row[5] for row in dump(workspace)["samples"])


def test_images_may_come_from_a_linked_folder_when_the_manifest_names_another_machine(
    tmp_path, workspace
):
    write_lines(tmp_path / "release" / "manifest.jsonl", [line(image="D:/elsewhere/a.png")])
    write(tmp_path / "data" / f"{ONE}.png", picture())
    (tmp_path / "release" / "images").symlink_to(tmp_path / "data")
    (tmp_path / "data" / "loop").symlink_to(tmp_path / "release")
    summary = import_files(workspace, [tmp_path / "release"])
    assert "1 image" in summary.sentence(dry_run=False)
    assert not summary.unreadable_images


def test_an_id_without_the_four_parts_is_kept_under_an_unnamed_system(
    tmp_path, workspace, inputs, dump
):
    manifest = write_lines(tmp_path / "in" / "m.jsonl", [line("007"), line("7")])
    assert "unnamed" in import_files(workspace, [manifest]).notices[0]
    first, second = dump(workspace)["samples"]
    assert (first[:2], second[0], second[2]) == (("007", "unnamed"), "7", first[2])


GOOD = json.dumps(line())
BAD_LINES = {
    '{"sample_id": ': "line 2: this is not valid JSON",
    '{"sample_id": "a", "scenario": "b"}': "line 2: missing required field `image`",
    json.dumps(line(scenario=" ")): "line 2: `scenario` is blank",
    json.dumps(line("../x")): "line 2: '../x' cannot be a sample id",
    json.dumps(line(TWO, "another")): "line 2: scenario tea differs from manifest.jsonl, line 1",
    json.dumps(line(scenario="x" * 1_000_001)): "line 2: a text is over the limit",
    '{"sample_id": "a", "sample_id": "b"}': "line 2: the key 'sample_id' stands twice",
    json.dumps(line(image="a\0")): "line 2: `image` is not a path",
    "[" * 100_000: "line 2: the JSON is nested too deeply",
}


@pytest.mark.parametrize(("bad", "message"), BAD_LINES.items(), ids=range(len(BAD_LINES)))
def test_a_bad_line_is_named_and_nothing_is_written(tmp_path, workspace, inputs, bad, message):
    manifest = write(tmp_path / "in" / "manifest.jsonl", f"{GOOD}\n{bad}\n")
    with pytest.raises(InputError) as refusal:
        import_files(workspace, [inputs[2], manifest])
    assert f"manifest.jsonl, {message}" in str(refusal.value)
    assert not workspace.folder.exists()


def test_what_contradicts_the_workspace_is_refused_whole(tmp_path, workspace, inputs, dump):
    import_files(workspace, inputs, evaluation="mine")
    before, files = dump(workspace), files_in(workspace.folder)
    new = write(tmp_path / "new" / "other__tea__en_us__none.png", picture(8))
    replaced = write(tmp_path / f"{ONE}.png", picture(9))
    revoted = write_votes(tmp_path / "votes.json.gz", {ONE: ([LOW], [LOW])})
    with pytest.raises(InputError, match=f"sample {ONE} differs from the workspace in its image"):
        import_files(workspace, [new, replaced])
    with pytest.raises(InputError, match=r"row 1: vote set .* --evaluation NAME"):
        import_files(workspace, [new, revoted], evaluation="mine")
    assert (dump(workspace), files_in(workspace.folder)) == (before, files)
    assert import_files(workspace, [revoted]).evaluations != ["mine"]


def rewritten(tmp_path, path, change):
    document = json.loads(gzip.decompress(path.read_bytes()))
    change(document)
    return write(tmp_path / "other.json", json.dumps(document, indent=1))


@pytest.mark.parametrize("spell", [bool, float])
def test_the_same_votes_spelled_otherwise_are_the_same_evaluation(
    tmp_path, workspace, inputs, spell
):
    def respell(document):
        document["rows"].reverse()
        for row in document["rows"]:
            row["votes"] = [[list(map(spell, each)) for each in method] for method in row["votes"]]

    import_files(workspace, [inputs[2]])
    again = import_files(workspace, [rewritten(tmp_path, inputs[2], respell)])
    assert again.sentence(dry_run=False).startswith("Nothing new")


def test_a_verifier_without_an_answer_is_missing_not_no(tmp_path, workspace, inputs):
    def silence(document):
        document["rows"][0]["votes"][0][1] = None

    import_files(workspace, [rewritten(tmp_path, inputs[2], silence)])
    with workspace.results.read() as connection:
        states = f"SELECT method, state FROM states WHERE sample_id = '{ONE}' AND dimension = 'PDI'"
        assert dict(connection.sql(states).fetchall()) == {"sae": None, "iae": "second_only"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d["rows"][1]["votes"][0][0].pop(), "row 2 .* 12 orientations"),
        (lambda d: d["rows"][1]["votes"][0].__setitem__(0, [2] * 12), "row 2 .* each 0 or 1"),
        (lambda d: d["rows"][1].update(id="a__b"), "row 2: 'a__b' is not a sample id"),
        (
            lambda d: d["rows"][1].update(id=ONE),
            "row 2: vote set .* differs from other.json, row 1",
        ),
        (lambda d: d.update(endpoint_order=[LOW, HIGH]), "`endpoint_order` is not the benchmark's"),
        (lambda d: d.update(method_order=["image", "scenario"]), "`method_order`"),
        (lambda d: d.update(verifier_order=["a", "a", "b"]), "three different verifiers"),
        (lambda d: d.pop("verifier_order"), "missing required field `verifier_order`"),
    ],
)
def test_faulty_votes_are_refused(tmp_path, workspace, inputs, change, message):
    with pytest.raises(InputError, match=message):
        import_files(workspace, [rewritten(tmp_path, inputs[2], change)])
    assert not workspace.folder.exists()


def test_simulated_is_never_taken_back(workspace, inputs, vvb):
    import_files(workspace, [inputs[2]], simulated=True)
    import_files(workspace, [inputs[2]])
    assert "(simulated)" in vvb("status").stdout


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("notes.txt", b"hello", "notes.txt holds nothing that can be imported"),
        ("manifest.jsonl", b"\n", "manifest.jsonl is empty"),
        (
            "votes.json.gz",
            gzip.compress(b'{"rows": []}', mtime=0)[:-9],
            "damaged or unfinished gzip",
        ),
        ("cat.png", picture(), "not named by a sample id: cat.png"),
    ],
)
def test_the_command_exits_2_with_one_message(tmp_path, vvb, workspace, name, content, message):
    assert message in vvb("import", write(tmp_path / name, content), expect=2).stderr
    assert not workspace.folder.exists()


def test_a_key_of_a_votes_file_counts_in_any_spelling(workspace, tmp_path):
    path = write_votes(tmp_path / "v.gz", {ONE: ([HIGH], [])}, methodOrder=["image", "scenario"])
    with pytest.raises(InputError, match="would be misread"):
        import_files(workspace, [path])


def test_a_folder_that_cannot_be_opened_is_not_passed_over_in_silence(tmp_path):
    (tmp_path / "gone").mkdir()
    folders = walk(tmp_path)
    next(folders)
    (tmp_path / "gone").rmdir()
    with pytest.raises(InputError, match="gone"), explained_system_errors():
        list(folders)


def test_a_backup_is_not_imported_but_pointed_to_restore(workspace, tmp_path):
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as backup:
        backup.writestr("vvb-backup.json", "{}")
    with pytest.raises(InputError, match="vvb restore"):
        import_files(workspace, [tmp_path / "backup.zip"])


def test_the_stage_follows_what_has_been_imported(workspace, tmp_path):
    stages = [holdings(workspace).stage]
    for path in (
        write_lines(tmp_path / "s.jsonl", [{"scenario_id": "tea", "scenario": "tea"}]),
        write(tmp_path / f"{ONE}.png", picture(1)),
        write_votes(tmp_path / "v.gz", {ONE: ([HIGH], [])}),
    ):
        import_files(workspace, [path])
        stages.append(holdings(workspace).stage)
    assert stages == ["empty", "scenarios", "samples", "evaluated"]
