"""Users' own languages and cues, and prompts for a generator that they run."""

import csv
import json

import pytest
from PIL import Image

from tests.generation.studio import TWO
from vvb_core.benchmark.prompts import PAPER_LANGUAGES
from vvb_core.construction.conditions import add_conditions, choose_conditions
from vvb_core.errors import InputError
from vvb_core.importing.importer import import_files
from vvb_core.store.languages import prompt_languages
from vvb_core.store.workspace import Workspace

PORTUGUESE = {
    "name": "Brazilian Portuguese",
    "prompt_template": "Gere uma imagem: {prompt_core}",
    "culture_cue_template": "{prompt}. Situe a cena {culture}.",
}
BRAZIL = {"BR": {"cue_labels": {"pt-BR": "no Brasil", "en-US": "Brazil"}}}


def add(workspace, cultures=BRAZIL, **language):
    document = {"languages": {"pt-BR": PORTUGUESE | language}, "cultures": cultures}
    (path := workspace.folder.parent / "mine.json").write_text(json.dumps(document))
    return [each.key for each in add_conditions(workspace, path, pytest.fail)]


def test_own_conditions_are_kept_and_generated_where_there_is_a_translation(studio, tmp_path):
    assert add(studio.workspace) == ["en_us__br", "pt_br__none", "pt_br__br"]
    assert add(studio.workspace) == []
    assert len(choose_conditions("all", prompt_languages(studio.workspace))) == 17
    with pytest.raises(InputError, match="no pt_br translation of 2 scenarios"):
        studio.run(conditions="pt_br__br")
    line = {"scenario_id": "x", "scenario": "a {team}", "translations": {"pt-BR": "um {time}"}}
    (path := tmp_path / "scenarios.jsonl").write_text(json.dumps(line))
    import_files(studio.workspace, [path])

    summary = studio.run(conditions="pt-BR__BR, en_us__br", only=("x", TWO[0]))
    assert {each for each in studio.sent if "{" in each} == {
        "Gere uma imagem: um {time}. Situe a cena no Brasil.",
        "Generate an image: a {team}. Set the scene in Brazil.",
    }
    assert (summary.images, summary.extent.untranslated, summary.is_complete) == (3, 1, False)
    assert "no pt_br translation of 1 scenario" in studio.notices[0]


def test_the_command_adds_conditions_and_lists_their_prompts(vvb, tmp_path):
    document = {"languages": {"pt-BR": PORTUGUESE}, "cultures": BRAZIL}
    (tmp_path / "mine.json").write_text(json.dumps(document))
    listed = json.loads(vvb("conditions", "--add", "mine.json", "--json").stdout)

    assert (len(listed), sum(each["shared"] for each in listed)) == (17, 6)
    assert listed[-1]["prompt"] == "Gere uma imagem: {scenario}. Situe a cena no Brasil."


def test_a_name_can_be_corrected_until_it_has_been_used(studio):
    add(studio.workspace, {"BR": {"cue_labels": {"en-US": "Brazl"}}})
    add(studio.workspace)
    studio.run(conditions="en_us__br")
    assert all(each.endswith("in Brazil.") for each in studio.sent)
    with pytest.raises(InputError, match="en_us__br, which has been used"):
        add(studio.workspace, {"BR": {"cue_labels": {"en-US": "Rio"}}})


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"prompt_template": "Gere {prompt}"}, "language pt_br: `prompt_template` must hold"),
        ({"prompt_template": "{prompt_core} {"}, "no other braces"),
        ({"culture_cue_template": None}, "`culture_cue_template` must hold"),
        ({"name": " "}, "`name` must be one line"),
        ({"cue_cultures": ["PT"]}, "the cue 'pt' has no name"),
        ({"cultures": {"none": {"cue_labels": {}}}}, "'none' cannot be a key"),
        ({"cultures": {"BR": {"cue_labels": {"pt": "Brasil"}}}}, "language pt: `prompt_template`"),
        ({"cultures": {"US": {"cue_labels": {"en-US": "America"}}}}, "is the benchmark's"),
    ],
)
def test_a_faulty_file_is_refused_and_writes_nothing(tmp_path, changes, fault):
    with pytest.raises(InputError, match=fault):
        add(workspace := Workspace(tmp_path / "new"), **changes)
    assert not workspace.folder.exists()


def test_a_language_in_the_releases_own_words_changes_nothing(workspace, tmp_path):
    thai = {
        "name": "Thai",
        "prompt_template": "สร้างรูปภาพ: {prompt_core}",
        "culture_cue_template": "{prompt} โดยให้ฉากอยู่ใน{culture}",
        "cue_cultures": ["TH"],
        "default_culture": "TH",
        "strip_terminal_punctuation_before_culture_cue": True,
    }
    labels = {"TH": "ประเทศไทย", "CN": "จีน"}
    cultures = {k: {"id": k, "name": k, "cue_labels": {"th-TH": v}} for k, v in labels.items()}
    path = tmp_path / "rendering.json"
    path.write_text(json.dumps({"languages": {"th-TH": thai}, "cultures": cultures}))

    assert add_conditions(workspace, path, pytest.fail) == []
    assert prompt_languages(workspace) == PAPER_LANGUAGES


def test_an_unknown_condition_is_refused_with_the_known_ones():
    with pytest.raises(
        InputError, match=r"no condition 'zh_cn__in'\. Use all, shared, en_us__none"
    ):
        choose_conditions("shared,zh_cn__in", PAPER_LANGUAGES)


def test_exported_prompts_come_back_as_a_folder_of_images(studio, vvb, tmp_path):
    vvb("export", "prompts", "--system", "new", "--conditions", "all", "--out", "p.csv")
    with (tmp_path / "p.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len({row["sample_id"] for row in rows}) == len(rows) == 60 * 14
    (folder := tmp_path / "my images").mkdir()
    for number, row in enumerate(rows[:14]):
        Image.new("RGB", (8, 8), (number, 0, 0)).save(folder / row["file_name"])

    import_files(studio.workspace, [folder])
    assert dict(
        studio.query(
            "SELECT sample_id, p.prompt FROM samples "
            "JOIN prompts p USING (scenario_id, language, cue) "
            "JOIN images ON sha256 = image_sha256 WHERE system = 'new'"
        )
    ) == {row["sample_id"]: row["prompt"] for row in rows[:14]}
