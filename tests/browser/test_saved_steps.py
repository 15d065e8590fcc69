"""What is saved is what was seen: a step from every view shows its figures in the exported site."""

import re
import zipfile
from typing import get_args
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.pages import settle, wait_for
from vvb_core.demo.workspace import EVALUATION, FINISHED_STUDY
from vvb_core.reports.presentation.saved import SavablePage
from vvb_core.reports.views import VIEWS, views_of
from vvb_core.store.steps import list_steps
from vvb_core.store.systems import amend_system, list_systems
from vvb_core.studies.management import close_study
from vvb_core.studies.overview import list_studies

NUMBER = re.compile(r"\d[\d,.]*\d|\d")


def save(page, caption, within=None):
    (within or page).get_by_role("button", name="Save as a step").click()
    wait_for(page, "[role=dialog] input")
    box = page.locator("[role=dialog] input")
    box.fill(caption)
    box.press("Enter")
    page.wait_for_function("!document.querySelector('[role=dialog]')")
    settle(page)


def on_screen(page):
    """The charts and the text."""
    settle(page)
    main = page.get_by_test_id("stMain")
    charts = main.get_by_test_id("vvb-chart").evaluate_all("all => all.map((c) => c.data.spec)")
    return charts, squeezed(main.text_content())


def squeezed(text):
    return "".join(text.split())


def test_a_step_from_every_view_has_the_same_figures_in_the_downloaded_site(
    page, demo, serve, tmp_path
):
    # An open study's images are in the organiser's figures, but not in an audience's.
    for study in list_studies(demo):
        if study.is_open:
            close_study(demo, study.name)
    with demo.results.read() as connection:
        bare, refined, *_ = list_systems(connection)
    amend_system(demo, refined.id, refines=bare.id)
    server, seen = serve("serve", "-w", demo.folder), {}
    page.request.get(server.link)

    # No view is the usual one, so a step that forgets a choice has other figures.
    chosen = urlencode({"evaluation": EVALUATION, "system": [bare.id, refined.id]}, doseq=True)
    for name in dict.fromkeys(view.page for view in VIEWS.values()):
        page.goto(f"{server.url}/{name}?{chosen}")
        for chart in views_of(name):
            if chart != views_of(name)[0]:
                page.get_by_role("radio", name=VIEWS[chart].label, exact=True).click()
                expect(page).to_have_url(re.compile(f"chart={chart}"))
            wait_for(page, "[data-testid=vvb-chart][data-drawn]")
            settle(page)
            save(page, chart)
            seen[chart] = on_screen(page)

    page.goto(f"{server.url}/agreement?study={FINISHED_STUDY}&reference=sae&epsilon=0.1")
    expect(page.get_by_test_id("vvb-headline")).to_be_visible()
    settle(page)
    for tab in page.get_by_role("tab").all_inner_texts():
        page.get_by_role("tab", name=tab, exact=True).click()
        settle(page)
        save(page, tab)
        seen[tab] = on_screen(page)

    page.goto(f"{server.url}/grid?dimension=IDV&method=sae&state=both")
    counts = page.get_by_test_id("vvb-counts").inner_text()
    save(page, "The grid")
    page.locator("[data-sample]").nth(1).click()
    opened = page.locator("[data-opened]").get_attribute("data-opened")
    save(page, "One image", within=page.get_by_role("dialog"))
    assert {step.page for step in list_steps(demo)} == set(get_args(SavablePage))

    page.goto(f"{server.url}/present")
    page.get_by_role("combobox", name="Results").click()
    page.get_by_role("option").first.click()
    expect(
        page.get_by_test_id("vvb-deck").locator("[data-source^=Simulated] .vvb-figure").first
    ).to_be_attached()
    settle(page)
    page.keyboard.press("ArrowRight")  # The list of sources still has the focus.
    expect(page.get_by_test_id("vvb-deck").get_by_role("status")).to_have_text(re.compile("^2 /"))
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role("button", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as packed:
        packed.extractall(tmp_path / "site")

    page.goto((tmp_path / "site" / "index.html").as_uri())
    steps = page.locator(".vvb-step").evaluate_all(
        """steps => steps.map((step) => [step.querySelector("h1").textContent, {
          chart: step.querySelector(".vvb-figure")?.dataset.spec,
          image: step.querySelector("[data-opened]")?.dataset.opened,
          passages: [...step.querySelectorAll(".vvb-body :is(table, p)")].map((e) => e.textContent),
          text: step.querySelector(".vvb-body")?.innerHTML.replace(/<[^>]*>|&#?\\w+;/g, " "),
        }])"""
    )
    steps = dict(steps)
    assert len({repr(steps[caption]) for caption in seen}) == len(seen) > len(VIEWS) + 7
    for caption, (charts, text) in seen.items():
        if chart := steps[caption]["chart"]:
            assert chart in charts, caption
        else:
            assert steps[caption]["passages"], caption
            for passage in steps[caption]["passages"]:
                # A slide has room for only a few of the page's items, and says how many.
                assert squeezed(re.sub(r"\d+ of (?=\d+ items?\. )", "", passage)) in text, caption
    shown = NUMBER.findall(counts)
    assert NUMBER.findall(steps["The grid"]["text"])[: len(shown)] == shown
    assert steps["One image"]["image"] == opened
