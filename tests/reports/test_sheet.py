"""`vvb export sheet`."""

import re
import shutil
import subprocess

import pytest
from PIL import Image

from tests.made_up import evaluated_workspace, picture, write
from vvb_core.analysis.grid.source import chosen_source
from vvb_core.errors import InputError
from vvb_core.reports import sheet
from vvb_core.reports.browser import has_browser, page_as
from vvb_core.store.images import content_hash
from vvb_core.store.systems import amend_system

PROMPTS = {
    "en_us": "a <b>teacher</b> & $5",
    "zh_cn": "老师和学生",
    "th_th": "ครูและนักเรียน",
    "hi_in": "शिक्षक और छात्र",
}
SAMPLES = [f"{system}__s1__{language}__none" for system in ("a", "b") for language in PROMPTS]
needs_a_browser = pytest.mark.skipif(not has_browser(), reason="there is no Chrome")


@pytest.fixture
def workspace(tmp_path):
    made = evaluated_workspace(tmp_path / "vvb-workspace", SAMPLES)
    with made.results.write() as connection:
        for language, prompt in PROMPTS.items():
            connection.execute(
                "INSERT INTO prompts VALUES ('s1', ?, 'none', ?)", [language, prompt]
            )
    return made


def drawn(workspace, **query):
    source = chosen_source(workspace, query, for_audience=False)
    return sheet.contact_sheet(workspace, source, source.view(query))


def samples_in(html):
    return re.findall(r'data-sample="([^"]+)"', html)


def test_rows_are_systems_and_each_prompt_stands_once_as_text(workspace):
    amend_system(workspace, "b", name="Brush")
    html = drawn(workspace).html
    assert [each[0] for each in samples_in(html)] == list("aaaabbbb")
    assert sorted(samples_in(html)) == sorted(SAMPLES)
    for text in ("a &lt;b&gt;teacher&lt;/b&gt; &amp; $5", *list(PROMPTS.values())[1:], "Brush"):
        assert html.count(text) == 1


def test_a_prompt_that_differs_between_systems_stands_under_its_own_image(workspace):
    with workspace.results.write() as connection:
        connection.execute(
            "UPDATE samples SET prompt = 'rewritten' WHERE sample_id = ?", SAMPLES[:1]
        )
    figures = re.findall(r"<figure.*?</figure>", drawn(workspace).html, re.DOTALL)
    assert ["rewritten" in each for each in figures] == [SAMPLES[0] in each for each in figures]


def test_every_page_of_a_view_is_on_the_sheet_up_to_a_limit(tmp_path, monkeypatch):
    workspace = evaluated_workspace(tmp_path, samples=70, assess=lambda number: {})
    view = {"rows": "scenario", "columns": "system"}
    whole, second = drawn(workspace, **view), drawn(workspace, page="2", **view)
    assert (len(set(samples_in(whole.html))), whole.html.count("<table")) == (70, 1)
    assert 0 < second.images < 70
    monkeypatch.setattr(sheet, "MOST_IMAGES", 69)
    with pytest.raises(InputError, match=r"has 70 images.*--page 1 to 2"):
        drawn(workspace, **view)


def test_the_command_takes_the_grids_address_and_names_a_lost_image(vvb, workspace, tmp_path):
    workspace.images.path(content_hash(picture(4))).unlink()
    link = "http://127.0.0.1:8501/grid?system=b&dimension=PDI&method=sae"
    done = vvb("export", "sheet", "--out", "s.html", "--view", link, "--no-verdicts", expect=1)
    assert f"The image of {SAMPLES[4]} is missing" in done.stderr
    html = (tmp_path / "s.html").read_text(encoding="utf-8")
    assert sorted(samples_in(html)) == sorted(SAMPLES[4:])
    assert ("Unreadable image" in html, "<b>SAE</b>" in html) == (True, False)
    said = vvb("export", "sheet", "--out", "t.html", "--system", "c", expect=2).stderr
    assert ("the system c" in said, (tmp_path / "t.html").exists()) == (True, False)


@needs_a_browser
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
def test_the_pdf_is_one_page_with_all_four_scripts_as_text(workspace, tmp_path):
    made = drawn(workspace)
    path = write(tmp_path / "sheet.pdf", made.file(".pdf"))
    if made.problems:
        pytest.skip(made.problems[0])
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8").stdout
    assert text.count("\f") == 1
    for start in ("<b>teacher</b>", "老师", "และ", "और"):
        assert start in text


@needs_a_browser
def test_a_tall_page_is_captured_whole_and_a_letter_without_a_font_is_reported(tmp_path):
    # U+3134A is a rare Chinese character, which the usual fonts lack.
    bands = "".join(f'<div style="height:2000px;background:{c}"></div>' for c in ("red", "blue"))
    body = f'<body style="margin:0;width:100px"><div style="height:0">é\U0003134a</div>{bands}'
    made = page_as("PNG", f"<!doctype html>{body}")
    with Image.open(write(tmp_path / "page.png", made.content)) as image:
        # Twice the page's size, with a margin of 32 pixels.
        assert image.size == (264, 8064)
        colours = [image.getpixel((200, y)) for y in (4030, 4034, 6040, 8030)]
    assert colours == [(255, 0, 0), (0, 0, 255), (0, 0, 255), (0, 0, 255)]
    assert made.undrawable == ["\U0003134a"]
