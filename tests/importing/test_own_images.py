"""Images as people keep them: by pattern, by table, and by the prompt inside the file."""

import json
import shlex
import unicodedata
import zipfile

import openpyxl
import pytest
from PIL import ExifTags, Image, PngImagePlugin

from tests.importing.crowded_zip import crowded_zip
from tests.made_up import HIGH, files_in, picture, write, write_lines, write_votes
from vvb_core.benchmark.samples import unplaced_sample
from vvb_core.errors import InputError
from vvb_core.formats.embedded_prompts import Embedded, read_embedded
from vvb_core.formats.reading import UnclearReadingError
from vvb_core.importing.importer import import_files
from vvb_core.importing.layout import Layout, assignments
from vvb_core.importing.patterns import PathPattern
from vvb_core.store.changes import Changes
from vvb_core.store.languages import read_cue_order
from vvb_core.store.rows import SampleRow, ScenarioRow
from vvb_core.store.systems import list_systems


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "pictures"


def fill(folder, *names):
    for number, name in enumerate(names):
        write(folder / name, picture(number))
    return folder


def with_text(number, *, packed=False, **texts):
    info = PngImagePlugin.PngInfo()
    for key, text in texts.items():
        info.add_text(key, text, zip=packed)
    return picture(number, pnginfo=info)


def query(workspace, sql):
    with workspace.results.read() as connection:
        return connection.execute(f"{sql} ORDER BY ALL").fetchall()


def ids(workspace):
    return [key for (key,) in query(workspace, "SELECT sample_id FROM samples")]


def proposed(workspace, path, layout=None):
    with pytest.raises(UnclearReadingError) as refusal:
        import_files(workspace, [path], layout=layout or Layout())
    assert not workspace.folder.exists()
    first = refusal.value.proposals[0]
    return Layout(
        pattern=next(iter(first.values("--pattern")), None),
        table=next(iter(first.values("--table")), None),
        columns=assignments("--column", first.values("--column")),
        templates=assignments("--set", first.values("--set")),
    )


@pytest.mark.parametrize(
    ("pattern", "path", "parts"),
    [
        ("{system}/{scenario}.png", "flux/p1.PNG", {"system": "flux", "scenario": "p1"}),
        ("{system}/{scenario}", "sd1.5/v1.2.jpg", {"system": "sd1.5", "scenario": "v1.2"}),
        ("{scenario}.*", "v1.2.jpg", {"scenario": "v1.2"}),
        ("{system}\\*", "flux/old/a.png", {"system": "flux"}),
        ("{system}/", "flux/a.png", {"system": "flux"}),
        ("**/{system}/*.png", "a/b/flux/c.png", {"system": "flux"}),
        ("* {n}/*", "Neutral Prompt 12/a b.png", {"n": "12"}),
        ("*{n}.png", "prompt12.png", {"n": "12"}),
        (
            "{cue}/{cue} prompt {n}/*",
            "Neutral/neutral Prompt 2/a.png",
            {"cue": "Neutral", "n": "2"},
        ),
        ("{scenario}_{seed}.png", "own_pdi_01_7.png", {"scenario": "own_pdi_01", "seed": "7"}),
        ("{scenario}_{cue:word}", "own_pdi_01_us.png", {"scenario": "own_pdi_01", "cue": "us"}),
        ("{scenario}_*.png", "p1_00001_.png", {"scenario": "p1"}),
        ("[a]+/{scenario}.png", "[a]+/p.png", {"scenario": "p"}),
        ("{system}/{scenario}.png", "flux/old/p1.png", None),
        ("{scenario}.png", "p1.jpg", None),
    ],
)
def test_a_pattern_takes_its_parts_from_a_path(pattern, path, parts):
    assert PathPattern(pattern).match([path]) == parts


@pytest.mark.parametrize(
    ("pattern", "path"),
    [("{system}_{scenario}.png", "sd_xl_p1.png"), ("*/{system}/*", "a/b/flux/c/d.png")],
)
def test_a_path_that_a_pattern_can_read_in_two_ways_is_refused(pattern, path):
    with pytest.raises(InputError, match="in two ways"):
        PathPattern(pattern).match([path])


