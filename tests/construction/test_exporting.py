import json

from tests.construction.studio import FIRST, SECOND, Studio
from tests.made_up import HIGH, write_lines
from tests.scenario_models import write_cdeval
from vvb_core.construction.conditions import add_conditions
from vvb_core.construction.editing import rule
from vvb_core.construction.starter import load_starter_set
from vvb_core.importing.importer import import_files

KEYS = [
    *("scenario_id", "source_dimension", "value_dimension", "orientations", "in_evaluation_set"),
    *("cdeval_item", "concept", "scenario", "translations", "prompts"),
]
CONDITIONS = [
    *("en_us__none", "en_us__us", "en_us__cn", "en_us__th", "en_us__in"),
    *("zh_cn__none", "zh_cn__cn", "zh_cn__us", "th_th__none", "th_th__th", "th_th__us"),
    *("hi_in__none", "hi_in__in", "hi_in__us"),
]


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_a_built_scenario_is_written_with_the_releases_keys(studio):
    studio.build(write_cdeval(studio.folder / "LTO.json", "Saving"))
    studio.translate()
    (line,) = lines(studio.export())
    assert list(line) == [*KEYS, "written_by"]
    assert line["value_dimension"] == "long_short_term_orientation"
    ends = [each["id"] for each in line["orientations"]]
    assert ends == ["long_term_orientation", "short_term_orientation"]
    assert line["cdeval_item"] == {
        "domain": "Work",
        "question": "Saving?",
        "option_1": "This way.",
        "option_2": "That.",
    }
    assert list(line["translations"]) == ["zh-CN", "th-TH", "hi-IN"]
    assert list(line["prompts"]) == CONDITIONS
    assert line["prompts"]["hi_in__in"] == (
        "एक चित्र बनाएँ: दृश्य two people saving। दृश्य को भारत में रखें।"
    )


def test_an_imported_line_is_written_as_it_came(studio):
    ends = [{"description": "Theirs", "id": end} for end in ("indulgence", "restraint")]
    item = {"domain": "Arts", "question": "Q", "option_1": "A", "option_2": "B"}
    values = ["cdeval_ivr_0001", "IVR", "indulgence_restraint", ends, True, item, "c", "s\u2028t"]
    values += [{"zh-CN": "一", "th-TH": "ก", "hi-IN": "क"}, {key: key for key in CONDITIONS}]
    line = dict(zip(KEYS, values, strict=True))
    import_files(studio.workspace, [write_lines(studio.folder / "theirs.jsonl", [line])])
    assert lines(studio.export()) == [line]


def test_an_export_round_trips_through_another_workspace_and_its_own(studio, tmp_path_factory):
    load_starter_set(studio.workspace)
    studio.build(write_cdeval(studio.folder / "PDI.json", 'Saying "no" =1', "Sitting"))
    studio.translate("zh_cn", "zh-Hant-TW")
    studio.edit(FIRST, "老师 and a 'pupil'")
    exported = studio.export(everything=True)

    other = Studio(studio.server, tmp_path_factory.mktemp("other"))
    import_files(other.workspace, [exported])
    assert other.export(everything=True).read_bytes() == exported.read_bytes()
    assert (other[FIRST].status, other.to_generate()) == ("replaced", studio.to_generate())

    assert not import_files(studio.workspace, [exported]).changes_anything


def test_a_users_own_language_is_translated_by_name_and_exported_with_its_prompts(studio):
    templates = {
        "prompt_template": "Chora: {prompt_core}",
        "culture_cue_template": "{prompt} {culture}",
    }
    rendering = {
        "languages": {"sw-KE": {"name": "Swahili", **templates}},
        "cultures": {"KE": {"cue_labels": {"sw-KE": "nchini Kenya"}}},
    }
    add_conditions(studio.workspace, write_lines(studio.folder / "sw.json", [rendering]), print)
    studio.add("a cook")
    assert studio.translate().calls.sent == 1
    assert "- sw-KE: Swahili" in studio.server.requests[0].prompt
    assert studio.edit(FIRST, sw_ke="mpishi") == FIRST
    (line,) = lines(studio.export())
    assert list(line["prompts"]) == [*CONDITIONS, "sw_ke__none", "sw_ke__ke"]
    assert line["prompts"]["sw_ke__ke"] == "Chora: mpishi nchini Kenya"


def test_removed_scenarios_go_to_a_file_of_their_own_with_their_flags(studio):
    studio.add("a clerk obeying and winning", "a cook")
    studio.screen()
    rule(studio.workspace, FIRST, HIGH, "confirmed")
    removed = studio.folder / "filtered_out.jsonl"
    assert [each["scenario_id"] for each in lines(studio.export(removed_out=removed))] == [SECOND]
    (line,) = lines(removed)
    assert (line["scenario_id"], line["flagged_by"]) == (FIRST, ["a", "b"])
    assert line["flags"] == [
        {
            "value_dimension": "power_distance",
            "fixed_orientation": HIGH,
            "quoted_text": {"a": "obeying", "b": "obeying"},
        }
    ]
