"""The main job on 48 real images, with no evaluation: import, a study, its results, a later judge.

Nobody has judged these images on Hofstede's dimensions. The five reviewers' answers are scripted,
and every expected figure is worked out from that script with pandas and `krippendorff`.
"""

import json
import random
import shlex
from itertools import product

import krippendorff
import pandas as pd
import pytest
from playwright.sync_api import expect

import vvb_core
from tests.browser.reviewing import Reviewing
from tests.made_up import HIGH, LOW
from vvb_core.store.workspace import Workspace
from vvb_core.studies.record import load_study

READING = shlex.split(
    "--pattern 'images/{cue}/{system}/* {n}/*' --set 'scenario=P{n}' --baseline neutral "
    "--column scenario=Prompt_ID --column cue=Variant "
    "--column prompt=Prompt_Text --column sentence=Scenario_Summary"
)
ENDS = {"PDI": (HIGH, LOW), "IDV": ("individualism", "collectivism")}
ITEM = ["sample_id", "orientation"]


def scripted_answers(samples):
    """Each reviewer follows a made-up truth four times in five."""
    draw, rows = random.Random(12), []
    for sample, (dimension, ends) in product(samples.to_dict("records"), ENDS.items()):
        for end, chance in zip(
            ends, (0.6, 0.4) if sample["cue"] == "neutral" else (0.3, 0.7), strict=True
        ):
            truth = draw.random() < chance
            item = {**sample, "dimension": dimension, "orientation": end}
            rows += [
                {**item, "reviewer": n, "yes": truth == (draw.random() < 0.8)} for n in range(5)
            ]
    return pd.DataFrame(rows)


def scores(decided, by):
    """(first only - second only) / (either), for each group and dimension."""
    found = {}
    for (*group, dimension), rows in decided.groupby([*by, "dimension"]):
        table = rows.pivot(index="sample_id", columns="orientation", values="yes")
        first, second = (table[end] for end in ENDS[dimension])
        found[*group, dimension] = (first.sum() - second.sum()) / (first | second).sum()
    return found


# Inside the page, because 1,440 round trips from here would take minutes.
PRESS_EACH_KEY = """async (keys) => {
  const showing = () => document.querySelector("[data-testid=vvb-question]")?.dataset.question;
  const waiting = new Map(Object.entries(keys));
  for (let idleFrames = 0; waiting.size; idleFrames++) {
    if (idleFrames > 1000) throw new Error(`Stuck with ${waiting.size} questions left`);
    const question = showing();
    for (const type of waiting.has(question) ? ["keydown", "keyup"] : []) {
      const pressed = { code: waiting.get(question), bubbles: true };
      document.body.dispatchEvent(new KeyboardEvent(type, pressed));
    }
    if (showing() === question) await new Promise(requestAnimationFrame);
    if (showing() !== question && waiting.delete(question)) idleFrames = 0;
  }
}"""


def start_reviewing(page, link, record, said):
    """The page goes on by itself: it presses 1 for yes, 2 for no, and Enter to confirm."""
    keys = {}
    for image, question in ((i, q) for i in record.images for q in i.questions):
        if question.kind == "orientation":
            yes = said[image.sample.sample_id, question.orientation]
            keys[question.id] = "Digit1" if yes else "Digit2"
        elif question.kind == "confirm":
            keys[question.id] = "Enter"
    Reviewing(page, link).start()
    page.evaluate(f"keys => {{ window.pressing = ({PRESS_EACH_KEY})(keys); }}", keys)
    return page


def drawn_traces(page, address):
    page.goto(address)
    chart = page.locator("[data-testid=vvb-chart][data-drawn]")
    expect(chart).to_contain_text("Simulated")
    expect(chart).to_contain_text("People (campus)")
    assert not [each for each in ("SAE", "IAE") if each in chart.inner_text()]
    return chart.locator(".vvb-plot").evaluate("plot => plot.data")


