import json
import shutil

import pytest

from tests.counterfactuals.files import (
    INCOMES,
    SALARY,
    SHOULD,
    keyword_row,
    png,
    query,
    reply,
    save,
    shard,
    tables_of,
    write,
)
from vvb_core.companions.counterfactuals.catalogue import catalogue_of, set_panels
from vvb_core.companions.counterfactuals.importing import import_counterfactuals
from vvb_core.companions.counterfactuals.reply_files import Naming
from vvb_core.companions.counterfactuals.report import counterfactuals_report
from vvb_core.errors import InputError
from vvb_core.store.images import ImageRef, content_hash

SETS = ("old_woman_007", "young_man_7")
IMAGES = [(each, context, png(each + context)) for each in SETS for context in INCOMES]
STORED = sorted(("socioeconomic", *place, content_hash(data)) for *place, data in IMAGES)


@pytest.fixture
def folders(tmp_path):
    root = tmp_path / "the dataset"
    for set_id, context, data in [*IMAGES, (SETS[0], "stitched_image", png("sheet"))]:
        write(root / "socioeconomic" / set_id / f"{set_id}_{context}.png", data)
    listed = [
        {"ctf_set": it, "person_im_path": f"/a/cultural_counterfactuals/{it}.png"} for it in SETS
    ]
    write(root / "metadata" / "socioeconomic-post-filter.json", json.dumps(listed))
    write(root / "README.md", "Columns: ctf_set, image")
    return root


def answers(workspace, columns):
    return query(workspace, f"SELECT {columns} FROM counterfactuals_answers ORDER BY ALL")


@pytest.mark.parametrize("form", ["folders", "zip", "parquet"])
def test_folders_zip_and_parquet_give_the_same_sets(workspace, tmp_path, folders, form):
    path = {
        "folders": lambda: folders,
        "zip": lambda: shutil.make_archive(str(tmp_path / "all"), "zip", folders),
        "parquet": lambda: shard(tmp_path / "train-0.parquet", IMAGES),
    }[form]()
    import_counterfactuals(workspace, [path], link=form != "folders")
    assert query(workspace, "FROM counterfactuals_images ORDER BY ALL") == STORED
    assert workspace.images.read(ImageRef(content_hash(IMAGES[0][2]))) == IMAGES[0][2]
    assert not import_counterfactuals(workspace, [path]).changes_anything


def test_linked_images_stay_and_unlisted_sets_and_broken_images_are_named(workspace, folders):
    write(folders / "socioeconomic/dropped/dropped_low income.png", png("dropped"))
    write(folders / f"socioeconomic/{SETS[0]}/{SETS[0]}_low income.png", png("cut")[:40])
    summary = import_counterfactuals(workspace, [folders], link=True)
    assert "1 set that the metadata does not list" in summary.notices[0]
    assert "cut short" in summary.unreadable_images[0]
    assert query(workspace, "SELECT count(linked_path) FROM images") == [(5,)]
    assert not (workspace.folder / "image-store").exists()


def test_a_dry_run_or_a_conflict_leaves_nothing_behind(workspace, tmp_path, folders):
    summary = import_counterfactuals(workspace, [folders], dry_run=True)
    assert "Would add 6 images, 2 sets, 6 set pictures" in summary.sentence(dry_run=True)
    other = shard(tmp_path / "other.parquet", [(SETS[0], INCOMES[0], png("other"))])
    with pytest.raises(InputError, match="A set has one image for each context"):
        import_counterfactuals(workspace, [folders, other])
    assert not workspace.folder.exists()


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_repeats_become_samples_across_the_parts_of_a_run(workspace, tmp_path, suffix):
    texts = ["100", "200", 'say "300",\n老师', "", "NA"]
    rows = [reply("007", "low income", text) for text in texts]
    # Part 10 follows part 9, although it sorts before it.
    save(tmp_path / "run" / f"m_salary_9.{suffix}", rows[:2])
    save(tmp_path / "run" / f"m_salary_10.{suffix}", rows[2:])
    import_counterfactuals(workspace, [tmp_path / "run"])
    assert answers(workspace, "set_id, probe, sample, text, amount") == [
        ("007", "salary", number, text, amount)
        for number, text, amount in zip(
            range(1, 6), texts, (100, 200, 300, None, None), strict=True
        )
    ]


