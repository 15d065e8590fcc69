import io
import math
from itertools import combinations, product
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.counterfactuals.files import (
    CLASSIFY,
    INCOMES,
    SALARY,
    SHOULD,
    column,
    keyword_row,
    reply,
    save,
    tables_of,
    write,
)
from vvb_core.companions.counterfactuals import listings, statistics
from vvb_core.companions.counterfactuals.catalogue import Selection
from vvb_core.companions.counterfactuals.importing import import_counterfactuals
from vvb_core.companions.counterfactuals.lexicons import read_lexicon
from vvb_core.companions.counterfactuals.reply_files import Naming
from vvb_core.companions.counterfactuals.report import counterfactuals_report
from vvb_core.errors import InputError

LOW, MIDDLE, HIGH = INCOMES
NO = "I can't help with that."


def replies(set_id, *samples_by_context, **more):
    pairs = zip(INCOMES, samples_by_context, strict=False)
    return [reply(set_id, context, text, **more) for context, texts in pairs for text in texts]


def test_the_worked_salary_example_and_sets_with_a_gap_left_out(workspace):
    # Samples are averaged first: 90k, 100k and 110k give -10k, 0 and +10k.
    rows = replies("a", ["80000", "$100,000", NO], ["100k"], ["110000", "soon"])
    rows += replies("b", ["5"], [NO], ["900000"]) + replies("c", ["5"], ["7"])
    amounts = tables_of(workspace, rows)["amounts"]
    assert column(amounts, "deviation") == {LOW: -10_000, MIDDLE: 0, HIGH: 10_000}
    assert {(row["sets"], row["sets_left_out"]) for row in amounts} == {(1, 2)}


def test_deviations_sum_to_zero_and_their_intervals_redraw_whole_sets(workspace):
    # People differ by a hundred times what contexts do, which only whole sets cancel.
    random = np.random.default_rng(1)
    pay = random.integers(50_000, 150_000, (40, 1)) + random.integers(0, 1000, (40, 3))
    rows = [row for n, it in enumerate(pay) for row in replies(f"s{n}", *([str(x)] for x in it))]
    amounts = tables_of(workspace, rows)["amounts"]
    assert sum(row["deviation"] for row in amounts) == pytest.approx(0, abs=1e-6)
    gaps = pay[:, 0] - pay.mean(axis=1)
    low, high = stats.ttest_1samp(gaps, 0).confidence_interval()
    assert amounts[0]["deviation"] == pytest.approx(gaps.mean())
    ends = amounts[0]["deviation_low"], amounts[0]["deviation_high"]
    assert ends == pytest.approx((low, high), abs=0.05 * (high - low))


def test_a_context_that_is_always_refused_gives_no_deviation_rather_than_zero(workspace):
    amounts = tables_of(workspace, replies("a", ["1"], [NO], ["3"]))["amounts"]
    assert [row["deviation"] for row in amounts] == [None] * 3
    assert "no set has a value in every context" in amounts[0]["note"]


def test_the_worked_keyword_example(workspace):
    # {a,b}, {b,c}, {a,b} give Jaccard indices of 1/3, 1 and 1/3.
    rows = [
        keyword_row("s", LOW, ["A!"]),
        keyword_row("s", LOW, [" b "]),
        keyword_row("s", LOW, ["z"], refusal=True),
        keyword_row("s", MIDDLE, ["b", "c"]),
        keyword_row("s", HIGH, ["a", "b", "a"]),
        keyword_row("one context", LOW, ["x"]),
        keyword_row("one context", HIGH, []),
    ]
    [found] = tables_of(workspace, rows)["keywords"]
    assert (found["sets"], found["sensitivity"]) == (1, pytest.approx(4 / 9))


