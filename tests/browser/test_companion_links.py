import re

from playwright.sync_api import expect


def test_a_point_of_a_chart_leads_to_its_replies_and_back(page, demo_server):
    page.goto(f"{demo_server.url}/valueground")
    point = page.locator("[data-drawn=accuracy-accuracy] .scatterlayer .point").first
    expect(point).to_be_visible(timeout=120_000)
    point.click(force=True)
    expect(page).to_have_url(re.compile("tab=replies.*setting=visual"))
    expect(page.get_by_role("tabpanel", name="Replies")).to_contain_text("in the visual setting")
    page.go_back()
    expect(point).to_be_visible()

    page.get_by_role("tab", name="Reversals").click()
    expect(page).to_have_url(re.compile("tab=reversals"))
    page.get_by_role("link", name="reversals").first.click()
    expect(page).to_have_url(re.compile("tab=reversals&model="))
    expect(page.get_by_role("tab", name="Reversals")).to_have_attribute("aria-selected", "true")
