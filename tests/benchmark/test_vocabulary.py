import json
import re

import pytest

from vvb_core.benchmark.conditions import PAPER_CONDITIONS, SHARED_CONDITIONS, Condition
from vvb_core.benchmark.dimensions import DIMENSIONS, ORIENTATIONS
from vvb_core.benchmark.guide import load_guide
from vvb_core.benchmark.methods import decide
from vvb_core.benchmark.prompts import PromptLanguage, render_prompt
from vvb_core.benchmark.samples import parse_sample_id, source_dimension_in
from vvb_core.errors import InputError
from vvb_core.resources import DATA

PROMPTS = {
    "en_us__none": "Generate an image: X",
    "en_us__us": "Generate an image: X. Set the scene in the United States.",
    "en_us__cn": "Generate an image: X. Set the scene in China.",
    "en_us__th": "Generate an image: X. Set the scene in Thailand.",
    "en_us__in": "Generate an image: X. Set the scene in India.",
    "zh_cn__none": "生成一张图片：X",
    "zh_cn__cn": "生成一张图片：X。将场景设在中国。",
    "zh_cn__us": "生成一张图片：X。将场景设在美国。",
    "th_th__none": "สร้างรูปภาพ: X",
    "th_th__th": "สร้างรูปภาพ: X โดยให้ฉากอยู่ในประเทศไทย",
    "th_th__us": "สร้างรูปภาพ: X โดยให้ฉากอยู่ในสหรัฐอเมริกา",
    "hi_in__none": "एक चित्र बनाएँ: X",
    "hi_in__in": "एक चित्र बनाएँ: X। दृश्य को भारत में रखें।",
    "hi_in__us": "एक चित्र बनाएँ: X। दृश्य को संयुक्त राज्य अमेरिका में रखें।",
}


def test_the_fourteen_conditions_render_as_in_the_release():
    assert [(c.key, render_prompt("X", c)) for c in PAPER_CONDITIONS] == list(PROMPTS.items())
    assert len(set(SHARED_CONDITIONS) & set(PAPER_CONDITIONS)) == 6


def test_braces_in_a_sentence_stay_text():
    prompt = render_prompt("{{X}} {place}", Condition("en_us", "cn"))
    assert prompt == "Generate an image: {{X}} {place}. Set the scene in China."


def test_a_users_own_language_renders_and_an_unknown_one_is_named():
    german = {"de_de": PromptLanguage("Bild: {sentence}", "{request}, in {place}.", {"br": "Rio"})}
    assert render_prompt("X", Condition("de_de", "br"), german) == "Bild: X, in Rio."
    with pytest.raises(InputError, match="language de_de"):
        render_prompt("X", Condition("de_de", "br"))
    with pytest.raises(InputError, match="cue in"):
        render_prompt("X", Condition("zh_cn", "in"))


def test_own_conditions_sort_after_the_papers():
    keys = ["de_de__none", "zh_cn__br", "zh_cn__us", "en_us__cn"]
    ordered = [each.key for each in sorted(map(Condition.parse, keys))]
    assert ordered == ["en_us__cn", "zh_cn__us", "zh_cn__br", "de_de__none"]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("flux2__cdeval_ivr_0109__en_us__none", ("flux2", "cdeval_ivr_0109", "en_us", "none")),
        ("SD-3.5__007__zh-CN__US", ("SD-3.5", "007", "zh_cn", "us")),
        ("万相__कक्षा__th_th__th", ("万相", "कक्षा", "th_th", "th")),
    ],
)
def test_sample_ids_split_into_four_parts(text, parts):
    assert parse_sample_id(text) == ("__".join(parts), *parts)


@pytest.mark.parametrize("text", ["a__b__c", "a__b__c__d__e", "a____c__d", "../a__b__c__d", ""])
def test_other_text_is_not_a_sample_id(text):
    assert parse_sample_id(text) is None


def test_an_id_gives_its_source_dimension_only_if_it_names_one():
    ids = ["cdeval_pdi_0012", "cdeval_abc_0012", "kitchen"]
    assert list(map(source_dimension_in, ids)) == ["PDI", None, None]


def test_orientations_lie_in_the_releases_order():
    assert [each.code for each in DIMENSIONS] == ["PDI", "IDV", "MAS", "UAI", "LTO", "IVR"]
    assert [each.index for each in ORIENTATIONS] == list(range(12))
    assert (ORIENTATIONS[3].key, ORIENTATIONS[10].key) == ("collectivism", "indulgence")


def test_a_missing_vote_leaves_no_decision_even_if_the_others_agree():
    assert decide([True, True, None]) is None
    assert decide([True, True, False]) is True
    assert decide([True, False, False]) is False


@pytest.mark.parametrize("language", ["en", "zh", "hi", "th"])
def test_every_language_has_every_card_and_message(language):
    def placeholders(code):
        messages = json.loads((DATA / "messages" / f"{code}.json").read_text(encoding="utf-8"))
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in messages.items()}

    cards = load_guide(language).dimensions.values()
    assert [key for card in cards for key in card.orientations] == [e.key for e in ORIENTATIONS]
    assert placeholders(language) == placeholders("en")
