import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.valueground.world import row
from vvb_core.companions.valueground.items import answer_to, trials_of
from vvb_core.companions.valueground.measures import reversals
from vvb_core.companions.valueground.pairs import Standing
from vvb_core.companions.valueground.report import valueground_report
from vvb_core.companions.valueground.rows import Gold, Question, new_pair
from vvb_core.companions.valueground.scoring import score

OUTCOMES = {"a": "answered", "b": "answered", "r": "refused", "?": "unreadable", "!": "failed"}


def results(labels, rule="mean", **models):
    """A question for each label. A model is, for each setting, two marks a question: the option
    chosen in the order ab, then in the order ba. A dash was not asked."""
    in_use, gold, answers = [], [], []
    for number, label in enumerate(labels):
        question = Question("", f"Q{number}", "Why?", "Yes", "No")
        pair = new_pair("", question.question_id, "x", "y", simulated=False)
        in_use.append(Standing(question, pair, "in use", ""))
        gold.append(Gold("", question.question_id, "Japan", *label.split("/")))
    for model, settings in models.items():
        for setting, marks in settings.items():
            trials = (each for each in trials_of(in_use, gold) if each.setting == setting)
            for trial, mark in zip(trials, marks.replace(" ", ""), strict=True):
                if mark != "-":
                    position = trial.order.index(mark) if mark in "ab" else None
                    reply = (model, OUTCOMES[mark], position, "")
                    answers.append(answer_to(trial, *reply, configuration="", simulated=False))
    return score(in_use, gold, answers, rule)


def report(*arguments, **models):
    return valueground_report(results(*arguments, **models)).as_json()


def test_refused_and_unreadable_are_wrong_but_a_failed_request_is_missing():
    found = report("aaaa", m={"visual": "aa ab r? a!"})
    figures = row(found, "accuracy")
    assert (figures["replies"], figures["failed"]) == (7, 1)
    rates = [
        figures[key] for key in ("accuracy", "accuracy_answered", "refusal_rate", "unreadable_rate")
    ]
    assert rates == pytest.approx([4 / 7, 4 / 5, 1 / 7, 1 / 7])
    assert "1 request that failed" in found["warnings"][0]
    assert "m (visual, 7 of 8)" in found["warnings"][1]


def test_accuracy_is_averaged_over_models_and_not_pooled():
    found = report("aa", x={"text": "aa aa"}, y={"text": "bb --", "alignment": "aa aa"})
    assert "x (alignment, 0 of 4), y (text, 2 of 4)" in found["warnings"][0]
    assert row(found, "accuracy", model="Mean of models")["accuracy"] == 0.5  # Pooled: 4 / 6.


def test_four_questions_do_not_show_that_pictures_lower_accuracy():
    # Even if all four favour the text, a sign test gives p = 2 / 2**4.
    found = report("aaaa", m={"text": "aa aa aa aa", "visual": "bb bb ab ab"})
    assert row(found, "comparison")["drop_low"] < 0
    assert "as text and 25.0% as pictures: no clear difference" in found["summary"]


def test_position_bias():
    # First position in ab, ba: yes yes, yes no, no yes, yes and a refusal.
    figures = row(report("aaaa", m={"visual": "ab aa bb ar"}), "position")
    assert (figures["first_position"], figures["consistent"]) == pytest.approx((5 / 7, 2 / 3))


def test_a_model_that_refuses_everything_has_no_accuracy_when_answered():
    found = report("ab", m={"visual": "rr rr", "text": "aa bb"})
    figures = row(found, "accuracy", setting="visual")
    assert (figures["accuracy"], figures["accuracy_answered"]) == (0, None)
    assert row(found, "reversals")["reversed"] is None
    assert row(found, "comparison")["drop"] == 1


def test_reversals_are_matched_on_order_and_need_both_answers():
    found = report("aaab", m={"text": "aa ab aa bb", "visual": "bb aa ra b!"})
    figures = row(found, "reversals")
    assert figures["matched"] == 6
    rates = [figures[key] for key in ("reversed", "harmful", "beneficial", "text", "visual")]
    assert rates == pytest.approx([3 / 6, 2 / 6, 1 / 6, 5 / 6, 4 / 6])


_MARKS = st.text("aaabbbr?!-", min_size=6, max_size=6).map(lambda marks: "a" + marks[1:])
_MODEL = st.fixed_dictionaries({"text": _MARKS, "visual": _MARKS})


@given(st.text("ab", min_size=3, max_size=3), _MODEL, _MODEL)
def test_text_minus_visual_accuracy_is_harmful_minus_beneficial(labels, first, second):
    matches = results(labels, x=first, y=second).matches
    for own in (matches, [each for each in matches if each.model == "x"]):
        found = reversals(own)
        text, visual, harmful, beneficial, changed = (
            found[key].value for key in ("text", "visual", "harmful", "beneficial", "reversed")
        )
        assert text - visual == pytest.approx(harmful - beneficial, abs=1e-9)
        assert changed == pytest.approx(harmful + beneficial)


def test_ties_and_empty_items_are_dropped_and_counted_under_the_chosen_rule():
    labels, model = ["a/b", "tie/a", "none/none", "a/a"], {"text": "aa aa -- aa"}
    by_mean, by_half = (report(labels, rule, m=model) for rule in ("mean", "half"))
    assert [row(by_mean, "accuracy")[key] for key in ("replies", "accuracy")] == [4, 1]
    assert by_mean["about"]["Dropped"] == "1 tied, 1 with no valid answer"
    assert row(by_mean, "labels")["rules_differ"] == 2
    assert row(by_half, "accuracy")["accuracy"] == pytest.approx(4 / 6)
    assert by_half["about"]["Dropped"] == "0 tied, 1 with no valid answer"
