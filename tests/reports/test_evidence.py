import re

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.benchmark.evidence import Assessment, Candidate, Reply, Verdict
from vvb_core.reports.evidence import evidence_html

PDI = DIMENSION_BY_CODE["PDI"]
HIGH = PDI.first


def words(assessments, **options):
    return evidence_html(assessments, **options).striptags()


def votes(*masks, scene=None):
    return tuple(Reply(name, yes, scene) for name, yes in zip("abc", masks, strict=True))


def test_each_method_shows_its_own_decision_and_votes():
    both = {"sae": Assessment(votes(1, 1, 0)), "iae": Assessment(votes(0, 0, 1))}
    shown = words(both, only=HIGH)
    assert "SAE Supported a Yes b Yes c No" in shown
    assert "IAE Not supported a No b No c Yes" in shown
    assert shown.count("Votes only") == 2
    assert "No evidence was proposed" not in shown


def test_a_failed_verifier_is_not_a_no_even_when_the_others_agree():
    replies = (*votes(1, 1, 0)[:2], Reply("c", None, error="timed out"))
    shown = words({"sae": Assessment(replies)}, only=HIGH)
    assert "SAE Unresolved a Yes b Yes c No answer" in shown
    assert "c gave no valid answer, so this image does not count for SAE. timed out" in shown
    assert "Not run on this image" in shown


def test_verdicts_keep_their_verifier_and_added_evidence_has_none():
    verdicts = (
        Verdict("a", "claim", "a desk", "grounded", "rank shows", "warranted"),
        Verdict("c", "claim", "no desk", "not_grounded", "moot", "not_assessed"),
    )
    cards = (
        Candidate("1", HIGH.key, "A high desk", "Rank", ("p",), verdicts=verdicts),
        Candidate("2", HIGH.key, "A bow", "Deference", ("b",), added=True),
    )
    shown = words({"iae": Assessment(votes(1, 1, 0, scene="A room"), cards)}, only=PDI)
    assert "a Holds Claim claim Seen a desk Why rank shows b No verdict c Not in the image" in shown
    assert "A bow Deference Added by b while verifying" in shown
    assert shown.count("No verdict") == 1
    assert shown.count("No evidence was proposed") == 1


def test_narrowing_leaves_out_the_rest_and_first_only_reorders():
    one = {"iae": Assessment(votes(0, 0, 0))}

    def listed(what, **options):
        return re.findall(rf'data-{what}="(\w+)"', evidence_html(one, **options))

    assert set(listed("orientation", only=HIGH)) == {"high_power_distance"}
    assert listed("dimension", only=PDI) == ["PDI"]
    order = listed("dimension", first=DIMENSION_BY_CODE["LTO"])
    assert order == ["LTO", "PDI", "IDV", "MAS", "UAI", "IVR"]


def test_a_models_text_stays_text():
    text = "<b>x</b> {{X}} $5 and $6"
    verdict = Verdict(text, text, text, "grounded", text, "warranted")
    card = Candidate("1", HIGH.key, text, text, (text,), verdicts=(verdict,))
    replies = (Reply(text, 1, text, {HIGH.key: text}), Reply("b", None, error=text))
    html = evidence_html({"iae": Assessment(replies, (card,))})
    assert "<b>x</b>" not in html
    assert "&lt;b&gt;x&lt;/b&gt; {{X}} $5 and $6" in html