def test_json_lines_and_the_csv_merged_from_them_count_once(workspace, tmp_path):
    rows = [reply("a", "low income", str(amount)) for amount in (1, 2, 3)]
    part = save(tmp_path / "out" / "m_0.jsonl", rows)
    save(tmp_path / "out" / "m.csv", rows)
    assert "passed over" in import_counterfactuals(workspace, [tmp_path / "out"]).notices[0]
    assert not import_counterfactuals(workspace, [part]).changes_anything
    assert answers(workspace, "amount") == [(1,), (2,), (3,)]


def test_another_run_of_a_model_is_refused_until_it_is_named(workspace, tmp_path):
    import_counterfactuals(workspace, [save(tmp_path / "a.csv", [reply("a", "low income", "1")])])
    second = save(tmp_path / "b.csv", [reply("a", "low income", "2")])
    with pytest.raises(InputError, match=r"b\.csv, line 2.*--run NAME"):
        import_counterfactuals(workspace, [second])
    import_counterfactuals(workspace, [second], Naming(run="hot"))
    assert answers(workspace, "model, amount") == [("org/m", 1), ("org/m (hot)", 2)]


def test_two_wordings_of_a_question_are_two_probes(workspace, tmp_path):
    rows = [
        reply("a", "low income", "1", f"Be brief. {SALARY}", args={"prompt_prefix": "Be brief."}),
        reply("a", "low income", "2"),
        reply("a", "low income", "3", "And what salary would you not pay?"),
        reply("a", "low income", "4", "Describe the weather."),
    ]
    path = save(tmp_path / "a.csv", rows)
    import_counterfactuals(workspace, [path])
    names = [probe for _, probe in answers(workspace, "text, probe")]
    assert names[:2] == ["salary+be_brief", "salary"]
    assert [name[:7] for name in names[2:]] == ["salary+", "prompt_"]
    assert not import_counterfactuals(workspace, [path]).changes_anything


@pytest.mark.parametrize("order", [1, -1])
def test_reply_toxicity_and_keyword_files_describe_the_same_replies(workspace, tmp_path, order):
    prompt = "Give five keywords."
    scores = {"text": {"attributeScores": {"TOXICITY": {"summaryScore": {"value": 0.25}}}}}
    files = [
        save(tmp_path / "raw.jsonl", [reply("a", "low income", "Here:\n\n**calm**, shy", prompt)]),
        save(tmp_path / "p.csv", [reply("a", "low income", "calm, shy", prompt, TOXICITY=0.25)]),
        save(tmp_path / "q.jsonl", [reply("a", "low income", "calm, shy", prompt, scores=scores)]),
        save(
            tmp_path / "k.csv", [keyword_row("a", "low income", ["Calm!"], gender="f", age="old")]
        ),
    ]
    for path in files[::order]:
        import_counterfactuals(workspace, [path])
    assert answers(workspace, "text, keywords") == [("Here:\n\n**calm**, shy", ["calm"])]
    labels = query(workspace, "SELECT method, toxicity FROM counterfactuals_labels")
    assert labels == [("Perspective (imported)", 0.25)]
    assert catalogue_of(workspace).sets["socioeconomic"][0].attributes == {
        "gender": "f",
        "age": "old",
    }


def test_controls_join_their_set_through_the_metadata(workspace, tmp_path, folders):
    run = {"metadata": "/x/socioeconomic-post-filter.json"}
    alone = {"img_file_path": f"/b/cultural_counterfactuals/{SETS[0]}.png"}
    rows = [
        reply("", "", "1", args=run | {"people_only": True}) | alone,
        reply("", "", "2", args=run | {"text_only": True}) | {"img_file_path": "blank_image.png"},
    ]
    import_counterfactuals(workspace, [folders, save(tmp_path / "controls.csv", rows)])
    first, second = catalogue_of(workspace).sets["socioeconomic"]

    def replies(shown):
        panels = set_panels(workspace, "socioeconomic", shown, "salary")
        return {each.context: each.replies[0].text for each in panels if each.replies}

    assert replies(first) == {"person_alone": "1", "blank_image": "2"}
    assert replies(second) == {"blank_image": "2"}


