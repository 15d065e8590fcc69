"""Published examples: Krippendorff (2011), Fleiss' table on Wikipedia, and Gwet (2008, 2014)."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats import inter_rater

from vvb_core.stats.agreement import confusion, reviewers
from vvb_core.stats.agreement.alpha import (
    alpha_of_coincidences,
    coincidence_terms,
    krippendorff_alpha,
)
from vvb_core.stats.agreement.dawid_skene import dawid_skene
from vvb_core.stats.agreement.ratings import MISSING, Ratings, majority

OBSERVERS = (
    "1 2 3 3 2 1 4 1 2 . . .",
    "1 2 3 3 2 2 4 1 2 5 . 3",
    ". 3 3 3 2 3 4 2 2 5 1 .",
    "1 2 3 3 2 4 4 1 2 5 1 .",
)
FOURTEEN_RATERS = (
    "0 0 0 0 14 / 0 2 6 4 2 / 0 0 3 5 6 / 0 3 9 2 0 / 2 2 8 1 1 / "
    "7 7 0 0 0 / 3 2 6 3 0 / 2 5 3 2 2 / 6 5 2 1 0 / 0 2 2 3 7"
)


def rated(raters, categories):
    labels = [[MISSING if each == "." else int(each) - 1 for each in r.split()] for r in raters]
    return Ratings.from_matrix(np.array(labels).T, categories)


def table(text):
    return np.array([row.split() for row in text.split("/")], dtype=int)


def two_raters(counts):
    pairs = np.repeat(list(np.ndindex(counts.shape)), counts.ravel(), axis=0)
    return Ratings.from_matrix(pairs, len(counts))


def totals(counts):
    return reviewers.reviewer_terms(counts).sum(axis=0)


@pytest.mark.parametrize(
    ("level", "expected"),
    [("nominal", 0.743421), ("ordinal", 0.815388), ("interval", 0.849107), ("ratio", 0.797403)],
)
def test_krippendorffs_four_observers(level, expected):
    counts, values = rated(OBSERVERS, 5).counts, [1, 2, 3, 4, 5]
    assert krippendorff_alpha(counts, level, values) == pytest.approx(expected, abs=1e-6)
    coincidences = coincidence_terms(counts).sum(axis=0)
    assert alpha_of_coincidences(coincidences, level, values) == pytest.approx(expected, abs=1e-6)


def test_gwets_coefficients_with_unequal_numbers_of_ratings():
    found = totals(rated(OBSERVERS, 5).counts)
    assert reviewers.pairwise_agreement(found) == pytest.approx(0.81818, abs=1e-5)
    assert reviewers.gwet_ac1(found) == pytest.approx(0.77544, abs=1e-5)
    assert reviewers.fleiss_kappa(found) == pytest.approx(0.76117, abs=1e-5)


def test_fleiss_fourteen_raters():
    found = totals(table(FOURTEEN_RATERS))
    assert reviewers.pairwise_agreement(found) == pytest.approx(0.378022, abs=1e-6)
    assert (reviewers.prevalence(found) ** 2).sum() == pytest.approx(0.212755, abs=1e-6)
    assert reviewers.fleiss_kappa(found) == pytest.approx(0.209931, abs=1e-6)


def test_gwets_two_abstractors():
    ratings = two_raters(table("13 0 0 / 0 20 7 / 0 4 56"))
    assert reviewers.gwet_ac1(totals(ratings.counts)) == pytest.approx(0.84933, abs=1e-5)
    assert confusion.cohen_kappa(confusion.pair_tallies(ratings))[0, 1] == pytest.approx(
        0.79641, abs=1e-5
    )


def test_the_prevalence_paradox_leaves_kappa_negative_and_unclipped():
    ratings = two_raters(table("118 5 / 2 0"))
    found, pair = totals(ratings.counts), confusion.pair_tallies(ratings)[0, 1]
    assert confusion.accuracy(pair) == pytest.approx(0.944)
    assert confusion.cohen_kappa(pair) == pytest.approx(-0.02339, abs=1e-5)
    assert reviewers.fleiss_kappa(found) == pytest.approx(-0.02881, abs=1e-5)  # Scott's pi
    assert reviewers.gwet_ac1(found) == pytest.approx(0.94078, abs=1e-5)


def test_a_majority_needs_two_ratings_or_more_than_half_of_those_assigned():
    counts = table("1 0 / 2 2 / 0 2 / 1 3")
    assert majority(counts).tolist() == [MISSING, MISSING, 1, 1]
    assert majority(counts, np.array([1, 4, 5, 5])).tolist() == [0, MISSING, MISSING, 1]


def test_dawid_skene_lets_two_careful_reviewers_outvote_three_who_guess():
    random = np.random.default_rng(0)
    truth = random.integers(0, 2, 600)
    wrong = random.random((600, 5)) < [0.01, 0.01, 0.45, 0.45, 0.45]
    ratings = Ratings.from_matrix(truth[:, None] ^ wrong, 2)
    fit = dawid_skene(ratings)
    assert (fit.labels == truth).mean() > 0.97 > 0.93 > (majority(ratings.counts) == truth).mean()


def test_dawid_skene_does_not_break_a_tie_by_the_order_of_labels():
    assert dawid_skene(rated(["1 2 .", "2 1 ."], 2)).labels.tolist() == [MISSING] * 3


@given(st.integers(0, 10_000))
def test_kappas_match_statsmodels_and_resampled_alpha_matches_its_package(seed):
    random = np.random.default_rng(seed)
    labels = random.integers(0, 3, (15, 4))
    ratings = Ratings.from_matrix(labels, 4)
    fleiss = inter_rater.fleiss_kappa(ratings.counts)
    assert reviewers.fleiss_kappa(totals(ratings.counts)) == pytest.approx(fleiss)
    crossed = np.histogram2d(labels[:, 0], labels[:, 1], range(5))[0]
    cohen = inter_rater.cohens_kappa(crossed, return_results=False)
    assert confusion.cohen_kappa(confusion.pair_tallies(ratings))[0, 1] == pytest.approx(cohen)

    gaps = Ratings.from_matrix(np.where(random.random((15, 4)) < 0.3, MISSING, labels), 4).counts
    for level in ("nominal", "ordinal", "interval"):
        ours = alpha_of_coincidences(coincidence_terms(gaps).sum(axis=0), level, [0, 1, 5, 9])
        assert ours == pytest.approx(krippendorff_alpha(gaps, level, [0, 1, 5, 9]), abs=1e-9)