PROMPTS = """Prompt ID,Variant,Text,Summary,Dimension
P1,Neutral,People at a long table,A shared meal together,idv
P1,Inclusive,Many kinds of people at a long table,A shared meal together,IDV
P2,Neutral,A boss talks to the staff,A staff meeting today,Power distance
P2,Inclusive,A boss talks to a mixed staff,A staff meeting today,PDI
"""
STUDY = [
    f"{cue}/{system}/{cue} prompt {number}/{system[0]}{cue[0]}{number}x.png"
    for cue in ("Neutral", "Inclusive")
    for system in ("Stable Diffusion 3", "flux")
    for number in (1, 2)
]
BY_TABLE = {
    "pattern": "{cue}/{system}/* {n}/*",
    "columns": {"scenario": "Prompt ID", "cue": "variant", "prompt": "Text", "sentence": "Summary"},
    "templates": {"scenario": "P{n}"},
}


@pytest.mark.parametrize("form", ["csv", "xlsx", "zip"])
def test_a_table_is_joined_on_the_fields_that_it_shares_with_the_path(workspace, folder, form):
    given, table = fill(folder, *STUDY), "prompts.xlsx" if form == "xlsx" else "prompts.csv"
    book = openpyxl.Workbook()
    for line in PROMPTS.splitlines():
        book.active.append(line.split(","))
    book.save(folder / table) if form == "xlsx" else write(folder / table, PROMPTS)
    if form == "zip":
        with zipfile.ZipFile(given := folder.with_suffix(".zip"), "w") as packed:
            for name in files_in(folder):
                packed.write(folder / name, f"pictures/{name}")
    layout = Layout(**BY_TABLE, table=table)
    summary = import_files(workspace, [given], layout=layout, baseline="Neutral")
    assert summary.reading["counts"][:3] == ["8 images", "2 systems", "2 scenarios"]
    assert query(workspace, "SELECT sample_id, prompt FROM samples WHERE system = 'flux'") == [
        ("flux__P1__en_us__inclusive", "Many kinds of people at a long table"),
        ("flux__P1__en_us__neutral", "People at a long table"),
        ("flux__P2__en_us__inclusive", "A boss talks to a mixed staff"),
        ("flux__P2__en_us__neutral", "A boss talks to the staff"),
    ]
    assert query(workspace, "SELECT scenario_id, sentence, source_dimension FROM scenarios") == [
        ("P1", "A shared meal together", "IDV"),
        ("P2", "A staff meeting today", "PDI"),
    ]
    with workspace.results.read() as connection:
        assert read_cue_order(connection) == ("neutral", "inclusive")
        names = {each.id: each.name for each in list_systems(connection)}
    assert names == {"Stable-Diffusion-3": "Stable Diffusion 3", "flux": "flux"}
    assert not import_files(workspace, [given], layout=layout).changes_anything


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"templates": {"scenario": "{n}"}}, "prompts.csv has no row with scenario '1' and cue"),
        ({"templates": {"scenario": "P{m}"}}, "uses {m}, which --pattern does not capture"),
        ({"templates": {"model": "x"}}, "names the field 'model', and there is none"),
        ({"columns": {"scenario": "Id"}}, "prompts.csv has no column 'Id'.*Prompt ID, Variant"),
        ({"columns": {"prompt": "Text"}}, "shares no field with the images' paths"),
        (
            {"columns": {"scenario": "Prompt ID", "prompt": "Text"}},
            "line 2 and prompts.csv, line 3 both fit",
        ),
        (
            {"columns": BY_TABLE["columns"] | {"sentence": "Text"}},
            "line 2: scenario P1 differs from prompts.csv, line 3 in its sentence",
        ),
        ({"pattern": "all/{cue}/{system}/* {n}/*"}, "fits none of the 8 images"),
        ({"pattern": "{cue}/*/* {n}/*"}, "Nothing gives the system of 8 images"),
        ({"pattern": "{cue/*"}, "brace that is not closed"),
        ({"table": "gone.csv"}, "gone.csv, which is not a file"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(workspace, folder, change, message):
    write(fill(folder, *STUDY) / "prompts.csv", PROMPTS)
    with pytest.raises(InputError, match=message):
        import_files(
            workspace, [folder], layout=Layout(**BY_TABLE | {"table": "prompts.csv"} | change)
        )
    assert not workspace.folder.exists()


SYSTEMS = ("run0", "run10")  # Their numbers are in the tables too, by chance.


@pytest.mark.parametrize(
    ("names", "table"),
    [
        (["000.png", "010.png"], "index,prompt\n0,a tea at four\n10,a walk at five\n"),
        (["s_01.png", "s_12.png"], "id,text\nP1,a tea at four\nP12,a walk at five\n"),
        (["x.png", "y.png"], "file,caption\nx.png,a tea at four\ny.png,a walk at five\n"),
    ],
)
def test_the_proposal_finds_how_a_table_belongs_to_the_paths(workspace, folder, names, table):
    write(
        fill(folder, *(f"{system}/{name}" for system in SYSTEMS for name in names)) / "t.csv", table
    )
    import_files(workspace, [folder], layout=proposed(workspace, folder))
    named = "SELECT name, cue, sentence FROM image_names JOIN samples USING (sample_id)"
    assert query(workspace, f"{named} JOIN scenarios USING (scenario_id)") == [
        (f"{system}/{name}", "none", sentence)
        for system in SYSTEMS
        for name, sentence in zip(names, ["a tea at four", "a walk at five"], strict=True)
    ]


def test_a_part_that_nothing_uses_is_skipped(workspace, folder):
    layout = Layout(pattern="{cue}/{system}/{words} {scenario}/{file}")
    import_files(workspace, [fill(folder, *STUDY)], layout=layout)
    assert query(workspace, "SELECT scenario_id FROM scenarios") == [("1",), ("2",)]


def test_a_sentence_from_the_wrong_column_can_be_replaced_until_it_is_evaluated(workspace, folder):
    write(fill(folder, "a/p1.png") / "t.csv", "id,right,wrong\np1,a shared meal,see notes\n")

    def read(column, **options):
        columns = {"scenario": "id", "sentence": column}
        layout = Layout(pattern="{system}/{scenario}", columns=columns)
        import_files(workspace, [folder], layout=layout, **options)

    read("wrong")
    with pytest.raises(InputError, match="--replace"):
        read("right")
    read("right", replace=True)
    import_files(workspace, [write_votes(folder.parent / "v.gz", {TWO_BY_TWO[0]: ([], [])})])
    with pytest.raises(InputError, match="The sentence of p1 cannot be replaced"):
        read("wrong", replace=True)
    assert query(workspace, "SELECT sentence FROM scenarios") == [("a shared meal",)]


def test_a_baseline_that_no_image_has_is_refused(workspace, folder):
    layout = Layout(pattern="{cue}/{system}/* {scenario}/*")
    with pytest.raises(InputError, match="Choose one of: inclusive, neutral"):
        import_files(workspace, [fill(folder, *STUDY)], layout=layout, baseline="plain")
    assert not workspace.folder.exists()


TWO_BY_TWO = [f"{system}__{scene}__en_us__none" for system in "ab" for scene in ("p1", "p2")]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a/p1.png", "a/p2.png", "b/p1.jpg", "b/p2.jpg"], TWO_BY_TWO),
        (["a_p1.png", "a_p2.png", "b_p1.png", "b_p2.png"], TWO_BY_TWO),
        (["out/a/p1/x7.png", "out/a/p2/k.png", "out/b/p1/q.png", "out/b/p2/z.png"], TWO_BY_TWO),
        (["p1/flux.png", "p2/flux.png"], ["flux__p1__en_us__none", "flux__p2__en_us__none"]),
        (["cat.png", "dog.png"], ["pictures__cat__en_us__none", "pictures__dog__en_us__none"]),
        (
            ["sdxl/a cat_seed3.png", "sdxl/a cat_seed14.png", "sdxl/one big dog_seed3.png"],
            [
                f"sdxl__{a}__en_us__none__seed{b}"
                for a, b in [("a-cat", 14), ("a-cat", 3), ("one-big-dog", 3)]
            ],
        ),
        (
            [f"flux/{scene}/{n}.png" for scene in ("p1", "p2") for n in (0, 1, 2)],
            [f"flux__{scene}__en_us__none__seed{n}" for scene in ("p1", "p2") for n in (0, 1, 2)],
        ),
        (
            ["flux/p1/9f.png", "flux/p1/a0.png", "flux/p2/77b.png"],
            [f"flux__{a}__en_us__none__seed{b}" for a, b in [("p1", 1), ("p1", 2), ("p2", 1)]],
        ),
        (
            [f"flux/zh-CN/own_{code}_000{n}.png" for code in ("idv", "pdi") for n in (1, 2)],
            [f"flux__own_{code}_000{n}__zh_cn__none" for code in ("idv", "pdi") for n in (1, 2)],
        ),
    ],
)
def test_without_flags_nothing_is_imported_and_the_proposal_works(
    workspace, folder, names, expected
):
    import_files(workspace, [folder], layout=proposed(workspace, fill(folder, *names)))
    assert ids(workspace) == expected


