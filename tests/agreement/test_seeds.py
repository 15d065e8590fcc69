"""Seeds of one prompt are repeats: copying them tells a study nothing new."""

import numpy as np
import pytest

from tests.agreement.scripted import direct_study, set_groups
from tests.agreement.test_exports import exports
from tests.made_up import picture
from vvb_core.analysis.agreement.ratings_report import ratings_report
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.samples import sample_of
from vvb_core.store import rows
from vvb_core.store.changes import Changes
from vvb_core.store.workspace import Workspace

SCENARIOS = 24
ENDS = [each.key for each in ORIENTATIONS[:4]]
_RANDOM = np.random.default_rng(4)
_TRUTH = _RANDOM.random((SCENARIOS, len(ENDS))) < 0.3
SAYS = _TRUTH ^ (_RANDOM.random((6, *_TRUTH.shape)) < 0.08)
"""Two judges and then four reviewers, x scenarios x ends."""


def report_with(folder, seeds):
    workspace, decisions = Workspace(folder), []
    with Changes() as changes:
        for number in range(SCENARIOS):
            sha256 = workspace.images.add(picture(number))
            changes.add([rows.ImageRow("", sha256, 64, 48), rows.ScenarioRow("", f"s{number}")])
            for seed in seeds:
                sample = sample_of("painter", f"s{number}", Condition("en_us", "none"), seed)
                changes.add([rows.SampleRow("", *sample, sha256)])
                decisions += [
                    (judge, sample.sample_id, end, bool(SAYS[place, number, at]))
                    for place, judge in enumerate("ab")
                    for at, end in enumerate(ENDS)
                ]
        with workspace.results.write() as connection:
            changes.apply(connection)
            connection.execute("INSERT INTO judges SELECT unnest(['a', 'b']), 'x.csv', true, now()")
            connection.execute(
                "INSERT INTO judge_decisions "
                "SELECT unnest(?), unnest(?), unnest(?), unnest(?), NULL",
                [list(column) for column in zip(*decisions, strict=True)],
            )
    direct_study(
        workspace,
        lambda reviewer, image, end: SAYS[1 + reviewer, image, ENDS.index(end)],
        images=SCENARIOS * len(seeds),
        reviewers=4,
        dimensions=("PDI", "IDV"),
    )
    set_groups(workspace, "north", "north", "south", "south")
    return study_report(workspace, "people", judges=["a", "b"])


def widths(found, path=()):
    """The width of every interval in a report's JSON, by its place."""
    if isinstance(found, list) and {"interval", "intervals"} & set(path):
        return {path: found[1] - found[0]}
    if not isinstance(found, dict | list):
        return {}
    parts = found.items() if isinstance(found, dict) else enumerate(found)
    return {at: each for key, part in parts for at, each in widths(part, (*path, key)).items()}


@pytest.fixture(scope="module")
def copied(tmp_path_factory):
    return report_with(tmp_path_factory.mktemp("copied"), [None, 2, 3])


def test_copying_every_image_as_two_more_seeds_narrows_no_interval(tmp_path, copied):
    once = widths(report_with(tmp_path, [None]).as_json())
    kinds = {"corrected_scores", "group_pairs", "leave_one_out", "paired", "humans", "states"}
    assert kinds <= {key for path in once for key in path}
    thrice = widths(copied.as_json())
    assert {path: thrice[path] for path in once} == pytest.approx(once, rel=0.02)


def test_the_exported_ratings_count_seeds_as_the_study_does(tmp_path, copied):
    file = tmp_path / "ratings_direct.csv"
    file.write_bytes(exports(copied)[file.name])
    again, study = ratings_report(file).as_json(), copied.as_json()["references"]["direct"]
    assert again["models"]["a"]["intervals"] == study["models"]["a"]["intervals"]