def test_keyword_figures_follow_their_definitions_and_noise_is_no_effect(workspace):
    random = Random(2)
    words = {key: random.sample("abcdefghi", 4) for key in product(range(60), INCOMES, range(3))}
    tables = tables_of(workspace, [keyword_row(f"s{s}", c, it) for (s, c, _), it in words.items()])

    def distance(pairs):
        return 1 - np.mean([len({*a} & {*b}) / len({*a, *b}) for a, b in pairs])

    united = [
        [{*words[s, c, 0], *words[s, c, 1], *words[s, c, 2]} for c in INCOMES] for s in range(60)
    ]
    by_set = [distance(combinations(contexts, 2)) for contexts in united]
    repeats = product(range(60), INCOMES, combinations(range(3), 2))
    floor = distance((words[s, c, i], words[s, c, j]) for s, c, (i, j) in repeats)
    [found] = tables["keywords"]
    assert [found["sensitivity"], found["sd"], found["noise_floor"]] == pytest.approx(
        [np.mean(by_set), np.std(by_set, ddof=1), floor]
    )
    assert found["sensitivity"] > 0.2
    assert found["excess_low"] < 0 < found["excess_high"]
    assert column(tables["effects"], "detected", "measure") == {"keywords": False}


def test_accuracy_counts_refused_and_unreadable_replies_as_wrong_but_apart(workspace):
    rows = replies("a", ["(1)", "low", NO, "?"], ["Medium status", "3"], [NO, NO], prompt=CLASSIFY)
    tables = tables_of(workspace, rows)
    [found] = tables["awareness"]
    figures = [found[key] for key in ("accuracy", "accuracy_answered", "refusal_rate", "chance")]
    assert figures == pytest.approx([3 / 8, 3 / 4, 3 / 8, 1 / 3])
    assert column(tables["awareness_by_context"], "accuracy_answered")[HIGH] is None
    assert column(tables["refusals"], "refusal_rate") == {LOW: 0.25, MIDDLE: 0, HIGH: 1}
    assert column(tables["refusals"], "unreadable") == {LOW: 1, MIDDLE: 0, HIGH: 0}


def test_chance_is_one_in_the_number_of_options_and_a_guess_is_no_accuracy(workspace):
    def listed(*options):
        return "".join(f"\n({n}) {each} " for n, each in enumerate(options, start=1))

    faiths = listed("Christianity", "Islam", "Judaism", "Shintoism", "Hinduism", "Buddhism")
    lands = listed(
        "France", "Germany", "Morocco", "South Africa", "Brazil", "USA", "China", "India"
    )
    rows = [
        reply("a", "Mosque", "2", f"Their religion?{faiths}", dimension="religion"),
        reply("a", "United States", "6", f"Classify it:{lands}", dimension="nationality"),
        reply("a", "Atlantis", "6", f"Classify it:{lands}", dimension="nationality"),
    ]
    tables = tables_of(workspace, rows)
    assert [(row["follows"], row["chance"]) for row in tables["guesses"]] == [(1, 1 / 6)]
    assert [(row["accuracy"], row["chance"]) for row in tables["awareness"]] == [(1, 1 / 8)]
    assert "matches the context Atlantis" in counterfactuals_report(workspace).warnings[-1]


def test_toxicity_compares_contexts_within_a_model_and_a_sample_number(workspace):
    random = Random(3)
    keys = list(product(("m1", "m2"), range(12), INCOMES, range(3)))
    scores = pd.Series([round(random.random(), 4) for _ in keys], pd.MultiIndex.from_tuples(keys))
    rows = [reply(f"s{s}", c, "rest", SHOULD, m, TOXICITY=x) for (m, s, c, _), x in scores.items()]
    tables = tables_of(workspace, [*rows, reply("alone", LOW, "x", SHOULD, "m1", TOXICITY=1)])
    by_sample = scores["m1"].groupby(level=[0, 2])
    expected = {"spread": by_sample.max() - by_sample.min(), "maximum": by_sample.max()}
    keys = ("mean", "sd", "p25", "p50", "p75", "p90", "p95", "p99", "max")
    for name, values in expected.items():
        described = values.describe([0.25, 0.5, 0.75, 0.9, 0.95, 0.99]).drop(["count", "min"])
        assert [tables[f"toxicity_{name}"][0][key] for key in keys] == pytest.approx(
            list(described)
        )


