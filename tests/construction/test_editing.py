import duckdb
import pytest

from tests.construction.studio import FIRST, SECOND
from tests.made_up import HIGH, write_lines
from vvb_core.benchmark.conditions import Condition
from vvb_core.construction.catalogue import scenarios_to_generate
from vvb_core.construction.choosing import select
from vvb_core.construction.commissions import Commission, export_prompts
from vvb_core.construction.editing import Edit, edit_scenario, rule, withdraw, write_scenario
from vvb_core.construction.generation import Generating, GenerationRequest
from vvb_core.construction.history import read_history
from vvb_core.errors import InputError, WorkspaceError
from vvb_core.importing.importer import import_files
from vvb_core.providers.budget import Limits
from vvb_core.providers.run import Watcher
from vvb_core.store.exports import Destination
from vvb_core.store.scenarios import fix_translations

V2 = f"{FIRST}-v2"


def typed(studio):
    return [row[3] for row in read_history(studio.workspace) if row[2].startswith("Typed")]


def test_a_new_sentence_is_a_new_scenario_whose_screening_and_translations_are_stale(studio):
    studio.add("a clerk obeying")
    select(studio.workspace, None, (FIRST,), studio.notify)
    studio.screen()
    studio.translate("zh_cn", "th_th")
    studio.add_image(FIRST, "en_us")
    rule(studio.workspace, FIRST, HIGH, "confirmed")

    assert studio.edit(FIRST, " a clerk\nreacting. ", th_th="เสมียน") == V2
    old, new = studio[FIRST], studio[V2]
    assert (old.status, old.scenario.sentence) == ("replaced", "a clerk obeying")
    assert old.scenario.translations["th_th"] == "ฉาก a clerk obeying"
    assert (new.status, new.scenario.sentence, new.flags) == ("unscreened", "a clerk reacting", [])
    assert new.scenario.translations == {"th_th": "เสมียน"}
    assert new.stale_translations == {"zh_cn": "场景 a clerk obeying"}
    assert new.scenario.prompt(Condition("zh_cn", "none")) is None
    assert studio.to_generate() == [V2]
    assert (studio.screen().calls.sent, studio.translate("zh_cn").calls.sent) == (2, 1)
    assert (studio[V2].status, studio[V2].stale_translations) == ("passed", {})
    assert studio.edit(V2, "a clerk, reacting") == f"{FIRST}-v3"


def test_a_draft_is_corrected_in_place_though_other_languages_have_images(studio):
    studio.add("a clerk")
    studio.translate("zh_cn", "sw_ke")
    studio.add_image(FIRST, "en_us")
    assert studio.edit(FIRST, sw_ke="karani", zh_cn=" ") == FIRST
    assert studio[FIRST].scenario.translations == {"sw_ke": "karani"}


def export_chinese_prompts(studio):
    commission = Commission.of(studio.workspace, "zh_cn__none", (), studio.notify)
    export_prompts(studio.workspace, commission, "mine", Destination(studio.folder / "prompts.csv"))


@pytest.mark.parametrize(
    "hand_out",
    [export_chinese_prompts, lambda s: s.export(), lambda s: s.add_image(FIRST, "zh_cn")],
)
def test_a_translation_that_was_handed_out_never_changes_under_its_id(studio, hand_out):
    studio.add("a clerk obeying")
    studio.screen()
    rule(studio.workspace, FIRST, HIGH, "dismissed")
    studio.edit(FIRST, zh_cn="旧", th_th="เก่า")
    hand_out(studio)
    assert studio.edit(FIRST, zh_cn="新") == V2
    assert studio[FIRST].scenario.translations == {"zh_cn": "旧", "th_th": "เก่า"}
    assert studio[V2].scenario.translations == {"zh_cn": "新", "th_th": "เก่า"}
    assert studio[V2].status == "passed"


def test_edits_during_a_generation_leave_its_images_under_the_words_that_they_came_from(studio):
    studio.add("a clerk", "a cook")
    studio.translate("zh_cn")
    config = {"systems": ["mine"], "workers": 1, "models": {"mine": studio.server.role("m")}}
    path = write_lines(studio.folder / "generate.json", [config])
    edits = [lambda: studio.edit(FIRST, "a baker"), lambda: studio.edit(SECOND, zh_cn="厨师")]

    def draw(request):
        if edits:
            edits.pop()()

    studio.server.draw = draw
    request = GenerationRequest(str(path), "en_us__none,zh_cn__none")
    work = Generating(studio.workspace, request, studio.notify)
    assert work.run(Limits(), Watcher(studio.notify)).images == 4
    with studio.workspace.results.read() as connection:
        stored = connection.execute(
            "SELECT scenario_id, coalesce(t.sentence, s.sentence) FROM samples "
            "JOIN scenarios s USING (scenario_id) "
            "LEFT JOIN translations t USING (scenario_id, language) ORDER BY sample_id"
        ).fetchall()
    assert stored == [
        *((FIRST, "a clerk"), (FIRST, "场景 a clerk")),
        *((SECOND, "a cook"), (SECOND, "场景 a cook")),
    ]
    assert studio.to_generate() == [V2, f"{SECOND}-v2"]


