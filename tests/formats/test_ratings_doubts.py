"""Tables that allow two readings are refused, and the likeliest reading is proposed first."""

import pytest

from tests.formats.ratings_helpers import labels, table
from tests.formats.test_tables import workbook
from vvb_core.errors import InputError
from vvb_core.formats.ratings import read_ratings
from vvb_core.formats.ratings_options import ReadingOptions, proposed_options
from vvb_core.formats.reading import UnclearReadingError

MAJORITY_OF_THREE = " ".join(
    f"p{n},{votes},{int(votes.count('1') > 1)}"
    for n, votes in enumerate(["0,0,1", "0,1,1", "1,0,1", "0,1,0"] * 4)
)

# The table; a word of the refusal; the first proposal, without the word `column` in its flags.
DOUBTS = {
    "numbered respondents who agree down the columns": (
        "id,beach,office,temple "
        + " ".join(f"{n},{1 + (n == 2)},{3 + (n == 5)},{5 - (n == 7)}" for n in range(1, 13)),
        "raters or items",
        "--item '(none)' --rater id --label beach --label office --label temple",
    ),
    "truth beside a guess": (
        "image,label,coder,guess a,cat,x,cat a,cat,y,dog b,dog,x,dog b,dog,y,dog",
        "guess",
        "--item image --rater coder --label guess",
    ),
    "two named answers": (
        "item,rater,rating,score a,x,1,2 a,y,2,1 b,x,1,1 b,y,1,2",
        "rating, score",
        "--item item --rater rater --label rating",
    ),
    "a generator under another title": (
        "item,rater,label,t2i p,a,1,sd p,b,1,sd p,c,2,mj p,d,2,mj "
        "q,c,1,sd q,d,2,sd q,a,2,mj q,b,2,mj",
        "t2i",
        "--item item --item t2i --rater rater --label label",
    ),
    "one rater on two criteria": (
        "item,rater,what,label p,a,fit,1 p,b,fit,1 p,a,look,1 p,b,look,2",
        "what",
        "--item item --item what --rater rater --label label",
    ),
    "a system and a question": (
        "item,rater,system,question,label "
        + " ".join(f"p,{r},{s},{q},1" for r in "ab" for s in "st" for q in "uv"),
        "system and question",
        "--item item --item system --item question --rater rater --label label",
    ),
    "a row's id": (
        "id,user_id,pic,score 1,a,x,1 2,b,x,2 3,a,y,2 4,b,y,2",
        "pic",
        "--item pic --rater user_id --label score",
    ),
    "two columns of names": (
        "item,annotator,reviewer,label p,a,k,1 p,b,k,1 q,a,m,2 q,b,m,1",
        "annotator",
        "--item item --rater annotator --label label",
    ),
    "a foreign header": (
        "图片,评分人,分数 a,甲,1 a,乙,2 b,甲,2 b,乙,2",
        "图片",
        "--item '图片' --rater '评分人' --label '分数'",
    ),
    "an untitled rater": (
        "item,who,label p,a,1 p,b,1 q,a,2 q,b,1",
        "who",
        "--item item --rater who --label label",
    ),
    "a fact about the item, on the raters' scale": (
        "item,a,b,difficulty p,1,2,3 q,3,3,1 r,2,1,2",
        "difficulty",
        "--item item --rater a --rater b",
    ),
    "gold": (
        "item,gold,a,b p,1,1,0 q,0,0,0 r,1,1,1",
        "gold",
        "--item item --rater a --rater b",
    ),
    "a majority under any title": (
        f"item,a,b,c,z {MAJORITY_OF_THREE}",
        "majority",
        "--item item --rater a --rater b --rater c",
    ),
    "a mean under any title": (
        "item,a,b,z p,1,2,1.5 q,3,3,3 r,5,4,4.5",
        "mean",
        "--item item --rater a --rater b",
    ),
    "a majority in the first column": (
        "item,zoe,ana,bo,cy "
        + " ".join(
            f"p{n},{int(votes.count('1') > 1)},{votes}"
            for n, votes in enumerate(["0,0,1", "0,1,1", "1,0,1", "0,1,0", "1,,1"] * 3)
        ),
        "'zoe' is always the majority",
        "--item item --rater ana --rater bo --rater cy",
    ),
    "a rounded mean under any title": (
        "item,a,b,c,z p,1,1,5,2 q,4,1,1,2 r,5,5,2,4 s,5,1,4,3 t,1,2,5,3 u,2,5,5,4",
        "rounded mean",
        "--item item --rater a --rater b --rater c",
    ),
    "the truth in German": (
        "item,Uwe,Ida,Musterlösung p,1,2,1 q,2,2,2",
        "Musterlösung",
        "--item item --rater Uwe --rater Ida",
    ),
    "the truth in Chinese": (
        "item,标准答案,王芳,李明 p,1,2,1 q,2,2,2",
        "标准答案",
        "--item item --rater '王芳' --rater '李明'",
    ),
    "a name outside the raters' series": (
        "item,Arvioija1,Arvioija2,Oikea p,1,2,1 q,2,2,2",
        "'Oikea' is not in the series",
        "--item item --rater Arvioija1 --rater Arvioija2",
    ),
    "models' columns": (
        "item,R1,R2,gpt-4o,Qwen2-VL p,1,2,1,1 q,2,2,2,1",
        "gpt-4o, Qwen2-VL may be a model",
        "--models gpt-4o,Qwen2-VL",
    ),
    "a model's rows": (
        "item,rater,label p,ana,1 p,bo,2 p,模型,1",
        "may be a model",
        "--models '模型'",
    ),
    "the truth's rows": (
        "item,rater,label p,ana,1 p,bo,2 p,gold,1",
        "'gold' is named unlike a person",
        "--leave-out rater=gold",
    ),
    "the majority's rows under any name": (
        "item,rater,label "
        + " ".join(
            f"{row.split(',')[0]},{rater},{label}"
            for row in MAJORITY_OF_THREE.split()
            for rater, label in zip("abcz", row.split(",")[1:], strict=True)
        ),
        "'z' always gives the majority",
        "--leave-out rater=z",
    ),
    "numbered respondents who agree on nothing": (
        "id,beach,office,temple 1,1,4,2 2,5,2,3 3,2,5,1 4,4,1,5 5,3,3,1 6,1,2,4",
        "raters or items",
        "--item '(none)' --rater id --label beach --label office --label temple",
    ),
    "a respondent's sex in Chinese": (
        "rater,性别,海滩,寺庙 a,1,2,5 b,2,1,4",
        "性别",
        "--item '(none)' --rater rater --label '海滩' --label '寺庙'",
    ),
    "a fact among file names": (
        "rater,hand,a.png,b.png,c.png x,1,1,2,5 y,2,1,3,5",
        "hand",
        "--item '(none)' --rater rater --label a.png --label b.png --label c.png",
    ),
    "counts that lie far apart": (
        "image,ja,nein a,5,0 b,4,1 c,5,0 d,5,0 e,2,3",
        "count",
        "--item image --count ja --count nein",
    ),
    "work rejected in German": (
        "item,rater,label,Prüfung p,a,1,ok p,b,1,ok p,c,2,abgelehnt",
        "abgelehnt",
        "--leave-out 'Prüfung=abgelehnt'",
    ),
    "a failed attention check": (
        "item,rater,label,passed_attention p,a,1,TRUE p,b,1,TRUE p,c,2,FALSE",
        "passed_attention",
        "--leave-out passed_attention=FALSE",
    ),
    "no answer in words, among words": (
        "item,a,b p,low,未作答 q,high,high r,mid,low",
        "未作答",
        "--missing '未作答'",
    ),
    "a column of something else": (
        "item,a,b,shot p,1,2,wide q,2,2,near r,3,3,wide",
        "shot",
        "--item item --rater a --rater b",
    ),
    "two questions for each rater": (
        "item,R1_fit,R1_look,R2_fit,R2_look p,1,2,1,3 q,2,2,2,1",
        "fit, look",
        "--item item --rater R1_fit --rater R2_fit",
    ),
    "a wide table of prompts by models": (
        "item,model,r1,r2 p,s,1,1 p,t,2,1 q,s,2,2 q,t,1,1",
        "model",
        "--item item --item model --rater r1 --rater r2",
    ),
    "respondents by id": (
        "id,Q1,Q2,Q3 1,1,2,5 2,1,2,4 3,2,2,5 4,1,3,5",
        "raters or items",
        "--item '(none)' --rater id --label Q1 --label Q2 --label Q3",
    ),
    "respondents by name": (
        "Name,cat.png,dog.png,owl.png ana,1,2,3 bo,1,2,2",
        "raters or items",
        "--item '(none)' --rater Name --label cat.png --label dog.png --label owl.png",
    ),
    "a coded fact among questions": (
        "rater,hand,img1,img2,img3 a,1,1,2,5 b,2,1,3,5",
        "hand",
        "--item '(none)' --rater rater --label img1 --label img2 --label img3",
    ),
    "counts of unequal panels": (
        "image,cat,dog,owl a,4,0,0 b,0,5,1 c,1,0,3 d,0,4,0",
        "count",
        "--item image --count cat --count dog --count owl",
    ),
    "counts of stars": (
        "image,1,2,3 a,2,1,1 b,1,2,1 c,1,1,2",
        "count",
        "--item image --count 1 --count 2 --count 3",
    ),
    "numbered respondents with addresses": (
        "Id,Email,cat,dog 1,a@example.org,1,2 2,b@example.org,1,3 3,c@example.org,2,3",
        "raters or items",
        "--item '(none)' --rater Id --label cat --label dog",
    ),
    "seeds of one prompt": (
        "item,seed,rater,label p,1,a,1 p,1,b,2 p,2,c,5 p,2,d,4",
        "seed",
        "--item item --item seed --rater rater --label label",
    ),
    "a language that is the prompt's": (
        "item,language,rater,label p,en,a,1 p,en,b,2 p,zh,c,5 p,zh,d,4 q,zh,a,1 q,zh,b,1 "
        "q,en,c,2 q,en,d,2",
        "language",
        "--item item --item language --rater rater --label label",
    ),
    "ticks or rankings": (
        "item,rater,label p,a,x|y p,b,y|x",
        "same choices",
        "--labels 'x|y,y|x'",
    ),
    "a median under any title": (
        "item,a,b,c,z p,1,2,5,2 q,4,1,3,3 r,4,5,2,4 s,3,1,2,2 t,1,3,4,3",
        "median",
        "--item item --rater a --rater b --rater c",
    ),
    "work marked as not valid": (
        "item,rater,label,is_valid p,a,1,True p,b,1,True p,c,2,False",
        "is_valid",
        "--leave-out is_valid=False",
    ),
    "rejected work": (
        "item,rater,label,status p,a,1,APPROVED p,b,1,APPROVED p,c,2,REJECTED",
        "REJECTED",
        "--leave-out status=REJECTED",
    ),
    "999": ("item,a,b p,1,999 q,2,2 r,3,3", "999", "--missing 999"),
    "9 on a scale to 5": ("item,a,b p,1,9 q,2,2 r,5,4", "'9'", "--missing 9"),
    "-1 on a scale to 5": ("item,a,b p,1,-1 q,2,2 r,5,4", "'-1'", "--missing -1"),
    "two codes": ("item,a,b p,1,-98 q,-99,2 r,5,4 s,1,1", "-98", "--missing -98 --missing -99"),
    "a code among words": ("item,a,b p,yes,-99 q,no,no", "-99", "--missing -99"),
    "a word among numbers": ("item,a,b p,1,dunno q,2,2 r,3,3", "dunno", "--missing dunno"),
    "North America": ("item,a,b p,EU,NA q,AS,AS r,EU,EU", "'NA'", "--labels AS,EU,NA"),
    "keep or skip": ("item,a,b p,keep,skip q,keep,keep", "'skip'", "--labels keep,skip"),
    "a folder for each system": (
        "item,a,b " + " ".join(f"{s}/{n},1,{n % 2}" for s in ("sd", "mj") for n in range(4)),
        "mj, sd",
        "--cluster-separator ''",
    ),
}


