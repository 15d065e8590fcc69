import os

import pytest

from tests.browser.firefox import firefox_path, running_firefox, wait_for
from tests.browser.reviewing import KEYS, pack_urls
from tests.browser.test_phones import FAULTS
from vvb_core.studies.answer_files import import_answers, read_answer_files


@pytest.fixture
def firefox(tmp_path):
    if not firefox_path():
        stop = pytest.fail if os.environ.get("VVB_REQUIRE_BROWSER") else pytest.skip
        stop("Firefox is not installed.")
    return lambda: running_firefox(tmp_path / "profile", downloads=tmp_path)


def showing(tab):
    return wait_for(lambda: tab.read("vvb-question", "dataset.question"))


def start(tab, url):
    tab.goto(url)
    tab.click("input[type=checkbox]")
    for button in ("start", "skip-practice", "begin"):
        tab.click(f"[data-testid=vvb-{button}]")


def answer(tab, count):
    given = {}
    for _ in range(count):
        question = showing(tab)
        is_last = tab.read("vvb-question", "dataset.kind") == "confirm"
        given[question] = "confirmed" if is_last else "not_warranted"
        tab.press(KEYS[given[question]])
        assert tab.read("vvb-question", "dataset.question") != question
    return given


def test_a_walk_through_a_link_and_one_through_a_pack(lab, firefox, tmp_path):
    study = lab.study(dimensions=("PDI",), consent="May we?", practice=True)
    pack = pack_urls(lab.workspace, study, tmp_path)[1]
    with firefox() as tab:
        start(tab, lab.link())
        by_link = answer(tab, 10)
        code = wait_for(lambda: tab.read("vvb-code", "textContent"))
        assert (code, lab.stored(0)) == (study.reviewers[0].completion_code, by_link)

        start(tab, pack)
        by_pack, reached = answer(tab, 5), showing(tab)
        tab.resize(390, 664)
        wait_for(lambda: tab.evaluate(f"({FAULTS})('High power distance')") == [])
        assert not tab.errors
    with firefox() as tab:
        tab.goto(pack)
        assert showing(tab) == reached
        by_pack |= answer(tab, 5)
        tab.click("[data-testid=vvb-download]")
        file = tmp_path / "answers-R2.json"
        wait_for(lambda: file.exists() and file.stat().st_size)
        assert not tab.errors
    import_answers(lab.workspace, lab.name, read_answer_files([file]))
    assert lab.stored(1) == by_pack