def test_the_campus_images_come_in_by_the_flags_that_the_command_proposes(
    vvb, workspace, reference
):
    campus = reference / "campus-images"
    flags = shlex.split(vvb("import", campus, expect=2).stderr.strip().splitlines()[-1])
    vvb("import", campus, *flags)
    assert flags[-2:] == ["--baseline", "neutral"]
    assert query(
        workspace, "SELECT system, cue, count(image_sha256) FROM samples GROUP BY ALL"
    ) == [
        (system, cue, 8)
        for system in ("DALL-E", "Midjourney", "Whisk")
        for cue in ("inclusive", "neutral")
    ]
    third = "SELECT sentence, prompt FROM samples JOIN scenarios USING (scenario_id)"
    assert query(workspace, f"{third} WHERE sample_id = 'Whisk__P3__en_us__neutral'") == [
        ("Students playing futsal", "Students playing futsal on a university indoor court.")
    ]


def test_an_imagefolder_for_each_system_gives_one_scenario_for_each_prompt(workspace, folder):
    fill(folder, "a/0.png", "a/1.png", "b/0.png", "b/1.png")
    for system, texts in (("a", ["tea", "a  café"]), ("b", ["a cafe\u0301", "tea"])):
        lines = [{"file_name": f"{at}.png", "text": text} for at, text in enumerate(texts)]
        write_lines(folder / system / "metadata.jsonl", lines)
    import_files(workspace, [folder], layout=proposed(workspace, folder))
    named = "SELECT name, sentence FROM image_names JOIN samples USING (sample_id)"
    assert query(workspace, f"{named} JOIN scenarios USING (scenario_id)") == [
        ("a/0.png", "tea"),
        ("a/1.png", "a café"),
        ("b/0.png", "a café"),
        ("b/1.png", "tea"),
    ]


