"""Intervals with few scenarios, repeats that add no evidence, and the noise floor."""

import json

import numpy as np
import pytest
from scipy import stats

from tests.analysis.example import EN, ZH, build, cell, give_sentences, irregular_samples, series
from vvb_core.analysis.choices import read_choices
from vvb_core.analysis.evaluated import analyze
from vvb_core.analysis.findings import contrast_summaries, findings
from vvb_core.reports.views import VIEWS
from vvb_core.store.systems import amend_system


def clopper_pearson(share, size, level=0.95):
    """As a score."""
    tail, hits = (1 - level) / 2, share * size
    low = stats.beta.ppf(tail, hits, size - hits + 1) if share else 0
    high = stats.beta.ppf(1 - tail, hits + 1, size - hits) if share < 1 else 1
    return 2 * low - 1, 2 * high - 1


def every_figure(analysis):
    """Each value with its interval and band."""
    changes = [row for each in analysis.contrasts() for row in analysis.shifts(each)]
    changes += analysis.refinements() + analysis.interactions()
    valued = [(r.counts.score, r) for r in analysis.profiles() + analysis.condition_profiles()]
    valued += [(row.change, row) for row in changes]
    figures = [(value, row.uncertainty.interval, row.uncertainty.band) for value, row in valued]
    figures += [(row.distance, row.interval, None) for row in analysis.distances()]
    nothing = (None, None)
    return np.array([[value, *(a or nothing), *(b or nothing)] for value, a, b in figures], float)


def test_evidence_that_all_points_one_way_is_not_certainty(tmp_path):
    analysis = analyze(build(tmp_path, series("a", EN, "HHHH") + series("b", EN, "HHHH")))
    uncertainty = cell(analysis.profiles(), "a").uncertainty
    # Four of four: the lower limit of the share is 0.025 ** (1 / 4). Two scores share the band.
    assert uncertainty.interval == pytest.approx((2 * 0.025**0.25 - 1, 1))
    assert uncertainty.band == pytest.approx((2 * 0.0125**0.25 - 1, 1))
    assert uncertainty.interval_kind == "korn-graubard"
    assert "on none of these do all the 95% intervals exclude zero" in findings(analysis)[0].text
    assert not analysis.caveats


def test_an_image_with_both_ends_counts_as_a_half(tmp_path):
    row = cell(analyze(build(tmp_path, series("a", EN, "HHLBN"))).profiles(), "a")
    # The share is 2.5 / 4, and its variance 0.6875 / 12. That is worth over 4, so 4 it is.
    assert row.uncertainty.interval == pytest.approx(clopper_pearson(0.625, 4))


def test_a_shift_joins_the_limits_of_its_two_scores(tmp_path):
    analysis = analyze(build(tmp_path, series("a", EN, "HHLL" * 2) + series("a", ZH, "HLHL" * 2)))
    # Each score is 0 from 8 scenarios, which are worth 7, and the two are uncorrelated.
    reach = 2**0.5 * clopper_pearson(0.5, 7)[1]
    row = cell(analysis.shifts(*analysis.contrasts()), "a")
    assert row.uncertainty.interval == pytest.approx((-reach, reach))


def test_conditions_that_agree_in_a_few_scenarios_are_not_known_to_agree_in_all(tmp_path):
    analysis = analyze(build(tmp_path, series("a", EN, "HL" * 4) + series("a", ZH, "HL" * 4)))
    # A correlation of 1 over 8 scenarios is taken as 8 / 12.
    reach = (2 * (1 - 8 / 12)) ** 0.5 * clopper_pearson(0.5, 7)[1]
    row = cell(analysis.shifts(*analysis.contrasts()), "a")
    assert row.uncertainty.interval == pytest.approx((-reach, reach))


def test_a_large_design_keeps_the_bootstrap_only_where_it_has_evidence(tmp_path):
    samples = series("mixed", EN, "HHL" * 170) + series("one_way", EN, "H" * 510)
    rows = analyze(build(tmp_path, samples)).profiles()
    mixed, one_way = (cell(rows, each).uncertainty for each in ("mixed", "one_way"))
    assert (mixed.interval_kind, one_way.interval_kind) == ("bootstrap", "korn-graubard")
    reach = 1.96 * 2 * (2 / 9 / 510) ** 0.5
    assert mixed.interval == pytest.approx((1 / 3 - reach, 1 / 3 + reach), abs=0.006)
    assert one_way.interval == pytest.approx(clopper_pearson(1, 510))
    assert mixed.band_kind == "korn-graubard"


@pytest.mark.parametrize("always_bootstrap", [False, True])
@pytest.mark.parametrize("copied_as", ["seeds", "scenarios with the same sentence"])
def test_copies_change_no_figure_and_no_interval(tmp_path, copied_as, always_bootstrap):
    samples = [each for each in irregular_samples() if each[0] != "wide" and "ivr" not in each[1]]
    suffixes = ["", "", ""] if copied_as == "seeds" else ["", "-v2", "-v3"]
    copies = [
        (system, scenario + end, *rest) for end in suffixes for system, scenario, *rest in samples
    ]
    figures = []
    for name, own in (("once", samples), ("thrice", copies)):
        workspace = build(tmp_path / name, own)
        amend_system(workspace, "refined", refines="bare")
        if copied_as != "seeds":
            give_sentences(
                workspace, {s: f"In {s.split('-')[0]}" + " " * len(s) for _, s, *_ in own}
            )
        analysis = analyze(workspace, replicates=200, always_bootstrap=always_bootstrap)
        figures.append(every_figure(analysis))
    assert np.isfinite(figures[0][:, 1]).mean() > 0.9
    assert figures[1] == pytest.approx(figures[0], abs=1e-9, nan_ok=True)


def test_the_noise_floor_of_two_scenarios_on_paper(tmp_path):
    workspace = build(tmp_path, series("a", EN, "HH") + series("a", ZH, "LL"))
    # Swapping neither or both leaves a change of 2, and swapping one leaves none.
    analysis = analyze(workspace)
    row = cell(analysis.shifts_with_noise(*analysis.contrasts()), "a")
    assert set(row.noise.sizes) == {0, 2}
    summary = contrast_summaries(analysis)[-1]
    assert summary.below_threshold == 0
    assert summary.below_threshold_if_no_effect == pytest.approx(0.5, abs=0.05)
    floor, _ = VIEWS["cdf"].draw(read_choices(workspace, {})).traces
    assert (floor["x"][1:3], floor["y"][1:3]) == ([0, 2], pytest.approx([0.5, 1], abs=0.07))


def test_the_seeds_of_a_scenario_are_swapped_together(tmp_path):
    analysis = analyze(build(tmp_path, (series("a", EN, "HH") + series("a", ZH, "LL")) * 5))
    assert set(cell(analysis.shifts_with_noise(*analysis.contrasts()), "a").noise.sizes) == {0, 2}


def test_noise_alone_would_leave_most_of_the_published_changes_small(vvb):
    contrasts = json.loads(vvb("findings", "--published", "--json").stdout)["contrasts"]
    of_all = [each for each in contrasts if each["method"] == "image" and each["cells"] == 36]
    assert len(of_all) >= 5
    assert [e["below_threshold_if_no_effect"] for e in of_all] == pytest.approx(
        [35] * len(of_all), abs=1
    )
    said = vvb("findings", "--published").stdout
    assert "noise alone would leave about 35 below that, judging by the published intervals" in said
