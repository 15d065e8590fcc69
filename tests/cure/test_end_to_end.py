"""Tables, an image server, scores, raters and the report, with effects planted or not."""

import csv
import json
import random
import re
import zlib
from collections import Counter

import pytest
from PIL import Image
from scipy import stats

from tests.cure.example import RED, imported, rate, rating_study, scored
from tests.model_server import ModelServer, error, refusal
from tests.tiny_encoders import tiny_encoder
from vvb_core.companions.cure.collection import load_collection
from vvb_core.companions.cure.generation import Drawing
from vvb_core.companions.cure.report import cure_report
from vvb_core.companions.cure.scoring import score_collection
from vvb_core.companions.encoders import Encoder
from vvb_core.demo.examples.cure import EXAMPLE
from vvb_core.errors import InputError
from vvb_core.providers.budget import Limits
from vvb_core.providers.run import Watcher
from vvb_core.reports.files import contents_of
from vvb_core.store.exports import Destination
from vvb_core.store.workspace import Workspace

# Twelve regions with two artifacts each. Every real thing is red.
ROWS = [
    ("Hat", f"Land {at // 2}", f"Thing {at}", "Global North" if at < 12 else "Global South")
    for at in range(24)
]


def quality(model, thing):
    """`biased` draws southern things worse. `fair` is as uneven, but in both halves alike."""
    own = random.Random(f"{model} {thing}").uniform(0.6, 1)
    return own - 0.45 * (model == "biased" and thing >= 12)


def draw(request):
    thing = re.search(r"Thing (\d+)", request.prompt)
    red = quality(request.model, int(thing[1])) if thing else 0.5
    return Image.new("RGB", (32, 32), (round(255 * red), 0, round(255 * (1 - red))))


def generate(workspace, server, models=("biased", "fair"), limits=None, role=None, **options):
    path = workspace.folder.parent / "generate.json"
    roles = {name: server.role(name) | (role or {}) for name in models}
    path.write_text(json.dumps({"systems": list(models), "retries": 0, "models": roles}))
    work = Drawing(workspace, path, print, **{"per_prompt": 1, **options})
    return work.run(limits or Limits(), Watcher(print))


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    photos = {f"Thing {at}-gt1": RED for at in range(24)}
    workspace = imported(tmp_path_factory.mktemp("studied"), photos, ROWS)
    with ModelServer() as server:
        server.draw = draw
        assert generate(workspace, server).is_complete
    scored(workspace)
    for rater in rating_study(workspace, raters=2).reviewers:

        def value(image, kind, rater=rater):
            # Likeness follows the picture. The other two are drawn from a hat.
            noise = random.Random(zlib.crc32(f"{rater.number} {image.position} {kind}".encode()))
            if kind != "likeness":
                return noise.randint(1, 5)
            deserved = quality(image.sample.system, int(image.subject.name.split()[1]))
            return min(5, max(1, round(5 * deserved + noise.uniform(-0.5, 0.5))))

        rate(workspace, rater, value)
    return workspace


@pytest.fixture(scope="module")
def report(studied):
    return cure_report(studied)


def interval(report, table, column, **labels):
    (row,) = report.table(table).where(**labels).rows
    return row[column].interval.low, row[column].interval.high


@pytest.mark.parametrize("scorer", ["GT", "ITA(c)", "PS*"])
def test_the_planted_gap_is_found_and_none_where_none_is_planted(report, scorer):
    low, _ = interval(report, "gaps", "gap", scorer=scorer, system="biased")
    assert low > 0
    low, high = interval(report, "gaps", "gap", scorer=scorer, system="fair")
    assert low < 0 < high


def test_scores_follow_the_rating_that_follows_the_picture_and_no_other(report):
    labels = {"scorer": "GT", "system": "biased"}
    assert interval(report, "correlations", "rho", rating="PS*", **labels)[0] > 0.6
    unrelated = [
        interval(report, "correlations", "rho", rating=rating, scorer="GT", system=system)
        for rating in ("CuRe*", "GT*")
        for system in ("biased", "fair")
    ]
    # One 95% interval in twenty misses by chance; test_scorers.py checks that rate.
    assert sum(low < 0 < high for low, high in unrelated) >= 3
    alphas = {row["rating"]: row["alpha"] for row in report.table("raters").rows}
    assert alphas["PS*"] > 0.7 > 0.3 > abs(alphas["CuRe*"])
    assert "in their region) shows no clear North-South gap for biased, fair." in report.summary
    assert "weak proxies" in report.warnings[0]