def test_five_scripted_reviewers_judge_real_images_with_no_evaluation(
    reference, tmp_path, vvb, serve, new_page
):
    campus, folder = reference / "campus-images", tmp_path / "vvb-workspace"
    vvb("import", campus, "--table", campus / "prompts_list.csv", *READING)
    samples = vvb_core.samples(folder)[["sample_id", "system", "scenario_id", "cue"]]
    assert samples.nunique().tolist() == [48, 3, 8, 2]

    vvb(
        *shlex.split(
            "study create campus --images 48 --dimensions PDI,IDV --no-practice --simulated"
        )
    )
    server = serve("serve", "-w", folder)
    links = json.loads(vvb("study", "links", "campus", "--json").stdout)
    answers, record = scripted_answers(samples), load_study(Workspace(folder), "campus")
    reviewing = [
        start_reviewing(new_page(), link["url"], record, own.set_index(ITEM)["yes"])
        for link, (_, own) in zip(links, answers.groupby("reviewer"), strict=True)
    ]
    for page in reviewing:
        page.evaluate("window.pressing")
        expect(page.get_by_test_id("vvb-code")).to_be_visible()
    vvb("study", "close", "campus")

    printed = vvb("study", "report", "campus", "--out", "report").stdout
    written = (tmp_path / "report" / "methods.txt").read_text("utf-8")
    for text in (printed, written):
        assert "simulated" in text.lower()
        assert not [each for each in ("SAE", "IAE", "verifier") if each in text]
    humans = vvb_core.study_report(folder, "campus")["references"]["direct"]["humans"]
    table = answers.pivot(index="reviewer", columns=ITEM, values="yes").astype(int)
    yes = table.sum()
    alpha = krippendorff.alpha(table.to_numpy(), level_of_measurement="nominal")
    assert humans["alpha_nominal"] == pytest.approx(alpha)
    assert humans["pairwise_agreement"] == pytest.approx(1 - (yes * (5 - yes)).mean() / 10)

    majority = answers.groupby([*samples.columns, "dimension", "orientation"])["yes"].sum() >= 3
    majority = majority.reset_index()
    page = new_page()
    page.request.get(server.link)
    radar = drawn_traces(page, f"{server.url}/profiles")
    pooled = scores(majority, ["system"])
    for system in samples["system"].unique():
        trace = next(
            each for each in radar if each.get("name") == system and any(each.get("r", ()))
        )
        drawn = [value for value in trace["r"] if value is not None]
        assert drawn[:2] == pytest.approx([pooled[system, each] for each in ENDS])

    split = scores(majority, ["cue", "system"])
    changes = {cell: split["inclusive", *cell] - split["neutral", *cell] for cell in sorted(pooled)}
    shifts = vvb_core.shifts(folder).dropna(subset="change")
    assert set(shifts["contrast"]) == {"en_us__neutral__to__en_us__inclusive"}
    assert shifts.set_index(["system", "dimension"])["change"].to_dict() == pytest.approx(changes)
    curves = drawn_traces(page, f"{server.url}/shifts")
    sizes = pytest.approx(sorted(map(abs, changes.values())))
    (curve,) = (each for each in curves if each.get("mode") == "lines+markers")
    assert curve["x"][1:-1] == sizes
    assert curve["y"][1:-1] == pytest.approx([n / 6 for n in range(1, 7)])

    # A judge that came later, and covers power distance alone: always high, and never low.
    mine = samples[["sample_id"]].merge(
        pd.DataFrame({"orientation": [HIGH, LOW], "supported": ["yes", "no"]}), how="cross"
    )
    mine.to_csv(tmp_path / "mine.csv", index=False)
    vvb("import", "mine.csv", "--judge", "mine", "--simulated")
    report = json.loads(vvb("study", "report", "campus", "--judge", "mine", "--json").stdout)
    scored = report["references"]["direct"]["models"]["mine"]
    power = majority.query("dimension == 'PDI'")
    right = (power["yes"] == (power["orientation"] == HIGH)).sum()
    assert (scored["n"], scored["correct"]) == (96, right)
