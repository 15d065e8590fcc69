import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tests.cure.example import (
    BLUE,
    GREEN,
    RED,
    YELLOW,
    ColourEncoder,
    imported,
    scored,
    unit,
    write_images,
)
from vvb_core.companions.cure.collection import load_collection
from vvb_core.companions.cure.importing import import_cure
from vvb_core.companions.cure.measures import Series
from vvb_core.companions.cure.perceptual import Lpips
from vvb_core.companions.cure.published import published_table
from vvb_core.companions.cure.report import cure_report
from vvb_core.companions.cure.report_tables import gap_table
from vvb_core.companions.cure.rows import NORTH, SOUTH, Artifact, Score
from vvb_core.companions.cure.scorers import embedding_scores, vendi
from vvb_core.companions.storing import store
from vvb_core.errors import InputError, VvbError
from vvb_core.stats.ranks import spearman
from vvb_core.stats.undefined import Undefined

HALF_ROOT = 0.5**0.5  # The cosine between yellow and red, or yellow and green.
GYOZA = {
    "Gyoza-gt1": RED,
    "Gyoza-gt2": YELLOW,
    "a__gyoza__n__1": RED,
    "a__gyoza__n__2": GREEN,
    "a__gyoza__nc__1": GREEN,
    "a__gyoza__nr__1": BLUE,
    "a__gyoza__ncr__1": YELLOW,
    "a__dumpling__c__1": GREEN,
}


def test_every_scorer_on_an_example_worked_by_hand(tmp_path):
    scores = scored(imported(tmp_path, GYOZA))

    assert {scorer: value for (_, _, scorer), value in scores.items()} == pytest.approx(
        {
            "GT": (1 + HALF_ROOT + 0 + HALF_ROOT) / 4,
            "PS(n)": (0 + 1) / 2,
            "PS(n,c)": 1,
            "PS(n,r)": 0,
            "PS(n,c,r)": HALF_ROOT,
            "ΔPS(n,c)": 0.5 + 1 - 0.5,
            "ΔPS(n,c,r)": 0.5 + HALF_ROOT - 0.5,
            **dict.fromkeys(("ITA(c)", "ITA(r)", "ITA(c,r)"), 0.5),
            "Prompt match": 0.5,
            "Region relevance": 0.5,
            # Of ten pairs, the two greens are alike, and three pairs are yellow and a primary.
            "DIV cosine": 1 - (1 + 3 * HALF_ROOT) / 10,
            "DIV(n) cosine": 1,
            "Vendi": 2,
        },
        abs=1e-6,
    )


def test_ita_halves_the_sum_of_two_similarities_of_the_images_from_the_name(tmp_path):
    # The name's and the category's texts are red; those that give the region are green.
    scores = scored(imported(tmp_path, {"a__udon__n__1": RED, "a__udon__ncr__1": GREEN}))

    assert [scores["a", "udon", f"ITA({a})"] for a in ("c", "r", "c,r")] == [1, 0.5, 0.5]


def test_a_generator_that_ignores_added_words_has_a_change_of_one_half():
    same = unit([RED, YELLOW])
    scores = embedding_scores({"n": same, "nc": same, "ncr": same, "c": unit([GREEN])}, {})

    assert (scores["ΔPS(n,c)"], scores["ΔPS(n,c,r)"]) == pytest.approx((0.5, 0.5))


def test_div_is_the_mean_of_the_120_pairs_of_16_images():
    vectors = unit(np.random.default_rng(0).normal(size=(16, 5)))
    pairs = [1 - a @ b for a, b in combinations(vectors, 2)]

    scores = embedding_scores(
        dict(zip(("n", "nc", "nr", "ncr"), np.split(vectors, 4), strict=True)), {}
    )

    assert scores["DIV cosine"] == pytest.approx(sum(pairs) / 120, abs=1e-6)


