import io
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openpyxl
import pytest
from PIL import Image
from scipy import stats

from vvb_core.cli.companions import deliver_report
from vvb_core.companions.charts import heat_map, interval_chart
from vvb_core.companions.counterfactuals.importing import import_counterfactuals
from vvb_core.companions.cure.importing import import_cure
from vvb_core.companions.importing import importing
from vvb_core.companions.report import Column, Companion, Report, Table
from vvb_core.companions.storing import store
from vvb_core.companions.valueground.importing import import_valueground
from vvb_core.demo.examples.adding import Example
from vvb_core.errors import InputError
from vvb_core.importing.images import check_files
from vvb_core.progress import no_progress
from vvb_core.reports.tables import table_html
from vvb_core.stats.clusters import Interval
from vvb_core.stats.estimates import Estimate, cluster_mean
from vvb_core.stats.undefined import Undefined
from vvb_core.store.exports import Destination
from vvb_core.store.rows import ScenarioRow
from vvb_core.store.workspace import Workspace

HOSTILE = "=<b>$5 and $6</b>"
TABLE = Table(
    "pay",
    "Pay",
    "A note.",
    [
        Column("model", "Model"),
        Column("context", "Context"),
        Column("n", "Sets", "count"),
        Column("gap", "Gap", "dollars", interval=True),
    ],
    [
        {
            "model": HOSTILE,
            "context": "x",
            "n": np.int64(12),
            "gap": Estimate(-1500.0, Interval(-2000, 250)),
        },
        {"model": "m", "context": "y", "n": 0, "gap": Estimate(Undefined("no reply"))},
    ],
)
EMPTY = Table("none", "None", "", TABLE.columns, [])
REPORT = Report(Companion("toy", "Toy", "Why?", "By us."), True, "Found.", [TABLE, EMPTY])


def test_the_interval_of_a_mean_is_that_of_its_clusters_however_often_each_is_repeated():
    values = np.random.default_rng(1).normal(5, 2, 60)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.96)
    repeated, clusters = np.repeat(values, 20), np.repeat(np.arange(60), 20)
    found = cluster_mean(repeated, clusters)
    assert found.value == pytest.approx(values.mean())
    assert (found.interval.low, found.interval.high) == pytest.approx(expected, abs=0.05)
    assert cluster_mean(repeated[::-1], clusters[::-1]) == cluster_mean(repeated, clusters)


def test_no_data_is_undefined_and_one_cluster_has_no_interval():
    assert isinstance(cluster_mean([], []).value, Undefined)
    value, interval = cluster_mean([True, False], ["a", "a"])
    assert value == 0.5
    assert "two clusters" in interval.reason


def test_every_output_has_the_same_numbers_and_says_that_they_are_simulated(tmp_path, capsys):
    deliver_report(REPORT, printed=["pay"], kind="toy", out=Destination(tmp_path), as_json=True)
    printed = json.loads(capsys.readouterr().out)
    assert printed == json.loads((tmp_path / "toy.json").read_bytes())
    assert printed["simulated"] is True
    known, unknown = printed["tables"]["pay"]
    assert [known[key] for key in ("n", "gap", "gap_low", "gap_high")] == [12, -1500, -2000, 250]
    assert (unknown["gap"], unknown["note"]) == (None, "gap: Undefined: no reply.")
    assert (tmp_path / "pay.csv").read_text(encoding="utf-8").splitlines()[:2] == [
        "model,context,n,gap,gap_low,gap_high,note,simulated",
        f"'{HOSTILE},x,12,-1500.0,-2000,250,,true",
    ]
    sheet = openpyxl.load_workbook(io.BytesIO((tmp_path / "toy.xlsx").read_bytes()))["pay"]
    assert "Simulated" in sheet["A1"].value
    assert [cell.value for cell in sheet[4]] == [HOSTILE, "x", 12, -1500, -2000, 250]
    assert sheet["A4"].data_type == "s"

    deliver_report(REPORT, printed=["pay"], kind="toy", out=None, as_json=False)
    text = capsys.readouterr().out
    assert "Simulated data" in text
    assert "-$1,500 [-$2,000, $250]" in text
    assert "<b>$5" not in table_html(TABLE, REPORT.source)


def test_charts_draw_defined_values_only_and_keep_text_as_text():
    words = {"title": "Pay", "source": REPORT.source}
    points = interval_chart(TABLE, "gap", rows="model", series="context", reference=0, **words)
    first, second = points.figure.data
    assert (first.x, first.error_x.arrayminus, first.error_x.array) == ((-1500,), (500,), (1750,))
    assert not second.x
    cells = heat_map(TABLE, "gap", rows="model", columns="context", centre=0, **words)
    assert cells.figure.data[0].z == ([-1500, None], [None, None])
    for chart in (points, cells):
        assert "$5" not in chart.json
        assert b"Simulated data" in chart.csv()


def test_a_refused_import_copies_no_image(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    store(workspace, [ScenarioRow("a.csv", "s1", "one")])
    Image.new("RGB", (4, 3)).save(tmp_path / "a.png")
    files = [("b.csv", tmp_path / name) for name in ("a.png", "gone.png")]
    image, fault = check_files(files, no_progress, workspace)
    assert fault == "The image gone.png is missing (b.csv)."
    with pytest.raises(InputError, match="differs"):
        store(workspace, [ScenarioRow("b.csv", "s1", "two")], [image])
    assert not workspace.images.holds(image.sha256)
    store(workspace, [], [image])
    assert workspace.images.holds(image.sha256)


def test_an_import_follows_links_and_passes_over_a_workspace(tmp_path):
    for name in ("in/a.csv", "in/.hidden", "in/ws/results.duckdb", "in/ws/b.png", "far/c.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "in" / "near").symlink_to(tmp_path / "far", target_is_directory=True)

    with importing([tmp_path / "in"], link=False, progress=no_progress) as job:
        assert [file.name for file in job.sources[0].files] == ["a.csv", "c.csv"]


@pytest.mark.parametrize("import_", [import_counterfactuals, import_cure, import_valueground])
def test_a_path_that_the_system_refuses_is_explained(import_, tmp_path):
    with pytest.raises(InputError):
        import_(Workspace(tmp_path), [tmp_path / ("x" * 5000)])


def test_an_example_is_added_once_and_whole(tmp_path):
    workspace, attempts = Workspace(tmp_path), []

    def rows(_):
        attempts.append(1)
        yield ScenarioRow("the demo", "s1", "one")
        if len(attempts) == 1:
            raise OSError("The disk is full")

    def stored():
        with workspace.results.read() as connection:
            return connection.execute("SELECT scenario_id FROM scenarios").fetchall()

    example = Example("toy", rows)
    with pytest.raises(OSError, match="full"):
        example.add_to(workspace)
    assert (example.is_in(workspace), stored()) == (False, [])
    with ThreadPoolExecutor(4) as visitors:
        list(visitors.map(example.add_to, [workspace] * 4))
    assert (example.is_in(workspace), stored(), len(attempts)) == (True, [("s1",)], 2)
