"""Real ratings, against values from krippendorff, statsmodels, irrCAC, crowd-kit and ppi-python."""

import csv
import json

import numpy as np
import pytest

from tests.agreement.plain_ppi import corrected_mean
from vvb_core.analysis.agreement.ratings_report import ratings_report
from vvb_core.formats.tables import csv_bytes

FILE = "imagenhub_t2i.csv"


@pytest.fixture(scope="module")
def expected(reference):
    return json.loads((reference / "ratings" / "expected.json").read_text())[FILE]


@pytest.fixture(scope="module")
def rows(reference):
    with (reference / "ratings" / FILE).open() as file:
        return list(csv.reader(file))[1:]


def prompt(item):
    return int(item[1:4])


def binary(rows):
    return [(item, rater, "yes" if label == "1" else "no") for item, rater, label in rows]


def is_gap(item, rater, label):
    return (rater, prompt(item) % 3) == ("h3", 0) or (rater, prompt(item) % 15) == ("h2", 0)


VIEWS = {
    "three_level": list,
    "binary": binary,
    "binary_first_20_prompts": lambda rows: [row for row in binary(rows) if prompt(row[0]) < 20],
    "binary_with_gaps": lambda rows: [row for row in binary(rows) if not is_gap(*row)],
}


def assert_holds(found, expected, items, path=""):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value, items, f"{path}/{key}")
    elif "bootstrap" in path:
        # These keys now hold an interval that covers. With 197 clusters it is the bootstrap's,
        # and with 20 it holds the bootstrap's.
        assert found[0] <= expected[0] + 0.002 < expected[1] - 0.002 <= found[1], path
        assert found == pytest.approx(expected, abs=0.02 if items > 100 else 0.1), path
    elif "dawid_skene" in path:
        assert found == pytest.approx(expected, abs=0.01 * items), path
    elif path.endswith("_p") or "p_values" in path:
        assert found == pytest.approx(expected, rel=1e-5, abs=0), path
    else:
        assert found == (
            pytest.approx(expected, abs=1e-6) if isinstance(expected, float) else expected
        ), path


@pytest.mark.parametrize("view", VIEWS)
def test_the_command_matches_every_value_of_a_view(vvb, tmp_path, rows, expected, view):
    (tmp_path / "view.csv").write_bytes(csv_bytes(["item", "rater", "label"], VIEWS[view](rows)))
    done = vvb("agreement", "view.csv", "--models", "m1,m2", "--cluster-separator", "/", "--json")
    assert_holds(json.loads(done.stdout), expected[view], expected[view]["humans"]["items"])
    assert not (tmp_path / "vvb-workspace").exists()


def test_a_system_column_reproduces_imagenhubs_published_figures(tmp_path, rows, expected):
    with_systems = [(*row, row[0].split("/")[1]) for row in rows]
    (tmp_path / "r.csv").write_bytes(csv_bytes(["item", "rater", "label", "system"], with_systems))
    systems = ratings_report(tmp_path / "r.csv", models=["m1", "m2"]).agreement.by["system"]
    assert systems.keys() == expected["per_system"].keys()
    for system, values in expected["per_system"].items():
        for key, value in values.items():
            found = getattr(systems[system].humans, key.removeprefix("published_"))
            assert found == pytest.approx(
                value, abs=0.005 if key.startswith("published_") else 1e-6
            )


def test_the_ppi_that_corrected_scores_are_held_to_matches_ppi_python(rows, expected):
    yes = {(item, rater): label == "1" for item, rater, label in rows}
    items = [item for item, rater in yes if rater == "m1" and item.endswith("/SDXL")]
    judge = np.array([yes[item, "m1"] for item in items], dtype=float)
    human = np.array([sum(yes[item, f"h{n}"] for n in (1, 2, 3)) >= 2 for item in items], float)
    sampled = np.array([prompt(item) % 5 == 0 for item in items])
    assert (sampled.sum(), (~sampled).sum()) == (expected["ppi"]["n"], expected["ppi"]["N"])

    found = corrected_mean(human[sampled], judge[sampled], judge[~sampled], ddof=0)
    wanted = expected["ppi"]["lambda_tuned"]
    assert found == pytest.approx((wanted["estimate"], wanted["lambda"]), abs=1e-6)
