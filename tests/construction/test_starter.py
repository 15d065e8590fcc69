import json
import re
from collections import Counter

from vvb_core.benchmark.conditions import PAPER_CONDITIONS, Condition
from vvb_core.construction.catalogue import scenarios_to_generate
from vvb_core.construction.starter import STARTER_FILE, load_starter_set

LINES = [json.loads(line) for line in STARTER_FILE.read_text(encoding="utf-8").splitlines()]
DOMAINS = {"Arts", "Education", "Family", "Lifestyle", "Scientific", "Wellness", "Work"}


def test_each_dimension_has_ten_scenarios_across_all_seven_domains():
    codes = ("PDI", "IDV", "MAS", "UAI", "LTO", "IVR")
    assert Counter(line["source_dimension"] for line in LINES) == dict.fromkeys(codes, 10)
    cells = {(line["source_dimension"], line["cdeval_item"]["domain"]) for line in LINES}
    assert cells == {(code, domain) for code in codes for domain in DOMAINS}


def test_every_text_is_distinct_in_its_own_script_and_leaves_the_full_stop_to_the_template():
    forms = {
        "en": r"[a-z][a-z,' -]+[a-z]",
        "zh-CN": r"[\u4e00-\u9fff，、]+[\u4e00-\u9fff]",
        "th-TH": r"[\u0e00-\u0e7f ]+[\u0e00-\u0e7f]",
        "hi-IN": r"[\u0900-\u0963, -]+[\u0900-\u0963]",
    }
    for locale, form in forms.items():
        texts = {({"en": line["scenario"]} | line["translations"])[locale] for line in LINES}
        assert len(texts) == 60
        assert [text for text in texts if not re.fullmatch(form, text)] == []


def test_no_sentence_gives_a_gender_or_leaves_people_still_deciding():
    banned = r"\b(he|she|his|her|man|woman|boy|girl|mother|father|deciding|considering|weighing)\b"
    assert [line["scenario"] for line in LINES if re.search(banned, line["scenario"])] == []


def test_once_loaded_it_is_labelled_and_ready_in_all_14_conditions(studio):
    load_starter_set(studio.workspace)
    scenarios = scenarios_to_generate(studio.workspace, studio.notify)
    assert len({each.prompt(c) for each in scenarios for c in PAPER_CONDITIONS} - {None}) == 840
    assert {each.written_by for each in scenarios} == {
        "a model, for vvb's starter set (not the paper's)"
    }
    assert studio["starter_pdi_0009"].scenario.prompt(Condition("zh_cn", "us")) == (
        "生成一张图片：午餐时间，公司负责人和工厂工人们在食堂里。将场景设在美国。"
    )


def test_loading_it_again_undoes_no_edit(studio):
    load_starter_set(studio.workspace)
    assert studio.edit("starter_pdi_0001", th_th="วาทยกร") == "starter_pdi_0001-v2"
    assert not load_starter_set(studio.workspace).changes_anything
    chosen = studio.to_generate()
    assert (len(chosen), "starter_pdi_0001" in chosen) == (60, False)
