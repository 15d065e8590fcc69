import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.formats.ratings_helpers import labels, lines
from vvb_core.errors import InputError
from vvb_core.formats.ratings import read_ratings
from vvb_core.formats.ratings_options import ReadingOptions

EXPECTED = {("007", "NA"): "yes", ("007", "b"): "no", ("7", "NA"): "no"}


@pytest.mark.parametrize(
    "content",
    [
        "item,rater,label\n007,NA,yes\n007,b,no\n7,NA,no\n7,b,\n",
        "Label;Annotator;Item ID\nYes;NA;007\nＮＯ.;ｂ;007\nno;NA;7\nN/A;b;7\nno;NA;7\n",
        "item,NA,b,notes\n007,yes,no,hard one\n7,no,.,\n",
        ",NA,b\n007,yes,no\n7,no,\n",
        "Timestamp,reviewer,007,7\n9:00,NA,yes,no\n9:05,b,no,\n",
        [{"item": i, "rater": r, "label": label} for (i, r), label in EXPECTED.items()],
        {
            "007": {"ratings": [{"rater": "NA", "label": "yes"}, {"rater": "b", "label": "no"}]},
            "7": {"ratings": [{"rater": "NA", "label": "no"}]},
        },
        {
            "version": 2,
            "data": [
                {"item": "007", "by": {"NA": "yes", "b": "no"}},
                {"item": "7", "by": {"NA": "no"}},
            ],
        },
        {
            "item": {"0": "007", "1": "7"},
            "NA": {"0": "yes", "1": "no"},
            "b": {"0": "no", "1": None},
        },
        "item,annotators,labels\n007,\"['NA', 'b']\",\"['yes', 'no']\"\n7,['NA'],['no']\n",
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
        *("keyed objects", "wrapped", "pandas json", "lists in cells"),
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
        read(export, label_column="tags")
    pooled = read(export, label_column=["high", "low"])
    assert labels(pooled) == {("4/high", "1"): "yes", ("4/low", "1"): "no"}


def test_a_header_in_another_language_is_listed_and_can_be_mapped(read):
    table = "图片,评分人,分数\na,甲,1\na,乙,2\n"
    with pytest.raises(
        InputError, match=r"Expected the columns item, .* Found: 图片, 评分人, 分数"
    ):
        read(table)
    found = read(table, item_column="图片", rater_column="评分人", label_column="分数")
    assert labels(found) == {("a", "甲"): "1", ("a", "乙"): "2"}


def test_numbers_are_one_label_however_written_and_sort_as_numbers(read):
    found = read("item;a;b\nx;1.0;1\ny;0,5;.50\nz;10;10.00\nw;-0;0\n")
    assert (found.scale.labels, found.scale.values) == (("0", "0.5", "1", "10"), (0, 0.5, 1, 10))


def test_declared_labels_set_the_order_and_can_claim_a_missing_mark(read):
    table = "item,a,b\nx,high,N/A\ny,Low,low\n"
    assert len(read(table).ratings) == 3
    assert "'N/A' read as no answer" in read(table).reading.remarks
    found = read(table, labels=["n/a", "low", "mid", "high"])
    assert (sorted(found.ratings.values()), found.scale.ordered) == ([0, 1, 1, 3], True)
    with pytest.raises(InputError, match="line 2: 'high' is not among the labels low, mid"):
        read(table, labels=["low", "mid"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,rater,label\nx,a,yes\ny,a,no\nx,a,no\n", r"line 4: a gives item x .* in r, line 2"),
        ("item,rater,label\nx,a,yes\n,b,no\n", "line 3 names no item"),
        ("item,rater,label\nx,a,#REF!\n", "line 2: #REF! is a spreadsheet's error"),
        ("item,rater,label\n", "holds no ratings"),
        ("item,label\nx,yes\n", "no column is known to give the rater"),
        ("3,2,3\n2,2,2\n3,3,2\n", "the first row, 3, 2, 3, looks like ratings"),
        ("item,a,a\nx,1,2\n", "2 columns named a"),
        ("item,rater,label,cluster\nx,a,1,p\nx,b,1,q\n", "line 3: item x has the cluster 'q'"),
        ("item,rater,label\n" + "".join(f"x{n},a,{n}\n" for n in range(300)), "the limit"),
        ('[{"id": 1, "data": {}, "annotations": 3}]', "record 1"),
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


def test_the_reading_gives_the_layout_the_counts_and_flags_that_repeat_it(read):
    found = read("Pilot\nimage,coder,score\na,x,1\na,y,2\nb,x,NA\nb,X,2\na,y,2\n")
    assert str(found.reading) == (
        "Read as a long table (item: the column image; rater: the column coder; label: the column "
        "score): 2 items, 2 raters, 3 ratings; labels 1 < 2; the text above the header passed "
        "over; 'NA' read as no answer; 'X' and 'x' read as one rater; 1 repeated rating counted "
        "once."
    )
    assert found.reading.flags == "--item-column image --rater-column coder --label-column score"


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("yes TRUE T no 0 False", "yes yes yes no no no"),
        ("yes true unsure no 否 unsure", "yes yes unsure no no unsure"),
        ("ja WAHR 1 nein FALSCH 0", "yes yes yes no no no"),
        ("ja si no en ja zh", "ja si no en ja zh"),
        ("x y z x true z", "x y z x true z"),
        ("1-Poor 2 3 4 5-Good 2", "1 2 3 4 5 2"),
        ("3d 2d 3d 2d 2d 3d", "3d 2d 3d 2d 2d 3d"),
        ("['a'] a b b [\"b\"] a", "a a b b b a"),
    ],
)
def test_spellings_of_one_answer_are_one_label_and_no_more(read, answers, expected):
    rows = [f"i{at // 2}\tr{at % 2}\t{text}" for at, text in enumerate(answers.split())]
    found = read("\n".join(["item\trater\tlabel", *rows]))
    assert list(labels(found).values()) == expected.split()


def test_declared_labels_take_in_other_words_for_yes_and_no(read):
    found = read("item,a,b\nx,TRUE,Ja\ny,no,0\n", labels="no,yes,Ja")
    assert list(labels(found).values()) == ["yes", "Ja", "no", "no"]


@pytest.mark.parametrize("pair", [("nein", "ja"), ("нет", "да"), ("falsch", "wahr")])
def test_yes_is_the_positive_label_wherever_the_alphabet_puts_it(read, pair):
    assert read("item,a,b\nx,{0},{1}\ny,{1},{0}\n".format(*pair)).scale.labels == pair


def test_raters_columns_hold_one_scale_however_each_writes_a_list(read):
    found = read("item\ta\tb\nx\t[0, 1]\t(0,1)\ny\t[1, 1]\t(0.50,1)\n")
    assert list(labels(found).values()) == ["[0 1]", "[0 1]", "[1 1]", "[0.5 1]"]


def test_each_raters_group_is_read_and_must_be_one(read):
    table = "item,rater,label,country\nx,a,1,Peru\nx,b,2,peru\nx,c,2,\nx,m,1,\ny,a,1,Peru\n"
    found = read(table, group_column="Country", models="m")
    assert found.rater_groups == {"a": "Peru", "b": "Peru"}
    with pytest.raises(InputError, match="line 7: b has the country 'Chad', but 'peru' earlier"):
        read(table + "y,b,1,Chad\n", group_column="country")
    with pytest.raises(InputError, match="only where each row is one named rater's"):
        read("item,a,b,team\nx,1,2,A\n", group_column="team")


def test_a_surveys_group_column_is_no_question(read):
    found = read("rater,wave,q1,q2\na,1,1,2\nb,2,2,2\n", group_column="wave")
    assert (len(found.ratings), found.rater_groups) == (4, {"a": "1", "b": "2"})


def test_rows_can_be_left_out_but_not_by_a_value_that_none_has(read):
    table = "item,rater,label\nx,a,1\nx,b,1\nx,spam,2\n"
    assert read(table, leave_out="Rater=SPAM").raters == ["a", "b"]
    with pytest.raises(InputError, match="No row of r has 'spm' in rater"):
        read(table, leave_out="rater=spm")


def test_questions_on_one_thing_and_images_of_one_prompt_are_one_cluster(read):
    pooled = read("item,rater,q1,q2\nx,a,1,2\nx,b,1,2\ny,a,2,2\n", label_column=["q1", "q2"])
    assert pooled.clusters.of_item == {"x/q1": "x", "x/q2": "x", "y/q1": "y", "y/q2": "y"}
    table = "model,prompt,a,b\nm,p,1,1\nk,p,1,2\nm,q,2,2\n"
    crossed = read(table, item_column=["model", "prompt"])
    assert crossed.clusters.of_item == {"m/p": "p", "k/p": "p", "m/q": "q"}


def test_a_separator_that_an_item_lacks_is_refused(read):
    with pytest.raises(InputError, match="1 item with no '__' in the name: p_2"):
        read("item,a,b\np__1,1,1\np_2,1,2\n", cluster_separator="__")


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(
            {
                "item": ["007", "007", "7"],
                "rater": ["NA", "b", "NA"],
                "label": [True, False, False],
            },
            index=[3, 5, 9],
        ),
        pd.DataFrame(
            {"NA": [1.0, 0.0], "b": [0.0, np.nan]}, index=pd.Index(["007", "7"], name="item")
        ),
        pd.DataFrame(
            {
                "item": ["007", "7"],
                "NA": pd.array([1, 0], "Int64"),
                "b": pd.array([0, None], "Int64"),
            }
        ),
        pd.DataFrame(
            {
                "item": ["007", "7"],
                "raters": [["NA", "b"], ["NA"]],
                "scores": [np.array([1, 0]), np.array([0])],
            }
        ),
    ],
    ids=["long", "pivoted", "nullable", "arrays"],
)
def test_a_frame_reads_as_its_file_would(frame):
    found = read_ratings(frame, ReadingOptions())
    assert found.ratings == {("007", "NA"): 1, ("007", "b"): 0, ("7", "NA"): 0}


