import pytest

from tests.construction.studio import FIRST, SECOND
from tests.scenario_models import SCRIPTS, answer, between
from vvb_core.errors import InputError


def test_only_the_languages_that_a_scenario_lacks_are_asked_for(studio):
    studio.add("one scene", "another")
    studio.edit(FIRST, zh_cn="我的")
    assert studio.translate(dry_run=True).calls == studio.translate().calls.sent == 2
    asked = {each.sentence: between("languages", each) for each in studio.server.requests}
    assert ("zh-CN" in asked["one scene"], "zh-CN" in asked["another"]) == (False, True)
    assert studio[FIRST].scenario.translations == {
        "zh_cn": "我的",
        "th_th": "ฉาก one scene",
        "hi_in": "दृश्य one scene",
    }
    assert studio.translate().calls.sent == 0


def test_a_translation_typed_while_the_model_works_is_kept(studio):
    studio.add("one scene")

    def slowly(request):
        studio.edit(FIRST, zh_cn="我的")
        return answer(request)

    studio.server.intercept = slowly
    assert studio.translate().is_complete
    translations = studio[FIRST].scenario.translations
    assert (translations["zh_cn"], translations["th_th"]) == ("我的", "ฉาก one scene")


def test_no_translation_is_put_under_images_that_were_made_from_other_words(studio):
    studio.add("one scene", "another")
    studio.add_image(FIRST, "zh_cn")
    studio.translate("zh-CN")
    assert studio[FIRST].scenario.translations == {}
    assert studio[SECOND].scenario.translations == {"zh_cn": "场景 another"}
    assert f"images or prompts but no translation: {FIRST}" in studio.notices[0]


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        ({"zh-CN": "One scene."}, "repeats the English"),
        ({"zh-CN": "yi ge chang jing"}, "must be Simplified Chinese"),
        ({"zh-CN": "。"}, "has no words"),
        ({"zh": "场景"}, "`zh-CN` must be there"),
    ],
)
def test_a_reply_that_is_no_translation_is_asked_again(studio, given, fault):
    studio.add("one scene")
    good = {"zh-CN": SCRIPTS["zh-CN"] + "。"}
    studio.server.intercept = lambda r: {"translations": good if fault in r.prompt else given}
    assert studio.translate("zh_cn").calls.sent == 2
    assert studio[FIRST].scenario.translations == {"zh_cn": "场景"}


@pytest.mark.parametrize("language", ["en-US", "sw__ke", "a b", ""])
def test_what_is_no_language_to_translate_into_is_refused(studio, language):
    with pytest.raises(InputError, match="language"):
        studio.translate(language)
