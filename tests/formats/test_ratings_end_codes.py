"""A code for no answer that lies right beside the scale, against a scale that has that label."""

import krippendorff
import numpy as np
import pandas as pd
import pytest

from vvb_core.analysis.agreement.ratings_report import ratings_report
from vvb_core.formats.ratings import read_ratings
from vvb_core.formats.ratings_options import ReadingOptions, proposed_options
from vvb_core.formats.reading import UnclearReadingError


def rated(low, high, *, items=40):
    """Three raters, each of whom is a step off in four ratings of ten."""
    chance = np.random.default_rng(0)
    truth = np.resize(np.arange(low, high + 1), items)[:, None]
    given = np.clip(truth + chance.choice([-1, 0, 1], (items, 3), p=[0.2, 0.6, 0.2]), low, high)
    return pd.DataFrame(given, columns=["ana", "bo", "cy"]).rename_axis("item")


@pytest.mark.parametrize(
    ("high", "code", "items"),
    [(5, 0, 8), (5, 0, 60), (7, 0, 30), (5, 6, 30), (7, 8, 30), (7, 9, 30), (10, 0, 60)],
)
def test_a_code_that_falls_on_any_item_is_asked_about(high, code, items):
    frame = rated(1, high, items=items)
    unanswered = np.arange(frame.size).reshape(frame.shape) % 11 == 10
    coded = frame.mask(unanswered, code)
    with pytest.raises(UnclearReadingError, match=f"'{code}' beside 1, 2") as refusal:
        ratings_report(coded)
    as_code, as_label = map(proposed_options, refusal.value.proposals)
    for options, right in ((as_code, frame.mask(unanswered)), (as_label, coded)):
        alpha = krippendorff.alpha(right.to_numpy(float).T, level_of_measurement="interval")
        assert ratings_report(coded, **options).agreement.humans.alpha_interval == pytest.approx(
            alpha
        )


def test_a_zero_that_everyone_gives_to_a_broken_image_is_asked_about():
    frame = rated(1, 5)
    frame.iloc[::8] = 0
    with pytest.raises(UnclearReadingError, match="'0' beside 1, 2, 3, 4, 5"):
        read_ratings(frame, ReadingOptions())


@pytest.mark.parametrize(("low", "high"), [(0, 5), (0, 7), (1, 6), (1, 8)])
def test_an_end_that_goes_with_its_neighbour_is_a_label(low, high):
    scale = read_ratings(rated(low, high), ReadingOptions()).scale
    assert scale.values == tuple(range(low, high + 1))


def test_a_scale_from_zero_to_five_is_read_where_raters_agree_only_fairly():
    chance, refused = np.random.default_rng(0), 0
    for _ in range(40):
        scores = chance.normal(2.5, 1, (30, 1)) + chance.normal(0, 1, (30, 3))
        frame = pd.DataFrame(np.rint(scores).clip(0, 5), columns=["ana", "bo", "cy"])
        try:
            read_ratings(frame.rename_axis("item"), ReadingOptions())
        except UnclearReadingError:
            refused += 1
    assert refused <= 4


def test_raters_who_always_agree_may_agree_on_zero():
    frame = pd.DataFrame({name: [0, 1, 2, 3, 4, 5] * 4 for name in ("ana", "bo", "cy")})
    assert len(read_ratings(frame.rename_axis("item"), ReadingOptions()).scale.labels) == 6


@pytest.mark.parametrize("high", [1, 2, 3, 4, 6, 10, 100])
def test_a_usual_scale_from_zero_is_read_even_where_nobody_agrees(high):
    given = np.random.default_rng(0).integers(0, high + 1, (60, 3))
    frame = pd.DataFrame(given, columns=["ana", "bo", "cy"]).rename_axis("item")
    assert len(read_ratings(frame, ReadingOptions()).ratings) == given.size
