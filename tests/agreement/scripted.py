"""Direct studies with scripted answers, and table judges, on images that nothing has evaluated."""

from benchmarks.agreement_study import run_study
from tests.made_up import picture
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.samples import sample_of
from vvb_core.store import rows
from vvb_core.store.changes import Changes
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design
from vvb_core.studies.management import set_reviewer

HIGH, LOW = "high_power_distance", "low_power_distance"


def plain_workspace(folder, images, sentence=lambda number: f"Scene {number}"):
    """Image n is the one sample of scenario n."""
    workspace = Workspace(folder)
    with Changes() as changes:
        for number in range(images):
            sample = sample_of("painter", f"s{number:03}", Condition("en_us", "none"))
            sha256 = workspace.images.add(picture(number))
            changes.add(
                [
                    rows.ImageRow("", sha256, 64, 48),
                    rows.ScenarioRow("", sample.scenario_id, sentence(number)),
                    rows.SampleRow("", *sample, sha256),
                ]
            )
        with workspace.results.write() as connection:
            changes.apply(connection)
    return workspace


def number_of(image):
    return int(image.sample.scenario_id[1:])


def direct_study(workspace, says_yes, name="people", **design):
    """`says_yes(reviewer's number, image's number, orientation)` scripts the answers."""

    def answer(reviewer, image, question):
        if question.kind == "orientation":
            return (
                "yes" if says_yes(reviewer.number, number_of(image), question.orientation) else "no"
            )
        return "confirmed" if question.kind == "confirm" else None

    run_study(workspace, name, Design(**{"seed": 1, "reviewers": 3} | design), answer)


def add_judge(workspace, name, decisions):
    """`decisions` maps (image's number, orientation) to what the judge says."""
    listed = [
        (name, f"painter__s{number:03}__en_us__none", end, supported)
        for (number, end), supported in decisions.items()
    ]
    with workspace.results.write() as connection:
        connection.execute("INSERT INTO judges VALUES (?, 'made-up.csv', true, now())", [name])
        connection.execute(
            "INSERT INTO judge_decisions SELECT unnest(?), unnest(?), unnest(?), unnest(?), NULL",
            [list(column) for column in zip(*listed, strict=True)],
        )


def set_groups(workspace, *groups):
    """The group of R1, of R2 and so on."""
    for number, group in enumerate(groups, start=1):
        set_reviewer(workspace, "people", f"R{number}", group=group)
