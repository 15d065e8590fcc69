"""Every page of the app, and opening each in turn."""

import re

from playwright.sync_api import expect

from vvb_core.resources import APP_ROOT

PAGES = sorted("" if path.stem == "home" else path.stem for path in APP_ROOT.glob("pages/*.py"))


def wait_for(page, selector):
    """Looks 20 times a second. Playwright's own waits back off to once a second."""
    found = "selector => Boolean(document.querySelector(selector))"
    page.wait_for_function(found, arg=selector, polling=50, timeout=120_000)


def settle(page):
    wait_for(page, "[data-test-script-state=notRunning] [data-testid=stSidebarNav]")


def open_every_page(page, server):
    page.goto(server.link)
    settle(page)
    for name in PAGES:
        link = page.get_by_test_id("stSidebarNav").locator(f'a[href="{server.url}/{name}"]')
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        settle(page)
        expect(page.get_by_test_id("stMain").get_by_role("heading").first).to_be_visible()
        expect(page.get_by_test_id("stException")).to_have_count(0)
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
        for chart in page.get_by_test_id("vvb-chart").all():
            expect(chart).to_have_attribute("data-drawn", re.compile("."))
    assert "Traceback" not in server.log