@pytest.mark.parametrize(("rows", "word", "flags"), DOUBTS.values(), ids=DOUBTS)
def test_a_doubt_is_refused_and_its_first_proposal_is_read(read, rows, word, flags):
    with pytest.raises(UnclearReadingError) as refusal:
        read(table(rows))
    assert word in str(refusal.value)
    first = refusal.value.proposals[0]
    assert first.flags.replace("-column", "") == flags
    assert set(first.options) <= set(read(table(rows), **proposed_options(first)).reading.options)


@pytest.mark.parametrize(
    ("rows", "raters", "items"),
    [
        ("item,a,b,seconds x,1,2,31 y,2,1,12", "a b", 2),
        ("item,a,b,judge x,1,2,1 y,2,1,1 z,2,2,2", "a b judge", 3),
        ("item,a_correct,b_correct x,1,0 y,0,0", "a_correct b_correct", 2),
        ("id,ann,bo " + " ".join(f"{n},{n % 4},{n % 4 + 1}" for n in range(40)), "ann bo", 40),
        ("pic,a,b 1.png,1,2 2.png,2,1", "a b", 2),
        ("item,a,b x,-1,0 y,1,1 z,0,-1", "a b", 3),
        ("item,a,b w,99,80 x,10,35 y,55,60 z,77,100", "a b", 4),
        ("item,a,b x,1,2 y,2,2 x,1,2", "a b", 2),
        ("item,a,b,c w,3,3, x,,2,4 y,4,,2 z,3,,3", "a b c", 4),
        ("pic,rater,label x,a,1 x,b,1 y,a,2", "a b", 2),
        ("item,rater,label,country x,a,1,PE x,b,1,PE x,c,2,TD x,d,2,TD", "a b c d", 1),
        ("item,rater,label,confidence x,a,1,3 x,b,2,3 y,a,2,1 y,b,2,2", "a b", 2),
        ("prompt_id,image,rater,label p,x,a,1 p,x,b,1 p,y,a,2 p,y,b,1", "a b", 2),
        ("id,ann,bo,cy 1,1,1,2 2,4,5,4 3,3,3,3 4,5,5,4 5,2,1,1", "ann bo cy", 5),
        ("item,a,b,Beschreibung w,1,2,Haus x,2,2,Baum y,3,1,Hund z,3,3,Boot", "a b", 4),
        ("item,rater,Note x,a,1 x,b,2 y,a,3", "a b", 2),
        ("item,gpt,claude x,1,2 y,2,2", "claude gpt", 2),
        ("item,rater,label x,Ai,1 x,Goldberg,2 x,Vera,2 x,SD,1", "Ai Goldberg SD Vera", 1),
        ("item,label x,1 x,1 x,2 y,2 y,2", "1 2 3", 2),
    ],
)
def test_a_table_with_one_reading_is_read(read, rows, raters, items):
    found = read(table(rows))
    assert (found.raters, len({item for item, _ in found.ratings})) == (raters.split(), items)