@pytest.mark.parametrize("source", [3, [], [{"item": 1}], pd.Series([1])])
def test_what_is_no_path_and_no_frame_gets_a_plain_error(source):
    with pytest.raises(InputError, match="a path, a list of paths or a pandas frame"):
        read_ratings(source, ReadingOptions())


SCALES = ["no yes", "0 1", "1 2 3 4 5", "0 0.5 1", "-2 -1 0 1 2", "cat dog bird", "1 2 3 4 5 6 7"]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(0, 10**6),
    st.sampled_from(SCALES),
    st.sampled_from(["ana bo", "ana bo cy", "R1 R2 R3 R4", "ana bo cy di ed"]),
    st.sampled_from(["", "notes", "prompt", "seconds", "timestamp", "system"]),
    st.booleans(),
)
def test_ordinary_clean_tables_need_no_flags(read, seed, scale, raters, extra, wide):
    chance, scale, raters = random.Random(seed), scale.split(), raters.split()
    truth = {f"img{n}": chance.choice(scale) for n in range(chance.randint(8, 40))}
    given = {
        (item, rater): truth[item] if chance.random() < 0.6 else chance.choice(scale)
        for item in truth
        for rater in raters
        if rater == raters[0] or chance.random() < 0.9
    }

    # Where nobody gives a 7, the 6 could be a code beside 1 to 5.
    given |= {("img0", rater): scale[-1] for rater in raters}

    def beside(item):
        number = int(item[3:])
        made = {"seconds": chance.randint(20, 300), "system": "ab"[number % 2]}
        return made.get(extra, f"{extra} {number}" if extra else "")

    if wide:
        rows = [["item", *raters, extra]]
        rows += [
            [item, *(given.get((item, r), "") for r in raters), beside(item)] for item in truth
        ]
    else:
        rows = [["sample_id", "annotator", "score", extra]]
        rows += [[item, rater, label, beside(item)] for (item, rater), label in given.items()]
    assert labels(read("\n".join(",".join(map(str, row)) for row in rows))) == given


def test_the_words_of_a_usual_scale_are_in_its_order(read):
    scale = read("item,a,b\nx,Agree,Neutral\ny,Strongly disagree,Agree\n").scale
    assert (scale.labels, scale.ordered) == (("Strongly disagree", "Neutral", "Agree"), True)