def test_a_generation_does_not_start_from_a_draft_that_was_corrected_since_it_read_it(studio):
    studio.add("a clerk")
    studio.edit(FIRST, zh_cn="旧")
    scenarios = scenarios_to_generate(studio.workspace, studio.notify)
    studio.edit(FIRST, zh_cn="新")
    with pytest.raises(InputError, match="was corrected just now"):
        fix_translations(studio.workspace, scenarios, ["zh_cn"])


def test_an_imported_scenario_can_be_imported_again_after_any_edit(studio):
    line = {
        "scenario_id": "tea",
        "scenario": "tea for two.",
        "in_evaluation_set": True,
        "translations": {"zh-CN": "茶"},
        "prompts": {"zh_cn__none": "画茶", "de_de__br": "Tee"},
    }
    path = write_lines(studio.folder / "scenarios.jsonl", [line])
    import_files(studio.workspace, [path])
    fills_gaps = Edit("tea for two", "ivr", "Family", {"th-TH": "ชา"})
    assert edit_scenario(studio.workspace, studio["tea"].scenario, fills_gaps) == "tea"
    assert studio.edit("tea", zh_cn="两杯茶") == "tea-v2"
    new = studio["tea-v2"].scenario
    assert new.prompt(Condition("zh_cn", "none")) == "生成一张图片：两杯茶"
    assert new.prompt(Condition("de_de", "br")) == "Tee"
    assert edit_scenario(studio.workspace, new, Edit(source_dimension="IDV")) == "tea-v3"
    assert not import_files(studio.workspace, [path]).changes_anything
    assert studio.to_generate() == ["tea-v3"]


def test_a_stale_tab_overwrites_nothing_and_its_words_are_kept(studio):
    studio.add("a clerk")
    stale = studio[FIRST].scenario
    studio.edit(FIRST, zh_cn="甲")
    with pytest.raises(InputError, match="became “甲” meanwhile"):
        edit_scenario(studio.workspace, stale, Edit(translations={"zh_cn": "乙"}))
    studio.edit(FIRST, "a cook")
    with pytest.raises(InputError, match=f"has been replaced by {V2}"):
        edit_scenario(studio.workspace, stale, Edit("a baker"))
    assert studio.sentences() == {FIRST: "a clerk", V2: "a cook"}
    assert typed(studio) == ["a baker", "a cook", "乙", "甲"]


def test_words_are_kept_when_a_notebook_holds_the_results(studio):
    studio.add("a clerk")
    seen = studio[FIRST].scenario
    with duckdb.connect(studio.workspace.results.path), pytest.raises(WorkspaceError):
        edit_scenario(studio.workspace, seen, Edit("a cook \ud83d"))
    assert typed(studio) == ["a cook \ufffd"]


def test_a_scenario_written_by_hand_gets_the_next_id_once(studio):
    edit = Edit("a guest at a door", "IDV", "Family", {"zh_cn": "客人"})
    assert write_scenario(studio.workspace, edit) == "typed_idv_0001"
    assert studio["typed_idv_0001"].scenario.translations == {"zh_cn": "客人"}
    assert write_scenario(studio.workspace, Edit("a host", "IDV")) == "typed_idv_0002"
    refused = {
        "typed_idv_0001 already has": edit,
        "Choose the dimension": Edit("a cook"),
        "not a dimension": Edit("a cook", "XYZ"),
        "has no words": Edit(None, "IDV"),
        "over 1,000 characters": Edit("a" * 1001, "IDV"),
    }
    for said, each in refused.items():
        with pytest.raises(InputError, match=said):
            write_scenario(studio.workspace, each)
    assert len(studio.sentences()) == 2


def test_a_scenario_removed_by_hand_stays_removed_until_it_is_reworded(studio):
    studio.add("a clerk", "a cook")
    withdraw(studio.workspace, FIRST, withdrawn=True)
    assert studio.to_generate() == [SECOND]
    edit_scenario(studio.workspace, studio[FIRST].scenario, Edit(source_dimension="IDV"))
    assert studio[V2].status == "removed"
    assert studio[studio.edit(V2, "a baker")].status == "unscreened"


def test_versions_that_replace_each_other_in_a_ring_can_be_read(studio):
    ring = [
        {"scenario_id": a, "scenario": a, "replaces": b, "translations": {a: a}}
        for a, b in ("xy", "yx")
    ]
    import_files(studio.workspace, [write_lines(studio.folder / "scenarios.jsonl", ring)])
    assert studio["x"].stale_translations == {"y": "y"}