@pytest.mark.parametrize(
    ("name", "word"), [("Claude", {"models": "(none)"}), ("Gold", {"leave_out": "(none)"})]
)
def test_a_person_with_a_doubtful_name_counts_once_the_user_says_so(read, name, word):
    rows = table(f"item,rater,label p,ana,1 p,{name},2")
    with pytest.raises(UnclearReadingError) as refusal:
        read(rows)
    assert ReadingOptions.of(**proposed_options(refusal.value.proposals[1])) == ReadingOptions.of(
        **word
    )
    found = read(rows, **word)
    assert (found.raters, found.models) == ([name, "ana"], [])


def test_counts_become_ratings_by_nobody_in_particular(read):
    found = read(table("item,yes,no x,2,1 y,0,2"), count_column=["yes", "no"])
    assert found.anonymous
    assert sorted((item, label) for (item, _), label in labels(found).items()) == [
        *(("x", "no"), ("x", "yes"), ("x", "yes"), ("y", "no"), ("y", "no"))
    ]
    with pytest.raises(InputError, match=r"line 2: '0\.5' in yes is not a count"):
        read(table("item,yes,no x,0.5,1"), count_column=["yes", "no"])
    with pytest.raises(InputError, match="the limit is 5,000,000"):
        read(table("item,yes,no x,999999999,1"), count_column=["yes", "no"])