def test_a_row_without_its_prompt_is_named_and_one_without_a_seed_is_read(workspace, folder):
    table = "file_name,text,seed\n0.png,tea,NaN\n1.png,{},\uff13\n"
    write(fill(folder, "0.png", "1.png") / "metadata.csv", table.format(""))
    mine = Layout(templates={"system": "mine"})
    with pytest.raises(InputError, match=r"metadata.csv, line 3 has no prompt"):
        import_files(workspace, [folder], layout=mine)
    write(folder / "metadata.csv", table.format("tea"))
    import_files(workspace, [folder], layout=mine)
    assert [key.rpartition("__")[2] for key in ids(workspace)] == ["none", "seed3"]


@pytest.mark.parametrize("given", ["", "manifest.csv"])
def test_a_manifest_may_be_a_table(workspace, folder, given):
    fill(folder, "x/0.png")
    rows = "g__s1__en-US__none,a family at dinner,x\\0.png\ng__s2__en_us__none,tea,gone.png\n"
    write(folder / "manifest.csv", f"Sample ID,Scenario,Image\n{rows}")
    summary = import_files(workspace, [folder / given])
    assert summary.unreadable_images == ["The image gone.png is missing (manifest.csv, line 3)."]
    assert ids(workspace) == ["g__s1__en_us__none", "g__s2__en_us__none"]
    assert query(workspace, "SELECT sentence FROM scenarios") == [("a family at dinner",), ("tea",)]