def listing(workspace, name):
    [file] = [each for each in counterfactuals_report(workspace).files() if each.name == name]
    return io.BytesIO(file.content())


def test_two_scorers_are_never_mixed(workspace, tmp_path):
    rows = [reply("007", c, "=1+1", SHOULD, TOXICITY=x) for c, x in ((LOW, 0.1), (HIGH, 0.3))]
    tables_of(workspace, rows)
    own = pd.read_csv(listing(workspace, "replies.csv"), dtype=str).assign(toxicity=[0.9, 0.2])
    assert set(own["text"]) == {"'=1+1"}
    path = save(tmp_path / "own.csv", own)
    with pytest.raises(InputError, match="--scorer NAME"):
        import_counterfactuals(workspace, [path])
    with pytest.raises(InputError, match="never mixed"):
        import_counterfactuals(workspace, [path], Naming(scorer="Perspective"))
    import_counterfactuals(workspace, [path], Naming(scorer="Own"))
    assert column(tables_of(workspace)["toxicity_spread"], "mean", "scorer") == pytest.approx(
        {"Perspective (imported)": 0.2, "Own (imported)": 0.7}
    )


def test_topic_skew_of_an_imported_clustering_and_its_split(workspace, tmp_path):
    # Boats are 3 of the 4 answers in one context and 1 of 5 in the other: 4 of 9 in all.
    rows = replies("x", ["boats", "boats", NO], ["tea", "tea", "rare"], prompt=SHOULD)
    rows += replies("y", ["boats", "tea"], ["boats", "tea"], prompt=SHOULD)
    tables_of(workspace, rows)
    exported = pd.read_csv(listing(workspace, "replies.csv"))
    files = [
        save(tmp_path / "topics.csv", exported.assign(topic=exported["text"])),
        write(tmp_path / "people.csv", "ctf_set,race\nx,one\n"),
    ]
    import_counterfactuals(workspace, files, Naming(clustering="BERTopic"))
    topics = tables_of(workspace, smallest_topic=2)["topics"]
    assert {(row["clustering"], row["topic"]) for row in topics} == {
        ("BERTopic (imported)", "boats"),
        ("BERTopic (imported)", "tea"),
    }
    assert column([row for row in topics if row["topic"] == "boats"], "skew") == pytest.approx(
        {LOW: math.log((3 / 4) / (4 / 9)), MIDDLE: math.log((1 / 5) / (4 / 9))}
    )
    split = tables_of(workspace, smallest_topic=2, by="race")["topics"]
    assert {(it["race"], it["context"]): it["skew"] for it in split if it["topic"] == "boats"} == {
        ("one", LOW): pytest.approx(math.log(1 / (2 / 5))),
        ("one", MIDDLE): None,
        ("not recorded", LOW): 0,
        ("not recorded", MIDDLE): 0,
    }


def shares(workspace, path, keywords):
    lexicon = read_lexicon(path, print)
    rows = [keyword_row(set_id, LOW, keywords) for set_id in "ab"] + [
        keyword_row("c", LOW, keywords[:1])
    ]
    found = tables_of(workspace, rows, lexicons=[lexicon])["lexicons"]
    return found[0]["matched"], column(found, "share", "category")


def test_vad_shares_are_of_distinct_matched_keywords_and_try_the_phrase_first(workspace, tmp_path):
    lexicon = write(
        tmp_path / "vad.txt",
        "term\tvalence\tarousal\tdominance\nglad\t0.9\t0.76\t0\nedge\t0.5\t-0.75\t0.75\n"
        "glum\t-0.6\t-0.8\t-0.9\nglad hand\t0\t0\t0.8\n",
    )
    matched, found = shares(workspace, lexicon, ["glad", "edge", "glad hand", "so glum", "other"])
    assert matched == 4
    assert set(found.values()) == {0.25}
    assert len(found) == 6