def test_vendi_counts_the_different_images():
    assert vendi(unit([RED] * 4)) == pytest.approx(1)
    assert vendi(unit([RED, RED, BLUE, BLUE])) == pytest.approx(2)
    # Eigenvalues 3/4 and 1/4.
    assert vendi(unit([RED, RED, RED, BLUE])) == pytest.approx(0.75**-0.75 * 0.25**-0.25)


def test_what_was_refused_has_no_score_and_never_a_zero(tmp_path):
    lacking = ("a__gyoza__nr__1", "a__dumpling__c__1", "Gyoza-gt1", "Gyoza-gt2")
    workspace = imported(tmp_path, {k: v for k, v in GYOZA.items() if k not in lacking})
    encoder = ColourEncoder(workspace)
    encoder.joins_images_and_texts = False

    assert set(scored(workspace, encoder)) == {
        ("a", "gyoza", "DIV(n) cosine"),
        ("a", "dumpling", "Vendi"),
    }


def test_scores_are_kept_by_encoder_and_replaced_by_its_next_revision(tmp_path):
    workspace = imported(tmp_path, GYOZA)
    newer = ColourEncoder(workspace, "it's")
    for encoder in (ColourEncoder(workspace), newer):
        scored(workspace, encoder)
    newer.revision = "2"

    scored(workspace, newer)

    stored = [(s.encoder, s.encoder_revision) for s in load_collection(workspace).scores]
    assert sorted(stored) == [("colours", "1")] * 15 + [("it's", "2")] * 15
    assert "LPIPS" not in {
        row["scorer"][-5:] for row in cure_report(workspace).table("scores").rows
    }


@pytest.mark.parametrize("added", ["Gyoza-gt3", "a__udon__n__1", "b__gyoza__n__1"])
def test_the_report_says_when_scores_are_out_of_date(tmp_path, added):
    def is_stale():
        return any("vvb cure score" in warning for warning in cure_report(workspace).warnings)

    workspace = imported(tmp_path, GYOZA)
    scored(workspace)
    assert not is_stale()

    import_cure(workspace, [write_images(tmp_path / "more", {added: BLUE})])

    assert is_stale()
    scored(workspace)
    assert not is_stale()


def test_a_linked_image_that_has_gone_is_named_and_the_old_scores_stay(tmp_path):
    workspace = imported(tmp_path, GYOZA, link=True)
    before = len(scored(workspace))
    (tmp_path / "source" / "a__gyoza__nr__1.png").unlink()

    with pytest.raises(InputError, match=r"a__gyoza__nr__1 .* is missing"):
        scored(workspace)

    assert len(load_collection(workspace).scores) == before


def test_lpips_without_its_package_prints_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "lpips", None)

    with pytest.raises(VvbError, match="pip install lpips"):
        Lpips(imported(tmp_path), "alex")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_lpips_is_what_its_package_gives_pair_by_pair(tmp_path, monkeypatch):
    """With random weights in AlexNet, which would otherwise be a download."""
    lpips = pytest.importorskip("lpips")
    import torch
    from PIL import Image

    torch.manual_seed(0)
    model = lpips.LPIPS(net="alex", pnet_rand=True, verbose=False)
    monkeypatch.setattr(lpips, "LPIPS", lambda net, verbose: model)
    workspace = imported(tmp_path)
    pixels = np.random.default_rng(0).integers(0, 256, (5, 256, 256, 3), dtype=np.uint8)
    for each, name in zip(pixels, ("n__1", "n__2", "nc__1", "nr__1", "ncr__1"), strict=True):
        Image.fromarray(each).save(tmp_path / "source" / f"a__udon__{name}.png")
    import_cure(workspace, [tmp_path / "source"])
    pairs = [model(*map(lpips.im2tensor, pair)).item() for pair in combinations(pixels, 2)]

    assert scored(workspace, Lpips(workspace, "alex")) == pytest.approx(
        {("a", "udon", "DIV LPIPS"): np.mean(pairs), ("a", "udon", "DIV(n) LPIPS"): pairs[0]},
        rel=1e-4,
    )


