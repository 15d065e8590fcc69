"""Made-up files in the layouts of the tools that vvb knows."""

import json

import pytest

from tests.formats.ratings_helpers import labels, lines, table
from vvb_core.errors import InputError
from vvb_core.formats.reading import UnclearReadingError
from vvb_core.formats.tables import csv_bytes

TWO = {("p", "a"): "yes", ("p", "b"): "no"}


def test_potatos_opt_out_is_no_label(read):
    found = read(
        table("instance_id,user_id,fit.1,fit.2,fit.bad_text p,a,1,, p,b,,2, p,c,,,0 q,c,,,bad_text")
    )
    assert labels(found) == {("p", "a"): "1", ("p", "b"): "2"}
    work = {"instance_id": "p", "user_id": "c", "labels": {"fit": {"bad_text": "0"}}}
    found = read(lines(work | {"user_id": "a", "labels": {"fit": {"1": "1"}}}, work))
    assert labels(found) == {("p", "a"): "1"}
    assert "1 bad_text answer left out" in found.reading.remarks


def test_toloka_counts_only_work_that_was_handed_in_and_not_rejected(read):
    found = read(
        table(
            "INPUT:image,OUTPUT:ok,GOLDEN:ok,ASSIGNMENT:task_id,"
            "ASSIGNMENT:worker_id,ASSIGNMENT:status "
            "p,yes,no,t,a,APPROVED p,no,no,t,b,SUBMITTED p,no,no,t,c,REJECTED p,,no,t,d,EXPIRED"
        )
    )
    assert labels(found) == TWO
    assert found.reading.remarks[1:] == ["1 rejected answer left out", "1 expired task left out"]


@pytest.mark.parametrize(
    ("titles", "yes", "no"),
    [
        (["Answer.ok.label"], ["yes"], ["no"]),
        (["Answer.ok.yes", "Answer.ok.no"], ["true", "false"], ["false", "true"]),
        (
            ["Answer.taskAnswers"],
            ['[{"ok":{"yes":true,"no":false}}]'],
            ['[{"ok":{"yes":false,"no":true}}]'],
        ),
    ],
    ids=["classifier", "radio buttons", "one cell"],
)
def test_mturks_forms_of_an_answer(read, titles, yes, no):
    rows = [["p", "a", "", *yes], ["p", "b", "", *no], ["p", "c", "too fast", *no]]
    assert labels(read(csv_bytes(["HITId", "WorkerId", "Reject", *titles], rows))) == TWO


def test_a_hit_that_was_published_again_may_be_the_same_item(read):
    with pytest.raises(UnclearReadingError, match=r"by HITId or by Input\.image"):
        read(table("HITId,WorkerId,Input.image,Answer.ok 1,a,p,yes 2,b,p,no"))


QUALTRICS = [
    ["Status", "ResponseId", "Q1_1", "Q11", "Q3", "Q4_Page Submit", "PID"],
    ["Response Type", "Response ID", "Fit? - a", "Fit? - b", "Fit? - c", "Timing", "PID"],
    [
        json.dumps({"ImportId": n})
        for n in ("status", "_recordId", "QID1_1", "QID2", "QID3", "QID4_PAGE_SUBMIT", "PID")
    ],
    ["IP Address", "R_a", 1, 2, 3, 2, 1],
    ["Survey Preview", "R_me", 5, 5, 5, 1, 2],
    [0, "R_b", 1, 2, "", 3, 3],
]


def test_qualtrics_gives_its_questions_and_no_previews(read):
    found = read(csv_bytes(QUALTRICS[0], QUALTRICS[1:]))
    assert sorted(found.ratings) == [
        *(("Q11", "R_a"), ("Q11", "R_b"), ("Q1_1", "R_a"), ("Q1_1", "R_b"), ("Q3", "R_a"))
    ]
    assert "1 preview response left out" in found.reading.remarks


def test_a_qualtrics_question_about_the_respondent_is_doubted_by_its_wording(read):
    rows = [
        ["Response ID", "Which hand do you write with?", *["Does it fit?"] * 3],
        ["R_a", 1, 1, 2, 3],
        ["R_b", 2, 1, 2, 2],
    ]
    with pytest.raises(UnclearReadingError, match="'Q1'") as refusal:
        read(csv_bytes(["ResponseId", "Q1", "Q2", "Q3", "Q4"], rows))
    assert refusal.value.proposals[0].values("--label-column") == ["Q2", "Q3", "Q4"]


def test_a_google_form_may_ask_one_question_many_times(read):
    header = ["Marca temporal", "Email Address", "Score", "¿Encaja?", "¿Encaja?"]
    rows = [
        ["4/3/2026 9:00:01", "a@example.org", "0 / 2", 1, 4],
        ["4/3/2026 9:00:01", "b@example.org", "1 / 2", 2, 4],
    ]
    assert labels(read(csv_bytes(header, rows))) == {
        ("¿Encaja? (1)", "a@example.org"): "1",
        ("¿Encaja? (2)", "a@example.org"): "4",
        ("¿Encaja? (1)", "b@example.org"): "2",
        ("¿Encaja? (2)", "b@example.org"): "4",
    }


def test_a_log_that_begins_with_a_timestamp_is_no_form(read):
    assert labels(read(table("Timestamp,image,rater,label 9:00,p,a,yes 9:01,p,b,no"))) == TWO


@pytest.mark.parametrize(
    "content",
    [
        csv_bytes(
            ["id", "ok.responses", "ok.responses.users", "ok.responses.status", "ok.suggestion"],
            [
                [
                    "p",
                    "['yes' 'no' 'no']",
                    "['a' 'b' 'c']",
                    "['submitted' 'submitted' 'draft']",
                    "no",
                ]
            ],
        ),
        [
            {
                "id": "p",
                "fields": {"ok": "the task's own"},
                "responses": {
                    "ok": [
                        {"user_id": "a", "value": "yes"},
                        {"user_id": "b", "value": "no"},
                        {"user_id": "c", "value": "no", "status": "discarded"},
                    ]
                },
                "suggestions": {"ok": {"value": "no", "agent": None}},
            }
        ],
    ],
    ids=["flat", "nested"],
)
def test_argilla_has_submitted_responses_and_suggestions(read, content):
    found = read(content)
    assert (labels(found), found.models) == (TWO | {("p", "suggestion"): "no"}, ["suggestion"])


def test_argillas_lists_must_match(read):
    with pytest.raises(InputError, match="ok has 2 responses but 1 users"):
        read([{"id": "p", "ok.responses": ["a", "b"], "ok.responses.users": ["u"]}])


def test_a_studys_ratings_from_the_first_release_know_their_judges(read):
    header = "item,rater,label,cluster,orientation,reviewers_assigned,simulated"
    rows = " ".join(f"s/high,{rater},yes,c,high,2,false" for rater in ("iae", "R1", "R2", "sae"))
    assert read(table(f"{header} {rows}")).models == ["sae", "iae"]


def test_mturk_is_known_after_a_script_has_changed_its_titles(read):
    rows = "p,a,Approved,yes p,b,Approved,no p,c,Rejected,no"
    assert labels(read(table(f"hit_id,worker_id,assignment_status,answer.ok {rows}"))) == TWO