def test_lists_of_unequal_length_name_no_raters(read):
    found = read({"x": [1, 1, 2], "y": [2, 2]})
    assert (found.anonymous, len(found.ratings), found.blanks) == (True, 5, 0)


MAY = [["item", "rater", "label"], ["a", "x", 1], ["a", "y", 2]]
JUNE = [["Label", "Item", "Rater", "Notes"], [2, "b", "x", "hard"], [2, "b", "y", ""]]


def test_sheets_are_joined_by_their_titles_and_notes_are_passed_over(read):
    found = read(workbook(Readme=[["item", "what is rated"], ["1", "low"]], May=MAY, June=JUNE))
    assert labels(found) == {("a", "x"): "1", ("a", "y"): "2", ("b", "x"): "2", ("b", "y"): "2"}
    assert "the sheets May, June joined; the sheet Readme passed over" in str(found.reading)


def test_a_sheet_with_other_columns_is_neither_joined_nor_dropped_unasked(read):
    book = workbook(May=MAY, June=[["image", "coder", "score"], ["b", "x", 2]])
    with pytest.raises(UnclearReadingError, match="May, June") as refusal:
        read(book)
    assert [each.flags for each in refusal.value.proposals][:2] == ["--sheet May", "--sheet June"]
    assert len(read(book, sheet="June").ratings) == 1
    with pytest.raises(InputError, match="No sheet is named July"):
        read(book, sheet="July")


