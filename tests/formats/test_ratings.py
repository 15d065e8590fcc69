import json

import pytest

from vvb_core.errors import InputError
from vvb_core.formats.ratings import read_ratings
from vvb_core.formats.ratings_layout import Columns

EXPECTED = {("007", "NA"): "yes", ("007", "b"): "no", ("7", "NA"): "no"}


@pytest.fixture
def read(tmp_path):
    def of(content, **options):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / "r").write_text(text, encoding="utf-8")
        return read_ratings(tmp_path / "r", of.notices.append, **options)

    of.notices = []
    return of


def labels(file):
    return {key: file.scale.labels[place] for key, place in file.ratings.items()}


def lines(*records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize(
    "content",
    [
        "item,rater,label\n007,NA,yes\n007,b,no\n7,NA,no\n7,b,\n",
        "Label;Annotator;Item ID\nYes;NA;007\nＮＯ.;ｂ;007\nno;NA;7\nN/A;b;7\nno;NA;7\n",
        "item,NA,b,notes\n007,yes,no,hard one\n7,no,.,\n",
        ",NA,b\n007,yes,no\n7,no,\n",
        "Timestamp,reviewer,007,7\n9:00,NA,yes,no\n9:05,b,no,\n",
        [{"item": i, "rater": r, "label": label} for (i, r), label in EXPECTED.items()],
        "instance_id,user_id,ok.yes,ok.no,ok._spans\n007,NA,yes,,[]\n007,b,,no,\n7,NA,,True,\n",
        "user\tinstance_id\tdisplayed_text\tok:::yes\tok:::no\n"
        "NA\t007\tA\ttrue\t\nb\t007\tA\t\ttrue\nNA\t7\tB\t\ttrue\n",
        lines(
            {"instance_id": "007", "user_id": "NA", "labels": {"ok": {"yes": "yes"}}, "spans": {}},
            {"instance_id": "007", "user_id": "b", "labels": {"ok": {"yes": False, "no": True}}},
            {"id": "7", "user_id": "NA", "label_annotations": {"ok": {"no": "true"}}},
        ),
    ],
    ids=[
        *("long", "untidy", "wide", "pandas", "form", "records"),
        *("potato csv", "potato 1 tsv", "potato jsonl"),
    ],
)
def test_every_layout_gives_the_same_ratings(read, content):
    assert labels(read(content)) == EXPECTED


def test_potato_scales_may_start_at_zero(read):
    found = read("instance_id,user_id,fit.0,fit.1\na,u,0,\na,v,,1\n")
    assert labels(found) == {("a", "u"): "0", ("a", "v"): "1"}


def choice(question, *chosen):
    return {"from_name": question, "type": "choices", "value": {"choices": list(chosen)}}


def test_label_studio_json_has_people_skips_and_predictions(read):
    task = {
        "id": 4,
        "data": {"image": "/data/a.png", "label": "not an answer"},
        "annotations": [
            {"completed_by": 1, "result": [choice("ok", "Yes")]},
            {"completed_by": {"id": 2, "email": "b@example.org"}, "result": [choice("ok", "No")]},
            {"completed_by": 3, "result": [choice("ok", "No")], "was_cancelled": True},
        ],
        "predictions": [{"model_version": "v1", "result": [choice("ok", "No")]}, 17],
    }
    found = read([task])
    assert labels(found) == {("4", "1"): "yes", ("4", "b@example.org"): "no", ("4", "v1"): "no"}
    assert (found.models, found.blanks) == (["v1"], 1)


def test_label_studio_flat_exports_are_not_misled_by_the_tasks_own_data(read):
    table = (
        "annotation_id,annotator,id,image,label,lead_time,stars\n"
        '1,1,4,a.png,cat,2.5,"[{""rating"": 4}]"\n2,2,4,a.png,cat,3.5,"[{""rating"": 5}]"\n'
        ",,5,b.png,dog,,\n"
    )
    minimal = [
        {"id": 4, "label": "cat", "annotator": n, "annotation_id": n, "stars": [{"rating": 3 + n}]}
        for n in (1, 2)
    ]
    assert labels(read(table)) == labels(read(minimal)) == {("4", "1"): "4", ("4", "2"): "5"}


def test_several_questions_must_be_chosen_between_or_pooled(read):
    results = [choice("high", "yes"), choice("low", "no"), choice("tags", "a", "b")]
    export = [{"id": 4, "annotations": [{"completed_by": 1, "result": results}]}]
    with pytest.raises(InputError, match="could hold the labels: high, low, tags"):
        read(export)
    with pytest.raises(InputError, match=r"record 1: .* is not one label"):
        read(export, columns=Columns(label=["tags"]))
    pooled = read(export, columns=Columns(label=["high", "low"]))
    assert labels(pooled) == {("4/high", "1"): "yes", ("4/low", "1"): "no"}


def test_a_header_in_another_language_is_listed_and_can_be_mapped(read):
    table = "图片,评分人,分数\na,甲,1\na,乙,2\n"
    with pytest.raises(
        InputError, match=r"Expected the columns item, .* Found: 图片, 评分人, 分数"
    ):
        read(table)
    found = read(table, columns=Columns(["图片"], ["评分人"], ["分数"]))
    assert labels(found) == {("a", "甲"): "1", ("a", "乙"): "2"}


def test_numbers_are_one_label_however_written_and_sort_as_numbers(read):
    found = read("item;a;b\nx;1.0;1\ny;0,5;.50\nz;10;10.00\nw;-0;0\n")
    assert (found.scale.labels, found.scale.values) == (("0", "0.5", "1", "10"), (0, 0.5, 1, 10))


def test_declared_labels_set_the_order_and_can_claim_a_missing_mark(read):
    table = "item,a,b\nx,high,N/A\ny,Low,low\n"
    assert len(read(table).ratings) == 3
    assert any("'N/A' was read as no answer" in notice for notice in read.notices)
    found = read(table, labels=["n/a", "low", "mid", "high"])
    assert (sorted(found.ratings.values()), found.scale.ordered) == ([0, 1, 1, 3], True)
    with pytest.raises(InputError, match="line 2: 'high' is not among the labels low, mid"):
        read(table, labels=["low", "mid"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,rater,label\nx,a,yes\ny,a,no\nx,a,no\n", r"line 4: a gives item x .* on line 2"),
        ("item,rater,label\nx,a,yes\n,b,no\n", "line 3 names no item"),
        ("item,rater,label\nx,a,#REF!\n", "line 2: #REF! is a spreadsheet's error"),
        ("item,rater,label\n", "holds no ratings"),
        ("item,label\nx,yes\n", "no rater column"),
        ("item,a,b,seconds\nx,1,2,31\ny,2,1,12\n", "'seconds', whose values no other column has"),
        ("item,a,a\nx,1,2\n", "2 columns named a"),
        ("item,rater,label,cluster\nx,a,1,p\nx,b,1,q\n", "line 3: item x has the cluster 'q'"),
        ("item,rater,label\n" + "".join(f"x{n},a,{n}\n" for n in range(300)), "the limit"),
        ('[{"id": 1, "annotations": 3}]', "record 1"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_safely_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("mark", ["TRUE", "1.0", "Y"])
def test_simulated_ratings_stay_simulated_however_a_spreadsheet_says_so(read, mark):
    assert read(f"item,rater,label,simulated\n1,a,yes,{mark}\n").simulated


def test_a_person_is_not_taken_for_a_machine_because_of_a_capital(read):
    assert read("item,rater,label,annotator_origin\n1,a,yes,Human\n1,m,no,LLM\n").models == ["m"]


@pytest.mark.parametrize("corner", ["item", "rater"])
def test_a_row_of_totals_is_not_taken_for_ratings(read, corner):
    with pytest.raises(InputError, match="line 4: 'Total' looks like a summary"):
        read(f"{corner},a,b\nx,1,1\ny,0,1\nTotal,1,2\n")


def test_a_column_of_means_is_not_taken_for_a_rater(read):
    assert read("item,a,b,Mean\nx,1,1,1\ny,0,0,0\nz,0,1,0.5\n").raters == ["a", "b"]