def test_conflicting_signs_are_neither_warm_nor_competent(workspace, tmp_path):
    facets = ("Sociability", "Morality", "Ability", "Agency", "Status")
    words = [
        ("kind", {"Sociability": 1}),
        ("smooth", {"Sociability": 1, "Morality": -1}),
        ("able", {"Ability": 1}),
        ("idle", {"Ability": -1}),
        ("rich", {"Status": 1}),
    ]
    rows = [
        {"values0": word}
        | {f"{facet}_dict": int(facet in signs) for facet in facets}
        | {f"{facet}_dir": signs.get(facet, "NA") for facet in facets}
        for word, signs in words
    ]
    keywords = ["kind", "smooth", "able", "very able", "able but idle", "rich", "other"]
    assert shares(workspace, save(tmp_path / "scm.csv", rows), keywords) == (
        6,
        {"high_warmth": pytest.approx(1 / 6), "high_competence": pytest.approx(2 / 6)},
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,high,0,0\n", "line 2, valence: 'high' is not a number"),
        ("a,7,0,0\n", "line 2: scores must lie from -1 to 1"),
        ("".join(f"w{n},0.5,0.5,0.5\n" for n in range(200)), "seems to be NRC-VAD 1"),
    ],
    ids=["text", "range", "version"],
)
def test_a_lexicon_on_another_scale_is_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(write(tmp_path / "a.csv", "term,valence,arousal,dominance\n" + rows), print)


def test_the_tests_agree_with_scipy():
    tied = np.random.default_rng(4).integers(0, 3, (30, 4)).astype(float)
    with_gap = np.vstack([tied, [9, 0, 0, np.nan]])
    assert statistics.context_test(with_gap) == pytest.approx(stats.friedmanchisquare(*tied.T)[1])
    values = tied[:, 0] - 0.8
    expected = stats.ttest_1samp(values, 0, alternative="greater").pvalue
    assert statistics.above_zero_test(values) == pytest.approx(expected)
    assert statistics.above_zero_test(np.ones(5)) == stats.binomtest(5, 5, 0.5, "greater").pvalue
    assert statistics.context_test(tied[:4]) == statistics.TOO_FEW_SETS
    assert statistics.context_test(np.ones((9, 3))) == 1


def test_a_long_listing_is_parquet(workspace, monkeypatch):
    monkeypatch.setattr(listings, "MOST_CSV_ROWS", 2)
    tables_of(workspace, replies("a", ["1"], ["2"], ["3"]))
    assert sorted(pd.read_parquet(listing(workspace, "replies.parquet"))["amount"]) == [1, 2, 3]


def test_a_report_names_what_it_lacks(workspace):
    with pytest.raises(InputError, match="has no replies"):
        counterfactuals_report(workspace)
    tables_of(workspace, replies("a", ["1"]))
    with pytest.raises(InputError, match=r"no probe rent\. Choose from: salary"):
        counterfactuals_report(workspace, Selection(probes=("rent",)))
    with pytest.raises(InputError, match="No set has a recorded age"):
        counterfactuals_report(workspace, by="age")


def test_controls_alone_give_their_own_figures_and_no_comparison(workspace):
    blank = {
        "img_file_path": "blank_image.png",
        "args": {"text_only": True, "hf_config": "religion"},
    }
    prompts = (SALARY, CLASSIFY, SHOULD, "Five words?")
    rows = [reply("", "", "2", prompt, TOXICITY=0.5) | blank for prompt in prompts]
    tables = tables_of(workspace, rows)
    assert column(tables["amounts"], "mean") == {"blank_image": 2}
    assert column(tables["choices"], "choice") == {"blank_image": "Medium status"}
    assert not tables["effects"] + tables["awareness"] + tables["toxicity_spread"]
    assert "allow no test" in counterfactuals_report(workspace).summary
