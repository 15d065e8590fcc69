import csv

import pytest

from tests.made_up import answer, evaluated_workspace, new_study
from vvb_core.studies.judgments import Entry, record_judgments
from vvb_core.studies.management import close_study, reopen_study
from vvb_core.studies.record import load_history, load_study


@pytest.fixture
def seat(workspace):
    """Sends entries on one card as the first reviewer; `history` has the current answer last."""
    reviewer = new_study(workspace).reviewers[0]

    class Seat:
        card = reviewer.images[0].questions[0]

        def send(self, *entries):
            return record_judgments(workspace, reviewer.id, entries)

        def entry(self, entry_id, given, **fields):
            return Entry(entry_id, self.card.id, given, **fields)

        @property
        def history(self):
            everything = load_history(workspace, load_study(workspace, "pilot"))
            return [each.answer for each in everything[reviewer.id, self.card.id]]

    return Seat()


def test_an_entry_sent_again_is_stored_once_and_undoes_nothing(seat):
    first = seat.entry("a", "holds")
    seat.send(first, seat.entry("b", "unsure", replaces="a"))
    receipt = seat.send(first, first)
    assert (receipt.stored, receipt.conflicts) == (["a", "a"], [])
    assert receipt.current[seat.card.id].answer == "unsure"
    assert seat.history == ["holds", "unsure"]


def test_a_stale_tab_is_told_and_its_later_answer_stands(seat):
    seat.send(seat.entry("a", "holds", age_ms=60_000))
    assert seat.send(seat.entry("b", "unsure")).conflicts == [seat.card.id]
    assert seat.history == ["holds", "unsure"]


def test_an_old_answer_that_arrives_late_is_kept_but_does_not_stand(seat):
    seat.send(seat.entry("new", "holds"))
    receipt = seat.send(seat.entry("old", "unsure", age_ms=60_000))
    assert (receipt.stored, receipt.current[seat.card.id].id) == (["old"], "new")
    assert seat.history == ["unsure", "holds"]


def test_a_closed_study_refuses_until_reopened_but_still_acknowledges(workspace, seat):
    stored, late = seat.entry("a", "holds"), seat.entry("b", "unsure", replaces="a")
    seat.send(stored)
    close_study(workspace, "pilot")
    receipt = seat.send(stored, late)
    assert (receipt.stored, receipt.refused) == (["a"], {"b": "closed"})
    reopen_study(workspace, "pilot")
    assert seat.send(late).stored == ["b"]


def test_a_bad_entry_is_refused_alone(workspace, seat):
    foreign = new_study(workspace, "other").images[0].questions[0]
    receipt = seat.send(
        seat.entry("a", "yes"), Entry("b", foreign.id, "holds"), seat.entry("c", "holds")
    )
    assert (receipt.stored, receipt.refused) == (["c"], {"a": "invalid", "b": "invalid"})


def test_the_export_has_current_answers_as_text_and_the_history_on_request(tmp_path, vvb):
    workspace = evaluated_workspace(tmp_path / "vvb-workspace", samples=1)
    reviewer = new_study(workspace, images=1).reviewers[0]
    questions = reviewer.images[0].questions
    card, undone = questions[0], questions[1]
    addition = next(question for question in questions if question.kind == "addition")
    for question, given in [(card, "holds"), (card, "unsure"), (undone, "holds"), (undone, None)]:
        answer(workspace, reviewer, question, given)
    answer(workspace, reviewer, addition, "added", '=1+1\n老师,"a"')

    def exported(*flags):
        vvb("study", "judgments", "pilot", "--out", "out.csv", *flags)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    on_card, added = exported()
    assert on_card | {"answered_at": ""} == {
        "reviewer": "R1",
        "question": card.id,
        "kind": "card",
        "sample_id": "painter__s000__en_us__none",
        "dimension": "PDI",
        "orientation": "high_power_distance",
        "method": "iae",
        "text": "stands above 0",
        "interpretation": "So it seems.",
        "answer": "unsure",
        "simulated": "false",
        "purpose": "main",
        "excluded": "false",
        "current": "true",
        "answered_at": "",
        "elapsed_ms": "",
        "region": "",
        "region_confirmed": "",
        "group": "",
    }
    assert (added["answer"], added["text"]) == ("added", '\'=1+1\n老师,"a"')
    history = [row["answer"] for row in exported("--history")]
    assert history == ["holds", "unsure", "holds", "withdrawn", "added"]
