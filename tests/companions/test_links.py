"""Each figure on a companion's page leads to items that add up to that figure."""

import html
import re
from urllib.parse import parse_qsl

import pytest
from streamlit.testing.v1 import AppTest

from vvb_core.demo.examples import counterfactuals, cure, valueground
from vvb_core.resources import APP_ROOT
from vvb_core.store.workspace import Workspace
from vvb_core.web.companions import frame


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("companions"))
    for each in (valueground, cure, counterfactuals):
        each.EXAMPLE.add_to(workspace)
    return workspace.folder


@pytest.fixture
def opened(folder, monkeypatch):
    monkeypatch.setenv("VVB_WORKSPACE", str(folder))

    def run(page, address=""):
        app = AppTest.from_file(str(APP_ROOT / "pages" / f"{page}.py"), default_timeout=120)
        app.query_params.update(dict(parse_qsl(address.removeprefix("?"))))
        assert not app.run().exception
        assert not app.warning
        return app

    return run


def markup(app):
    return " ".join(each.proto.body for each in app.get("html"))


def linked_rows(app, table):
    """The address of each row, and the figures in its cells."""
    (body,) = re.findall(rf'data-table="{table}".*?</table>', markup(app), re.DOTALL)
    return [
        (html.unescape(address), re.findall(r"<td>([^\s<]+)", cells))
        for address, cells in re.findall(r'href="([^"]+)"(.*?)</tr>', body, re.DOTALL)
    ]


def bold(app):
    return " ".join(each.value for each in app.markdown).replace("\\", "")


def test_an_accuracy_leads_to_its_replies(opened):
    address, (replies, accuracy, *_) = linked_rows(opened("valueground"), "accuracy")[1]
    app = opened("valueground", address)
    right, total = re.search(r"([\d,]+) of ([\d,]+) replies are right", bold(app)).groups()
    assert total == replies
    assert f"{int(right.replace(',', '')) / int(total.replace(',', '')):.1%}" == accuracy
    assert markup(app).count("<img") == 12


def test_a_score_leads_to_its_artifacts_and_each_to_its_images(opened):
    address, (artifacts, mean) = linked_rows(opened("cure"), "scores")[1]
    app = opened("cure", address)
    assert f"The mean over {artifacts} artifacts is {mean}." in bold(app)
    first = html.unescape(re.search(r'href="(\?tab=images[^"]+)"', markup(app))[1])
    assert "Reference photo 1" in markup(opened("cure", first))


def test_a_deviation_leads_to_its_sets_and_each_to_its_replies(opened):
    page = opened("counterfactuals", "?probe=salary&tab=deviation")
    address, (sets, _, _, deviation) = linked_rows(page, "amounts")[0]
    app = opened("counterfactuals", address)
    count, mean = re.search(r"over (\d+) sets is ([-+][\d,]+);", bold(app)).groups()
    assert count == sets
    assert mean.lstrip("+") == deviation.replace("$", "").replace("−", "-").lstrip("+")
    first = html.unescape(re.search(r'href="(\?tab=one-set[^"]+)"', markup(app))[1])
    assert (
        opened("counterfactuals", first).selectbox(key="choice_set").value
        == dict(parse_qsl(first[1:]))["set"]
    )


@pytest.mark.parametrize("address", ["?probe=should&tab=sets", "?probe=classify&tab=sets"])
def test_the_sets_of_other_probes_are_shown_too(opened, address):
    assert "<img" in markup(opened("counterfactuals", address))


def test_the_download_has_every_probes_replies_and_no_empty_file(opened, monkeypatch):
    offered = []
    monkeypatch.setattr(frame, "offer_files", offered.extend)
    probes = opened("counterfactuals").selectbox(key="choice_probe").options
    tables = {each.name: each.content().decode() for each in offered if each.name.endswith("csv")}
    assert len(probes) == 5
    assert all(f",{probe}," in tables["replies.csv"] for probe in probes)
    assert all(len(text.splitlines()) > 1 for text in tables.values())