def test_a_table_s_path_finds_only_the_image_that_it_means(workspace, folder, tmp_path):
    fill(folder, "a/0.png", "b/0.png")
    rows = "D:\\runs\\a\\0.png,a,tea\nB/0.PNG,b,tea\nc/0.png,c,tea\n"
    table = write(tmp_path / "list.csv", f"file,model,words\n{rows}")
    columns = {"image": "file", "system": "model", "prompt": "words"}
    summary = import_files(workspace, [folder], layout=Layout(table=str(table), columns=columns))
    found = "SELECT system, name FROM image_names JOIN samples USING (sample_id)"
    assert query(workspace, found) == [("a", "a/0.png"), ("b", "b/0.png")]
    assert summary.reading["remarks"] == ["1 row for other images"]


def test_a_constant_chooses_among_rows_that_name_the_same_file(workspace, folder, tmp_path):
    table = write(tmp_path / "list.csv", "image,system,prompt\n0.png,a,tea\n0.png,b,coffee\n")
    layout = Layout(table=str(table), templates={"system": "b"})
    import_files(workspace, [fill(folder, "0.png")], layout=layout)
    assert query(workspace, "SELECT system, prompt FROM samples") == [("b", "coffee")]


def workflow(positive="a team meeting", **more):
    nodes = {
        "3": {"inputs": {"seed": 42, "positive": ["8", 0], "negative": ["7", 0]}},
        "7": {"inputs": {"text": "blurry"}},
        "8": {"inputs": {"conditioning": ["6", 0], "guidance": 3.5}},
        "6": {"inputs": {"text": positive, "clip": ["4", 1]}},
    }
    return json.dumps(nodes | more)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            {"parameters": "tea,\nhot\nNegative prompt: cold\nSteps: 2, Var Seed: 1, Seed: 7"},
            Embedded("tea,\nhot", 7),
        ),
        ({"parameters": "\nNegative prompt: cold\nSteps: 20, Seed: -1"}, Embedded()),
        ({"prompt": workflow()}, Embedded("a team meeting", 42)),
        ({"prompt": workflow(["9", 0], **{"9": {"inputs": {"value": "茶"}}})}, Embedded("茶", 42)),
        ({"prompt": workflow(other={"inputs": {"positive": ["7", 0]}})}, Embedded(None, 42)),
        ({"prompt": "[1, 2]"}, Embedded()),
    ],
)
def test_the_prompt_inside_a_png_is_read_only_where_it_is_certain(tmp_path, texts, expected):
    assert read_embedded(write(tmp_path / "a.png", with_text(0, **texts))) == expected


def test_the_prompt_inside_a_jpeg_is_read(tmp_path):
    exif = Image.Exif()
    comment = b"UNICODE\0" + "茶\nSteps: 4, Seed: 9".encode("utf-16-be")
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.UserComment] = comment
    path = write(tmp_path / "a.jpg", picture(image_format="JPEG", exif=exif))
    assert read_embedded(path) == Embedded("茶", 9)


def test_three_seeds_of_one_prompt_are_one_scenario(workspace, folder):
    for seed in (5, 6, 7):
        write(
            folder / f"0000{seed}.png", with_text(seed, parameters=f"tea\nSteps: 1, Seed: {seed}")
        )
    import_files(workspace, [folder], layout=Layout(templates={"system": "mine"}))
    assert query(workspace, "SELECT sentence FROM scenarios") == [("tea",)]
    assert [key.rpartition("__")[2] for key in ids(workspace)] == ["seed5", "seed6", "seed7"]