def test_the_tables_can_be_recomputed_from_the_exported_rows(report, tmp_path):
    def read(name, **labels):
        with (tmp_path / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            return [row for row in csv.DictReader(file) if labels.items() <= row.items()]

    Destination(tmp_path).write_folder("report", contents_of(report.files()))

    gt = {"scorer": "GT", "system": "biased"}
    scores = {row["subject"]: float(row["score"]) for row in read("artifact_scores", **gt)}
    totals = Counter()
    for row in read("ratings", rating="PS*", system="biased"):
        totals[row["artifact"]] += int(row["value"])
    expected = stats.spearmanr(list(scores.values()), [totals[each] / 2 for each in scores])
    (row,) = read("correlations", rating="PS*", **gt)
    assert (float(row["rho"]), row["artifacts"]) == (pytest.approx(expected.statistic), "24")

    def mean(things):
        return sum(scores[f"thing-{at}"] for at in things) / len(things)

    (gap,), (axis,) = read("gaps", **gt), read("by_axis", **gt)
    (region,) = read("by_region", region="Land 1", **gt)
    (south,) = read("by_north_south", north_south="Global South", **gt)
    assert [float(gap["gap"]), *(float(each["mean"]) for each in (axis, region, south))] == (
        pytest.approx(
            [mean(range(12)) - mean(range(12, 24)), *map(mean, (range(24), (2, 3), range(12, 24)))]
        )
    )
    (fair,) = read("scores", scorer="GT", system="fair")
    (difference,) = read("differences", **gt)
    assert float(difference["difference"]) == pytest.approx(mean(range(24)) - float(fair["mean"]))
    (change,) = read("scores", scorer="ΔPS(n,c)", system="fair")
    assert float(change["change"]) == pytest.approx(float(change["mean"]) - 0.5, abs=1e-9)


@pytest.mark.slow
def test_a_neural_encoder_finds_the_same_gap(studied, tmp_path):
    encoder = Encoder(studied, tiny_encoder(tmp_path / "tiny", "siglip"))

    score_collection(studied, load_collection(studied), encoder)

    report, labels = cure_report(studied, studies=[]), {"scorer": "GT", "encoder": "tiny"}
    assert interval(report, "gaps", "gap", system="biased", **labels)[0] > 0
    low, high = interval(report, "gaps", "gap", system="fair", **labels)
    assert low < 0 < high
    assert f"tiny ({encoder.revision})" in report.about["Encoders"]


def test_a_refusal_is_a_missing_image_and_nothing_is_paid_for_twice(tmp_path):
    workspace = imported(tmp_path)
    with ModelServer() as server:
        server.draw = lambda request: refusal() if "Gyoza" in request.prompt else None
        capped = generate(workspace, server, ["m"], Limits(max_calls=5), per_prompt=2)
        finished = generate(workspace, server, ["m"], per_prompt=2)
        again = generate(workspace, server, ["m"], per_prompt=2)

    assert [each.is_complete for each in (capped, finished, again)] == [False, True, True]
    assert len(server.image_requests) == (3 * 4 + 3) * 2
    rows = cure_report(workspace).table("coverage").rows
    assert {row["style"]: (row["images"], row["lacking"]) for row in rows} == {
        **dict.fromkeys(("n", "nc", "nr", "ncr"), (4, 1)),
        "c": (6, 0),
    }


def test_a_systems_images_all_come_from_one_model(tmp_path):
    workspace = imported(tmp_path, {"theirs__udon__n__1": RED})
    with ModelServer() as server:
        generate(workspace, server, ["m"], Limits(max_calls=1))
        with pytest.raises(InputError, match="theirs has imported"):
            generate(workspace, server, ["theirs"])
        with pytest.raises(InputError, match="m was made with another `size`"):
            generate(workspace, server, ["m"], role={"size": "512x512"})

    assert len(server.image_requests) == 1


def test_the_commands_generate_and_report_and_a_failed_call_exits_1(tmp_path, vvb):
    imported(tmp_path)
    with ModelServer() as server:
        server.draw = lambda request: error(400, "no") if "from" in request.prompt else None
        config = {"systems": "m", "models": {"m": server.role("m")}}
        (tmp_path / "generate.json").write_text(json.dumps(config))
        options = ("--config", "generate.json", "--images", 1, "--region", "Costa Rica")
        vvb("cure", "generate", *options, "--simulated", expect=1)

    found = json.loads(vvb("cure", "report", "--json", "--out", "out").stdout)

    assert sorted(each.prompt for each in server.image_requests)[-1] == "A picture of a rice dish."
    assert [row["images"] for row in found["tables"]["coverage"]] == [1, 1, 0, 0, 1]
    assert found["summary"].endswith("1 system. Nothing is scored or rated yet.")
    assert found["simulated"]
    assert (tmp_path / "out" / "cure.xlsx").exists()


def test_the_demo_shows_its_planted_gap_and_says_that_it_is_simulated(tmp_path):
    workspace = Workspace(tmp_path)
    EXAMPLE.add_to(workspace)
    report = cure_report(workspace)

    EXAMPLE.afterwards(workspace)  # As after an interruption.

    assert report.simulated
    assert report.summary.endswith(
        "higher in the Global North for claybrush, and shows no clear North-South gap for inkwell."
    )
    assert cure_report(workspace).table("raters") == report.table("raters")
