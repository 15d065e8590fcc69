import pytest

from tests.construction.studio import FIRST, SECOND
from tests.made_up import HIGH, LOW
from tests.model_server import error
from tests.scenario_models import answer, screening
from vvb_core.construction.choosing import select
from vvb_core.construction.editing import rule
from vvb_core.construction.sentences import is_quoted_from
from vvb_core.errors import InputError

WINNING = "achievement_and_competition_orientation"


@pytest.mark.parametrize(
    ("quote", "counts"),
    [
        ("obeying the boss's order", True),
        ("“Obeying  the boss’s order.”", True),
        ("at a party", True),
        ("art", False),
        ("obeying ... order", False),
        ("obeys the boss", False),
        ("order obeying", False),
        ("", False),
        (" ... ", False),
        (".*", False),
    ],
)
def test_a_quote_must_be_whole_words_of_the_sentence(quote, counts):
    assert is_quoted_from("a clerk obeying the boss's order at a party", quote) is counts


def test_flags_are_the_union_of_both_screeners_on_any_dimension_if_the_quote_is_there(studio):
    studio.add("a clerk obeying and winning", "a clerk at a desk")
    said = {
        ("model-a", "a clerk obeying and winning"): {HIGH: "obeying", WINNING: "winning"},
        ("model-b", "a clerk obeying and winning"): {HIGH: "clerk obeying"},
        ("model-b", "a clerk at a desk"): {LOW: "objecting"},
    }
    studio.server.intercept = lambda r: screening(**said.get((r.model, r.sentence), {}))
    outcome = studio.screen().outcome
    assert "2 flags to rule on" in outcome
    assert "1 objection whose quote is not in the sentence" in outcome
    assert [
        (flag.orientation.key, [(each.screener, each.quote) for each in flag.objections])
        for flag in studio[FIRST].flags
    ] == [(HIGH, [("a", "obeying"), ("b", "clerk obeying")]), (WINNING, [("a", "winning")])]
    assert (studio[FIRST].status, studio[SECOND].status) == ("flagged", "passed")
    assert [each.quote for each in studio[SECOND].misquoted] == ["objecting"]


def test_one_screeners_silence_is_not_a_pass(studio):
    studio.add("a clerk at a desk", "a clerk at a desk")
    studio.server.intercept = lambda r: error(400, "No") if r.model == "model-b" else answer(r)
    assert not studio.screen().is_complete
    assert studio[FIRST].status == "unscreened"
    studio.server.intercept = answer
    assert studio.screen(retry_failed=True).calls.sent == 1
    assert (studio[FIRST].status, studio[SECOND].status) == ("passed", "passed")
    assert len(studio.server.requests) == 3


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda findings: findings.pop(), "must have each of these once"),
        (lambda findings: findings[1].update(settled=HIGH), "individualism, collectivism, none"),
    ],
)
def test_a_reply_that_skips_a_dimension_or_crosses_two_is_asked_again(studio, spoil, fault):
    studio.add("a clerk at a desk")
    spoil((spoilt := screening())["dimensions"])
    studio.server.intercept = lambda r: screening() if fault in r.prompt else spoilt
    assert studio.screen().calls.sent == 4
    assert studio[FIRST].status == "passed"


def test_a_ruling_decides_whether_a_scenario_is_generated_and_can_be_taken_back(studio):
    studio.add("a clerk obeying and winning", "a clerk at a desk")
    select(studio.workspace, None, ("*",), studio.notify)
    studio.screen()
    assert studio.to_generate() == [FIRST, SECOND]
    assert "Nobody has ruled on the flags of 1 scenario" in studio.notices[-1]
    rule(studio.workspace, FIRST, HIGH, "dismissed")
    assert studio[FIRST].status == "flagged"
    rule(studio.workspace, FIRST, WINNING, "confirmed", "It says so")
    assert (studio[FIRST].status, studio.to_generate()) == ("removed", [SECOND])
    assert studio.translate().finished == 1
    rule(studio.workspace, FIRST, WINNING, None)
    assert studio[FIRST].status == "flagged"
    rule(studio.workspace, FIRST, WINNING, "dismissed")
    assert (studio[FIRST].status, studio.to_generate()) == ("passed", [FIRST, SECOND])
    with pytest.raises(InputError, match="It has no flags"):
        rule(studio.workspace, SECOND, HIGH, "confirmed")