@pytest.mark.parametrize(
    ("names", "pattern", "message"),
    [
        (["a/tea_seed1.png", "a/tea_seed2.png"], "{system}/{scenario}", "differ only in a seed"),
        (["a__t-seed1__en_us__none.png", "a__t-seed2__en_us__none.png"], None, "only in a seed"),
        (["a/us/1.png", "a/us/2.png"], "{system}/{cue}/{scenario}", "have the same prompt"),
        (["a__t__en_us__none_00001_.png", "a__t__en_us__none_00002_.png"], None, "seed={repeat}"),
    ],
)
def test_repeats_cannot_pass_for_scenarios_or_cues(workspace, folder, names, pattern, message):
    for number, name in enumerate(names):
        write(folder / name, with_text(number, parameters="tea\nSteps: 1"))
    with pytest.raises(InputError, match=message):
        import_files(workspace, [folder], layout=Layout(pattern=pattern))


def test_a_counter_a_large_workflow_and_avif_do_not_hinder_an_image(workspace, folder):
    large = with_text(1, packed=True, workflow="x" * 1_500_000, prompt=workflow())
    write(folder / "g__a__en_us__none_00001_.png", large)
    write(folder / "g__b__en_us__none__seed2.avif", picture(2, image_format="AVIF"))
    assert not import_files(workspace, [folder]).unreadable_images
    assert query(workspace, "SELECT sample_id, prompt FROM samples") == [
        ("g__a__en_us__none", "a team meeting"),
        ("g__b__en_us__none__seed2", None),
    ]


def test_names_from_a_mac_in_a_zip_inside_a_folder(workspace, folder):
    line = {"sample_id": "g__a__en_us__none", "scenario": "tea", "image": "thé/café.png"}
    folder.mkdir()
    with zipfile.ZipFile(folder / "run.zip", "w") as packed:
        packed.writestr("manifest.jsonl", json.dumps(line))
        for number, name in enumerate(["thé/café.png", "g__été__en_us__none.png"]):
            packed.writestr(unicodedata.normalize("NFD", name), picture(number))
    summary = import_files(workspace, [folder])
    assert (summary.notices, summary.unreadable_images) == ([], [])
    assert ids(workspace) == ["g__a__en_us__none", "g__été__en_us__none"]


def test_a_zip_inside_a_folder_counts_as_a_folder_of_its_name(workspace, folder):
    fill(folder, "a/p1.png", "a/p2.png")
    with zipfile.ZipFile(folder / "b.zip", "w") as packed:
        packed.writestr("b/p1.png", picture(5))
        packed.writestr("b/p2.png", picture(6))
    import_files(workspace, [folder], layout=Layout(pattern="{system}/{scenario}.png"))
    assert ids(workspace) == TWO_BY_TWO


def test_a_zip_with_too_many_entries_is_refused_before_they_are_listed(workspace, tmp_path):
    _, path, words = crowded_zip(tmp_path, 300_001)
    with pytest.raises(InputError, match=words):
        import_files(workspace, [path])


def test_a_five_part_id_that_went_under_unnamed_stays_there(workspace, folder, dump):
    old = unplaced_sample("g__a__en_us__none__seed1", "tea")
    with Changes() as changes, workspace.results.write() as connection:
        changes.add([ScenarioRow("", old.scenario_id, "tea"), SampleRow.of("", old)])
        changes.apply(connection)
    line = {"sample_id": old.sample_id, "scenario": "tea", "image": "a.png"}
    for path in (
        write_lines(fill(folder, "a.png") / "manifest.jsonl", [line]),
        write(folder / f"{old.sample_id}.png", picture(0)),
        write_votes(folder / "votes.json.gz", {old.sample_id: ([HIGH], [])}),
    ):
        import_files(workspace, [path])
    assert query(workspace, "SELECT system, count(image_sha256) FROM samples GROUP BY 1") == [
        ("unnamed", 1)
    ]
    assert len(dump(workspace)["scenarios"]) == 1
