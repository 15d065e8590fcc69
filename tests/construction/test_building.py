import hashlib
import json
import re

import pytest

from tests.construction.studio import FIRST, SECOND
from tests.made_up import write, write_votes
from tests.model_server import error
from tests.scenario_models import SCRIPTS, answer, screening, stage_of, write_cdeval
from vvb_core.errors import InputError
from vvb_core.formats.questions import read_questions
from vvb_core.importing.importer import import_files


def test_questions_become_scenarios_numbered_by_their_rows(studio):
    folder = studio.folder / "questions"
    write_cdeval(folder / "PDI.json", "At a desk", "At a desk", "With {{CONCEPT}}")
    write_cdeval(folder / "MAS.json", "In a pool")
    assert studio.build(folder, dry_run=True).calls == 8
    assert not studio.workspace.folder.exists()

    summary = studio.build(folder)
    assert (summary.finished, summary.calls.sent, summary.is_complete) == (4, 8, True)
    assert studio.sentences() == {
        "own_mas_0001": "two people in a pool",
        FIRST: "two people at a desk",
        SECOND: "two people at a desk",
        "own_pdi_0003": "two people with {{concept}}",
    }
    pool = studio["own_mas_0001"].scenario
    assert (pool.source_dimension, pool.domain, pool.concept) == ("MAS", "Work", "in a pool")
    assert pool.written_by == "a model, model-w, with the vvb prompts"
    asked = [each.prompt for each in studio.server.requests if "In a pool" in each.prompt]
    assert ["\n- care_and_quality_of_life_orientation: " in each for each in asked] == [True] * 2
    assert studio.build(folder).calls.sent == 0


def test_a_capped_build_goes_on_without_paying_twice(studio):
    path = write_cdeval(studio.folder / "PDI.json", "One", "Two", "Three")
    assert not studio.build(path, max_calls=3).is_complete
    assert studio.build(path, dry_run=True).calls == 3
    assert studio.build(path).is_complete
    assert len(studio.server.requests) == 6
    assert list(studio.sentences().values()) == [f"two people {n}" for n in ("one", "two", "three")]


def test_a_failed_question_keeps_its_number_until_it_is_retried(studio):
    path = write_cdeval(studio.folder / "PDI.json", "One", "Two", "Three")
    studio.server.intercept = lambda r: error(400, "No") if "Two?" in r.prompt else answer(r)
    summary = studio.build(path)
    assert (summary.finished, summary.unfinished, summary.is_complete) == (2, 1, False)
    studio.server.intercept = answer
    assert studio.build(path, dry_run=True).calls == 0
    studio.build(path, retry_failed=True)
    assert studio.sentences()[SECOND] == "two people two"


def test_a_file_can_grow_and_be_reordered_after_its_scenarios_were_edited(studio):
    path = write_cdeval(studio.folder / "PDI.json", "One", "Two")
    studio.build(path)
    studio.edit(FIRST, "a better scene")
    assert studio.build(write_cdeval(path, "New", "Two", "One")).calls.sent == 2
    assert studio.sentences()["own_pdi_0003"] == "two people new"


def test_an_id_that_votes_already_use_is_never_given_to_a_new_sentence(studio):
    votes = write_votes(studio.folder / "votes.json.gz", {f"x__{FIRST}__en_us__none": ([], [])})
    import_files(studio.workspace, [votes])
    studio.build(write_cdeval(studio.folder / "PDI.json", "One"))
    assert list(studio.sentences()) == [SECOND]


def test_each_row_of_a_table_starts_from_what_it_has(studio):
    table = (
        "Dimension;Question;Option A;Option B;Concept;Scenario\n"
        "pdi;Who leads?;Me;You;;\nPower distance;;;;sharing a desk;\nIVR;;;;;a child by a cake.\n"
    )
    path = write(studio.folder / "mine.csv", table.encode("utf-16"))
    assert studio.build(path).calls.sent == 2 + 1 + 0
    assert list(studio.sentences().values()) == [
        "a child by a cake",
        "two people who leads",
        "two people sharing a desk",
    ]
    assert studio.build(path).finished == 0


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("PDI.json", '[{"Question": "a", "Option 1": "b"}]', "record 1 has no option_2"),
        ("PDI.json", '[{"Question": 5}]', "record 1: `Question` is not text"),
        ("PDI.json", "[]", "holds no questions"),
        ("PDI.json", '[{"Question": "a",\n]', "line 2: this is not valid JSON"),
        ("all.json", '[{"Concept": "a"}]', "record 1: there is no dimension"),
        ("q.csv", "dimension,concept\nPDI,a\nXYZ,b", "line 3: the dimension is 'XYZ'"),
        ("q.csv", "dimension,text\nPDI,a", "has no column question or concept"),
    ],
)
def test_bad_questions_are_refused_by_place(tmp_path, name, text, said):
    with pytest.raises(InputError, match=re.escape(said)):
        read_questions([write(tmp_path / name, text.encode())], print)


def write_materials(folder, **changed):
    fields = "{{DOMAIN}}|{{QUESTION}}|{{OPTION_1}}|{{OPTION_2}}|{{VALUE_DIMENSION}}"
    files = {
        "construction/concept.prompt.md": f"C {fields}\n{{{{VALUE_ENDPOINTS}}}}",
        "construction/scenario.prompt.md": f"S {{{{CONCEPT}}}} {fields}\n{{{{VALUE_ENDPOINTS}}}}",
        "construction/translation.prompt.md": "T {{ENGLISH_SCENARIO_PROMPT}}",
        "filtering/fixed_orientation.prompt.md": changed.get("screening", "F {{SCENARIO}}"),
    }
    listed = []
    for name, text in files.items():
        write(folder / name, text.encode())
        listed.append({"file": name, "sha256": hashlib.sha256(text.encode()).hexdigest()})
    write(folder / "manifest.json", json.dumps({"files": listed}).encode())
    return folder


def test_a_copy_of_the_materials_supplies_every_prompt_but_that_for_other_languages(studio):
    replies = {
        "concept": {"concept": "idea"},
        "canonical_prompt_core": {"canonical_prompt_core": "a scene"},
        "establishes": screening(),
        "translations": {"translations": SCRIPTS | {"sw-KE": "eneo"}},
    }
    studio.server.intercept = lambda request: replies[stage_of(request)]
    materials = write_materials(studio.folder / "materials")
    questions = write_cdeval(studio.folder / "MAS.json", "Why")
    assert studio.build(questions, materials=materials).pack == "custom"
    studio.screen(materials)
    studio.translate("zh_cn", "sw_ke", materials=materials)
    assert sorted(each.prompt.splitlines()[0] for each in studio.server.requests) == [
        "# Translating a scene description",
        "C Work|Why?|This way.|That.|masculinity_femininity",
        *["F a scene"] * 2,
        "S idea Work|Why?|This way.|That.|masculinity_femininity",
        "T a scene",
    ]
    assert studio["own_mas_0001"].scenario.translations == {"zh_cn": "场景", "sw_ke": "eneo"}


def test_materials_with_other_placeholders_are_refused(studio):
    with pytest.raises(InputError, match=r"must have exactly \{\{SCENARIO\}\}"):
        studio.screen(write_materials(studio.folder / "materials", screening="{{TEXT}}"))