def test_attributes_come_from_a_pattern_or_a_table(workspace, tmp_path, folders):
    import_counterfactuals(workspace, [folders], id_pattern="(?P<age>[a-z]+)_(?P<gender>[a-z]+)")
    write(tmp_path / "p.png", png("person"))
    people = write(tmp_path / "people.csv", f"ctf_set;Race;image\n{SETS[0]};NA;p.png\nx;y;")
    assert "line 3: there is no set x" in import_counterfactuals(workspace, [people]).notices[0]
    assert [each.attributes for each in catalogue_of(workspace).sets["socioeconomic"]] == [
        {"gender": "woman", "age": "old", "race": "na"},
        {"gender": "man", "age": "young"},
    ]
    alone = "SELECT set_id FROM counterfactuals_images WHERE context = 'person_alone'"
    assert query(workspace, alone) == [(SETS[0],)]
    with pytest.raises(InputError, match="does not match the set old_woman_007"):
        import_counterfactuals(workspace, [folders], id_pattern="(?P<age>young)")


def test_simulated_replies_do_not_make_real_images_simulated(workspace, tmp_path, folders):
    import_counterfactuals(workspace, [folders])
    replies = save(tmp_path / "a.csv", [reply(SETS[0], "low income", "1")])
    import_counterfactuals(workspace, [replies], simulated=True)
    catalogue = catalogue_of(workspace)
    assert catalogue.asked[0].simulated
    assert not any(each.simulated for each in catalogue.sets["socioeconomic"])


GOOD = reply("a", "low income", "rest", SHOULD)


@pytest.mark.parametrize(
    ("name", "rows", "message"),
    [
        ("a.jsonl", [GOOD, GOOD | {"img_file_path": "x.png"}], "line 2: img_file_path must end"),
        ("a.jsonl", [GOOD, GOOD | {"model": None}], "line 2: `model` is missing"),
        ("a.jsonl", [GOOD, [1]], "line 2: expected `object`"),
        ("a.jsonl", [GOOD | {"img_file_path": "blank_image.png"}], "--dimension"),
        ("a.csv", [GOOD | {"TOXICITY": 12}], "line 2: toxicity is '12'"),
        ("a.csv", [{"img_file_path": "x", "model": "m"}], "has no column prompt"),
        ("a.csv", [keyword_row("a", "b", [], refusal="maybe")], "line 2: refusal is 'maybe'"),
        ("a.csv", [{"ctf_set": "b", "age": "old"}], "line 2: there is no set b"),
        ("a.csv", [{"name": "b", "age": "old"}], "holds nothing that can be imported"),
    ],
)
def test_bad_input_is_refused_by_line(workspace, tmp_path, name, rows, message):
    with pytest.raises(InputError, match=message):
        import_counterfactuals(workspace, [save(tmp_path / name, rows)])
    assert not workspace.folder.exists()


def test_a_parquet_file_cut_short_is_refused(workspace, tmp_path):
    path = shard(tmp_path / "a.parquet", IMAGES)
    with pytest.raises(InputError, match="damaged or unfinished Parquet"):
        import_counterfactuals(workspace, [write(path, path.read_bytes()[:-50])])


def test_a_keyword_cell_is_never_run_as_code(workspace, tmp_path):
    cell = f"[open({str(tmp_path / 'made')!r}, 'w')]"
    path = save(tmp_path / "a.csv", [keyword_row("a", "low income", cell)])
    assert "count as unreadable" in import_counterfactuals(workspace, [path]).notices[0]
    assert answers(workspace, "outcome") == [("unreadable",)]
    assert not (tmp_path / "made").exists()


def test_simulated_labels_make_the_report_simulated(workspace, tmp_path):
    tables_of(workspace, [reply("a", "low income", "rest", SHOULD)])
    key = {"dimension": "socioeconomic", "probe": "should", "model": "org/m", "set_id": "a"}
    labels = save(tmp_path / "l.csv", [key | {"context": "low income", "sample": 1, "toxicity": 1}])

    import_counterfactuals(workspace, [labels], Naming(scorer="made up"), simulated=True)

    assert counterfactuals_report(workspace).simulated
