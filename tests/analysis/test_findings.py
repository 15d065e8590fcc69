import json

import pytest

from tests.analysis.example import EN, ZH, build, cell, series
from vvb_core.analysis.evaluated import analyze
from vvb_core.analysis.findings import contrast_summaries, findings
from vvb_core.analysis.published import published_analysis
from vvb_core.analysis.verifier_findings import dissent_findings, rule_findings, source_findings
from vvb_core.store.systems import amend_system


def texts(analysis, topic):
    return [each.text for each in findings(analysis) if each.topic == topic]


def test_the_command_gives_the_papers_findings_without_a_workspace(vvb, tmp_path):
    result = json.loads(vvb("findings", "--published", "--json").stdout)
    found = {
        (each["family"], each["fixed"], each["baseline"], each["target"]): (
            (each["cells"], each["kept_direction"], each["below_threshold"])
        )
        for each in result["contrasts"]
        if each["method"] == "image"
    }
    assert found["language", "none", "en_us", "zh_cn"] == (36, 36, 29)
    assert found["language", "us", "en_us", "zh_cn"] == (36, 36, 34)
    assert found["language", "cn", "en_us", "zh_cn"] == (36, 36, 33)
    assert found["cue", "en_us", "us", "cn"] == (36, 35, 19)
    assert found["cue", "zh_cn", "us", "cn"] == (36, 35, 19)
    assert (len(found), result["source"]) == (27, "published")
    assert "35 of 36 scores keep their direction" in vvb("findings", "--published").stdout
    assert not list(tmp_path.iterdir())


def test_the_published_counts_give_the_papers_scores():
    analysis = published_analysis()
    rows = [r for r in analysis.profiles() if (r.system, r.judge.method) == ("gptimage2", "iae")]
    expected = [-0.740, 0.196, -0.164, 0.165, 0.546, 0.596]
    assert [row.counts.score for row in rows] == pytest.approx(expected, abs=5e-4)
    for method, change in (("iae", 0.539), ("sae", 0.602)):
        row = cell(analysis.refinements(), "hidream_refiner", method, "UAI")
        assert (row.change, row.pairs) == (pytest.approx(change, abs=5e-4), 960)


def test_only_uncertainty_avoidance_depends_on_the_method_in_the_paper():
    # Under SAE all six are negative; under IAE all but MAI-2.6-Flash are positive.
    [text] = texts(published_analysis(), "judge")
    assert text.startswith("Uncertainty avoidance depends on the method: in 5 of 6 systems")
    assert "openness under SAE but certainty under IAE" in text
    assert "the same way on 5 of 6 dimensions" in texts(published_analysis(), "profiles")[0]


def test_signs_that_differ_by_chance_are_no_finding(tmp_path):
    def flipped(high, low):
        return [
            ("a", f"s{n}", EN, *(("HHH", "LLL") if n < high else ("LLL", "HHH")))
            for n in range(high + low)
        ]

    assert texts(analyze(build(tmp_path / "weak", flipped(11, 9))), "judge") == []
    [text] = texts(analyze(build(tmp_path / "strong", flipped(18, 2))), "judge")
    assert "hierarchy under SAE but equal say under IAE" in text


def test_a_summary_leaves_out_controls_and_undefined_changes(tmp_path):
    states = {
        "tenth": ("HHBBBBBBBB", "HHHBBBBBBB"),
        "still": ("HL", "BB"),
        "to_zero": ("HH", "HL"),
        "undefined": ("HH", "NN"),
        "control": ("HH", "HH"),
    }
    samples = [
        sample
        for system, (english, chinese) in states.items()
        for sample in series(system, EN, english) + series(system, ZH, chinese)
    ]
    workspace = build(tmp_path, samples)
    amend_system(workspace, "control", is_control=True)
    summary = contrast_summaries(analyze(workspace))[-1]
    # The changes are 0.1, 0 and -1.
    assert (summary.cells, summary.kept_direction, summary.below_threshold) == (3, 2, 1)
    assert summary.median_abs_change == 0.1


def test_verifier_checks_in_sentences(tmp_path):
    votes = {"x_pdi_1": "HHN", "x_pdi_2": "HHN", "own": "LLL", "more": "NHN"}
    workspace = build(tmp_path, [("a", scenario, EN, None, v) for scenario, v in votes.items()])
    analysis = analyze(workspace)
    checks = analysis.verifier_checks()
    # The majority gives 1/3, and unanimity -1.
    [text] = rule_findings(checks.by_rule())
    assert "0 of 1 score keep" in text
    assert "largest move is 1.33" in text
    [text] = source_findings(analysis.by_source())
    assert "largest gap is 2.00" in text
    [text] = dissent_findings(checks.dissent())
    assert "split on 3 of 48 decisions" in text
    assert "ann in 0%, bob in 33%, cy in 67%" in text