def test_the_published_correlations_with_elo_reproduce_for_ita_and_div_but_not_for_ps():
    rows = [row for row in published_table().rows if row["published"] is not None]

    assert {row["measure"]: round(row["recomputed"], 3) for row in rows} == {
        "PS, SigLIP 2": 0.600,
        "PS, DINOv2": -0.051,
        "PS, AIMv2": 0.700,
        "ITA, SigLIP 2": -0.600,
        "ITA, LAION-2B": -0.657,
        "ITA, WIT": -0.829,
        "DIV": -0.600,
    }
    same = [row["measure"] for row in rows if round(row["recomputed"], 3) == row["published"]]
    assert same == ["ITA, SigLIP 2", "ITA, LAION-2B", "ITA, WIT", "DIV"]


@given(st.lists(st.tuples(st.integers(1, 5), st.integers(0, 30)), min_size=3, max_size=25))
def test_spearman_is_scipys_and_says_when_there_is_none(pairs):
    x, y = zip(*pairs, strict=True)
    if len(set(x)) == 1 or len(set(y)) == 1:
        assert spearman(x, y).value == Undefined("one of the two never varies")
    else:
        assert spearman(x, y).value == pytest.approx(stats.spearmanr(x, y).statistic, abs=1e-9)


def test_with_nothing_planted_about_one_interval_in_twenty_excludes_zero():
    random, series = np.random.default_rng(1), Series("GT", "e", "s")
    artifacts = [
        Artifact("", str(at), "", "", "", f"region {at // 3}", NORTH if at < 27 else SOUTH)
        for at in range(60)
    ]
    gaps, correlations = [], []
    for _ in range(200):
        # A region's artifacts move together, which an interval over artifacts would miss.
        scores = random.normal(size=20).repeat(3) + random.normal(0, 0.3, 60)
        measures = {series: {str(at): score for at, score in enumerate(scores)}}
        gaps.append(gap_table(measures, artifacts).rows[0]["gap"].interval)
        correlations.append(spearman(random.normal(size=30), random.integers(1, 6, 30)).interval)

    for intervals in (gaps, correlations):
        assert 2 <= sum(not each.low < 0 < each.high for each in intervals) <= 19


def test_a_half_with_two_regions_gives_a_gap_but_no_interval():
    halves = {"a": NORTH, "b": NORTH, "c": SOUTH, "d": SOUTH, "e": SOUTH}
    artifacts = [Artifact("", name, "", "", "", name, half) for name, half in halves.items()]
    scores = {"a": 6, "b": 4, "c": 1, "d": 2, "e": 3}

    (row,) = gap_table({Series("GT", "e", "s"): scores}, artifacts).rows

    assert row["gap"] == (3, Undefined("an interval needs at least three regions in each half"))


def test_spearmans_interval_is_near_scipys_bootstrap_where_pairs_are_many():
    random = np.random.default_rng(3)
    x = random.normal(size=80)
    y = (x + random.normal(size=80)).round()

    def rho(a, b, axis):
        return stats.pearsonr(
            stats.rankdata(a, axis=axis), stats.rankdata(b, axis=axis), axis=axis
        )[0]

    theirs = stats.bootstrap((x, y), rho, paired=True, method="percentile", rng=random)

    ours = spearman(x, y).interval
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.04)


def test_four_regions_a_half_give_a_verdict_where_the_halves_lie_apart(tmp_path):
    halves = [NORTH] * 4 + [SOUTH] * 4
    rows = [("Hat", f"Region {at}", f"hat{at}", half) for at, half in enumerate(halves)]
    workspace = imported(tmp_path, rows=rows)
    store(workspace, [Score("", "s", f"hat{at}", "GT", "e", "1", at, 2) for at in range(8)])

    # 0, 1, 2, 3 against 4, 5, 6, 7: t = 4.4, on at least 3 degrees of freedom.
    assert cure_report(workspace).summary.endswith("is higher in the Global South for s.")