def test_sheets_that_rate_the_same_items_again_may_be_about_other_things(read):
    with pytest.raises(UnclearReadingError) as refusal:
        read(workbook(sd=MAY, mj=MAY))
    assert refusal.value.proposals[0].values("--item-column") == ["item", "(sheet)"]


def test_a_fault_in_a_joined_table_names_its_own_sheet_and_line(read):
    with pytest.raises(InputError, match="r, sheet June, line 4 names no rater"):
        read(workbook(May=MAY, June=[*JUNE, [1, "c", ""]]))


@pytest.mark.parametrize(
    "files",
    [
        {"ana.csv": "item,score x,1 y,2", "bo.csv": "item,score y,2 x,2"},
        {"1.csv": "item,ana x,1 y,2", "2.csv": "item,bo y,2 x,2"},
        {"1.csv": "item,ana,bo x,1,2", "2.csv": "item,bo,ana y,2,2"},
        {
            "a/r.csv": "item,rater,label x,ana,1 y,ana,2",
            "b/r.csv": "item,rater,label x,bo,2 y,bo,2",
        },
    ],
    ids=["a file each", "a column each", "batches", "one name twice"],
)
def test_files_are_joined(tmp_path, files):
    for name, rows in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(table(rows))
    found = read_ratings([tmp_path / name for name in files], ReadingOptions())
    assert labels(found) == {
        ("x", "ana"): "1",
        ("y", "ana"): "2",
        ("x", "bo"): "2",
        ("y", "bo"): "2",
    }
