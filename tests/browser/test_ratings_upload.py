from playwright.sync_api import expect

RATINGS = (
    "图片,label,评分人,answer\na,cat,$x$,cat\na,cat,**y**,dog\nb,dog,$x$,dog\nb,dog,**y**,dog\n"
)


def test_an_unclear_upload_is_settled_and_survives_a_visit_to_another_page(page, demo_server):
    page.request.get(demo_server.link)
    page.goto(f"{demo_server.url}/agreement?study=/file")
    page.locator("input[type=file]").set_input_files(
        {"name": "r.csv", "mimeType": "text/csv", "buffer": RATINGS.encode()}
    )
    expect(page.get_by_text("Found: 图片, label, 评分人, answer")).to_be_visible()
    expect(page.get_by_role("cell", name="**y**").first).to_be_visible()
    page.get_by_role(
        "button", name="rater: the column 评分人; label: the column answer"
    ).first.click()
    expect(page.get_by_test_id("vvb-summary")).to_contain_text("50.0%")

    page.get_by_role("link", name="Planner").click()
    expect(page.get_by_role("heading", name="Planner")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Still using r.csv")).to_be_visible()
    expect(page.get_by_test_id("vvb-summary")).to_contain_text("50.0%")
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_test_id("vvb-summary")).to_have_count(0)
