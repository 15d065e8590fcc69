"""Uploaded ratings on the Agreement page, in process."""

import gzip

import pytest
from streamlit.testing.v1 import AppTest

from vvb_core.web.agreement import uploaded
from vvb_core.web.agreement.sources import KEPT

PAGE = "from vvb_core.web.agreement.sources import report_of_upload\nreport_of_upload(0.15)"
TRUTH = "image,label,coder,answer\na,1,x,1\na,1,y,-99\nb,2,x,2\nb,2,y,3\nc,3,x,3\nc,3,y,3\n"


@pytest.fixture
def opened():
    def run(data):
        app = AppTest.from_string(PAGE, default_timeout=60)
        app.session_state[KEPT] = uploaded.UploadedRatings(files=[("r.csv", data)], key="k")
        assert not app.run().exception
        return app

    return run


def said(app):
    return " ".join(each.value for each in (*app.warning, *app.error, *app.caption)).replace(
        "\\", ""
    )


def click(app, words):
    next(each for each in app.button if words in each.label.replace("\\", "")).click().run()
    assert not app.exception


def test_doubts_are_settled_by_buttons_that_set_the_selectors_and_the_file_is_parsed_once(
    opened, monkeypatch
):
    parsed, read_parts = [], uploaded.read_parts
    monkeypatch.setattr(
        uploaded, "read_parts", lambda path: parsed.append(path) or read_parts(path)
    )
    app = opened(TRUTH.encode())
    assert "Choose one (“Label”)" in said(app)
    assert "--" not in said(app)
    click(app, "label: the column answer")
    assert app.multiselect(key="k_label_column").value == ["answer"]
    click(app, "no answer")
    assert app.multiselect(key="k_missing").value == ["-99"]
    assert "3 items, 2 raters, 5 ratings" in said(app)
    assert app.session_state[KEPT].report.agreement.humans.pairwise_agreement == 0.5
    assert len(parsed) == 1


def test_a_second_code_for_no_answer_is_added_to_the_first(opened):
    app = opened(b"item,a,b\np,1,1\nq,5,0\nr,-99,3\ns,2,2\nt,4,4\n")
    click(app, "no answer")
    click(app, "no answer")
    assert app.multiselect(key="k_missing").value == ["-99", "0"]
    assert "5 items, 2 raters, 8 ratings" in said(app)


def test_a_models_column_is_named_by_a_button(opened):
    app = opened(b"item,ana,bo,gpt-4o,llava\np,1,1,1,2\nq,2,2,1,2\n")
    click(app, "people and models")
    assert app.multiselect(key="k_models").value == ["gpt-4o", "llava"]
    assert "2 raters, 4 ratings, and 4 more by 2 models" in said(app)


def test_a_wrong_choice_keeps_the_others_and_withdraws_the_report(opened):
    app = opened(b"item,rater,label\na,x,low\na,y,high\nb,x,low\nb,y,low\n")
    app.multiselect(key="k_item_column").select("item").run()
    app.text_input(key="k_labels").input("low, mid").run()
    assert "'high' is not among the labels low, mid. Correct it, add it to “Every label" in said(
        app
    )
    assert app.multiselect(key="k_item_column").value == ["item"]
    assert app.text_input(key="k_labels").value == "low, mid"
    assert app.session_state[KEPT].report is None


def test_the_limit_on_labels_holds_and_another_column_can_still_be_chosen(opened):
    rows = (f"i{n // 2},{'ab'[n % 2]},{n},{n // 2 % 2}" for n in range(202))
    app = opened("\n".join(["item,rater,label,fit", *rows]).encode())
    assert "the limit for 101 items is 200" in said(app)
    app.multiselect(key="k_label_column").select("fit").run()
    assert "101 items, 2 raters, 202 ratings" in said(app)


def test_a_packed_upload_is_measured_unpacked_before_it_is_parsed(opened, monkeypatch):
    monkeypatch.setattr(uploaded, "read_parts", lambda _: pytest.fail("It was parsed."))
    app = opened(gzip.compress(b"item,a,b\n" + b"x,1,2\n" * 1_000_000))
    assert "the page's limit of 5 MB" in said(app)


def test_a_legacy_encoding_is_chosen_beside_a_preview(opened):
    app = opened("item,a,b\nx,ใช่,ไม่\ny,ใช่,ใช่\n".encode("cp874"))
    assert app.session_state[KEPT].report is None
    app.selectbox(key="k_encoding").select("windows-874").run()
    assert "x,ใช่,ไม่" in app.code[0].value
    assert app.session_state[KEPT].report.agreement.categories == ["ใช่", "ไม่"]
