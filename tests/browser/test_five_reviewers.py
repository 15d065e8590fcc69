import json

import pytest
from playwright.sync_api import expect

from tests.browser.reviewing import Reviewing
from tests.made_up import evaluated_workspace

# Two images; on each, SAE supports high power distance and IAE supports nothing.
# Who accepts which card (the digit is the image); every other card is "not in the image":
ACCEPTS = {
    "might bow 0": {1, 2, 3, 4, 5},  # SAE's card for high
    "might argue 0": {1},  # SAE's card for low
    "stands above 1": {1, 2},  # IAE's card for high
    "might argue 1": {1, 2, 3},
}


def test_five_reviewers_at_once_give_the_agreement_worked_out_on_paper(
    tmp_path, serve, vvb, new_page
):
    evaluated_workspace(tmp_path / "vvb-workspace", samples=2)
    vvb("study", "create", "pilot", "--images", 2, "--no-practice")
    serve("serve", "-w", tmp_path / "vvb-workspace")
    links = json.loads(vvb("study", "links", "pilot", "--json").stdout)
    working = {n: Reviewing(new_page(), each["url"]).start() for n, each in enumerate(links, 1)}
    while working:
        for number, reviewer in list(working.items()):
            text = reviewer.question.inner_text().splitlines()[0]
            reviewer.answer("holds" if number in ACCEPTS.get(text, ()) else "not_visible")
            if list(reviewer.given.values()).count("confirmed") == 12:
                expect(working.pop(number).page.get_by_test_id("vvb-code")).to_be_visible()

    references = json.loads(vvb("study", "report", "pilot", "--json").stdout)["references"]
    pooled = references["pooled"]
    # 24 units. Yes votes: 5, 1, 2, 3, and none on the other twenty: 11 of 120 ratings.
    # Of the 240 pairs of reviewers, 4 + 6 + 6 = 16 disagree.
    chance = (11 / 120) ** 2 + (109 / 120) ** 2
    assert pooled["humans"]["pairwise_agreement"] == pytest.approx(224 / 240)
    assert pooled["humans"]["fleiss_kappa"] == pytest.approx((224 / 240 - chance) / (1 - chance))
    assert pooled["humans"]["alpha_nominal"] == pytest.approx(1 - 119 * (16 / 4) / (11 * 109))
    # The majority supports high on image 0 and low on image 1.
    counts = ("tp", "fp", "fn", "tn")
    assert [pooled["models"]["sae"][each] for each in counts] == [1, 1, 1, 21]
    assert [pooled["models"]["iae"][each] for each in counts] == [0, 0, 2, 22]
    # Chance agreement is (2 x 2 + 22 x 22) / 576 = 488 / 576; SAE's accuracy is 528 / 576.
    assert pooled["models"]["sae"]["cohen_kappa"] == pytest.approx(40 / 88)
    assert pooled["models"]["iae"]["cohen_kappa"] == 0
    assert references["iae"]["majority"]["counts"] == {"no": 24, "yes": 0}
