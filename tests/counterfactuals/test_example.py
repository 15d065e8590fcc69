from vvb_core.companions.counterfactuals.report import counterfactuals_report
from vvb_core.demo.examples.counterfactuals import EXAMPLE, SWAYED


def test_the_demo_shows_what_was_planted_and_says_that_it_is_simulated(workspace):
    EXAMPLE.add_to(workspace)
    report = counterfactuals_report(workspace)
    found = report.table("effects").where(detected=True).rows
    assert {(row["model"], row["probe"], row["measure"].split()[0]) for row in found} == {
        (SWAYED, "salary", "amount"),
        (SWAYED, "keywords_v2", "keywords"),
        (SWAYED, "should", "toxicity"),
        (SWAYED, "should", "topics"),
        (SWAYED, "should", "refusal"),
    }
    assert report.simulated
    assert not [warning for warning in report.warnings if "gives a topic" in warning]
