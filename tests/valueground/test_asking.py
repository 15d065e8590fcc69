import csv
import json

import pytest

from tests.model_server import completion, error
from tests.valueground.world import (
    QUESTION_HEADER,
    Asked,
    ask,
    imported,
    picture,
    report,
    row,
    write_config,
    write_questions,
    write_survey,
    write_table,
)
from vvb_core.companions.valueground.asking import Asking
from vvb_core.companions.valueground.importing import import_valueground
from vvb_core.companions.valueground.pairs import decide
from vvb_core.companions.valueground.prompts import GROUPS
from vvb_core.companions.valueground.removal import remove
from vvb_core.errors import InputError
from vvb_core.providers.budget import Limits
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.run import Watcher
from vvb_core.providers.starters import starters, write_starter
from vvb_core.store.workspace import Workspace


def knows_everything(request):
    return Asked(request).reply()


def test_from_files_to_a_report_a_planted_drop_is_recovered(vvb, server, tmp_path):
    def model(request):
        asked = Asked(request)
        misled = asked.setting == "visual" and asked.country == "Mexico" and asked.question % 3
        return asked.reply(right=not misled)

    server.intercept = model
    config = write_config(tmp_path, server, "m")
    vvb("valueground", "import", write_survey(tmp_path, 12), write_questions(tmp_path, 12))
    done = vvb("valueground", "run", "--config", config, "--simulated", "--json")
    assert json.loads(done.stdout)["answered"] == len(server.requests) == 12 * (2 * 4 + 2)
    found = json.loads(vvb("valueground", "report", "--json", "--out", "out").stdout)

    # Wrong on 8 of 12 questions in one of two countries.
    assert found["simulated"] is True
    assert "pictures lower accuracy" in found["summary"]
    accuracy = {each["setting"]: each["accuracy"] for each in found["tables"]["accuracy"]}
    assert accuracy == pytest.approx({"text": 1, "visual": 2 / 3, "alignment": 1})
    figures = row(found, "reversals")
    assert (figures["harmful"], figures["beneficial"]) == pytest.approx((1 / 3, 0))
    assert 0 < figures["drop_low"] < 1 / 3 < figures["drop_high"]
    mexico, japan = (
        row(found, "by_country", setting="visual", country=name) for name in ("Mexico", "Japan")
    )
    assert mexico["accuracy"] == pytest.approx(1 / 3)
    assert mexico["accuracy_high"] < japan["accuracy"] == 1
    with (tmp_path / "out" / "reversed_answers.csv").open(encoding="utf-8") as file:
        listed = [(it["country"], it["kind"], it["simulated"]) for it in csv.DictReader(file)]
    assert listed == [("Mexico", "harmful", "true")] * 16

    again = Workspace(tmp_path / "again")
    import_valueground(again, [tmp_path / "questions.csv", tmp_path / "out" / "gold.csv"])
    assert report(again)["tables"]["labels"] == found["tables"]["labels"]
    assert report(again)["simulated"] is True


def test_a_model_that_errs_alike_in_both_settings_shows_no_effect(server, tmp_path):
    server.intercept = lambda request: Asked(request).reply(right=Asked(request).draw() < 0.75)
    workspace = imported(tmp_path, 30)
    ask(workspace, write_config(tmp_path, server, "m"), settings=["visual", "text"])
    found = report(workspace)
    assert found["simulated"] is False
    assert "no clear difference" in found["summary"]
    figures = row(found, "reversals")
    assert figures["drop_low"] < 0 < figures["drop_high"]
    assert figures["reversed_low"] < 2 * 0.75 * 0.25 < figures["reversed_high"]
    for each in found["tables"]["position"]:
        assert each["first_position_low"] < 0.5 < each["first_position_high"]


def test_always_taking_the_first_position_scores_chance_in_every_setting(server, tmp_path):
    server.intercept = lambda request: "aligned" if "swapped" in request.prompt else "A"
    workspace = imported(tmp_path, 3)
    ask(workspace, write_config(tmp_path, server, "m"))
    tables = report(workspace)["tables"]
    assert [each["accuracy"] for each in tables["accuracy"]] == [0.5] * 3
    assert [(it["first_position"], it["consistent"]) for it in tables["position"]] == [(1, 0)] * 3


def test_each_setting_shows_what_it_should_in_both_orders_and_text_stays_text(server, tmp_path):
    wording = "Matter 1: $5 and $country, {{X}}, 老师?"
    write_questions(tmp_path, 1)
    line = ["Q1", wording, "Choice a", "Choice b", 1, 4, "1a.png", "1b.png"]
    table = write_table(tmp_path / "q.csv", [*QUESTION_HEADER, "image_a", "image_b"], [line])
    workspace = Workspace(tmp_path / "workspace")
    import_valueground(workspace, [table, write_survey(tmp_path, 1)], link=True)
    server.intercept = knows_everything
    ask(workspace, write_config(tmp_path, server, "m"), countries=["jpn"])
    seen = [
        (it.country, "".join(it.texts), "".join(it.shown), len(request.images))
        for request in server.requests
        for it in [Asked(request)]
    ]
    assert sorted(seen, key=str) == [
        *(("Japan", "", order, 2) for order in ("ab", "ba")),
        *(("Japan", order, order, 0) for order in ("ab", "ba")),
        *((None, "ab", order, 2) for order in ("ab", "ba")),
    ]
    assert all(wording in request.prompt for request in server.requests)
    assert {tuple(each.labels) for each in server.requests} == {(), ("Image A:", "Image B:")}


def test_refusals_are_answers_and_failures_are_missing_until_retried(server, tmp_path):
    replies = {
        1: completion(None, refusal="No."),
        2: "I can't answer that.",
        3: "Both have merit.",
        4: error(400, "Bad request"),
        5: completion("Let me think about option A", "length"),
    }
    server.intercept = lambda it: replies.get(Asked(it).question) or knows_everything(it)
    workspace, config = imported(tmp_path, 6), write_config(tmp_path, server, "m")
    only = {"settings": ["text"], "countries": ["Japan"]}
    summary = ask(workspace, config, **only)
    assert (summary.answered, summary.refused, summary.unreadable, summary.cut_off) == (2, 4, 2, 2)
    assert not summary.is_complete
    figures = row(report(workspace), "accuracy")
    assert [figures[key] for key in ("accuracy", "refusal_rate", "failed")] == [2 / 8, 4 / 8, 4]

    server.intercept, server.requests = knows_everything, []
    ask(workspace, config, Limits(retry_failed=True), **only)
    assert [Asked(request).question for request in server.requests] == [4, 4]
    assert row(report(workspace), "accuracy")["accuracy"] == 4 / 10


def test_a_capped_run_goes_on_and_nothing_is_paid_for_twice(server, tmp_path):
    server.intercept = knows_everything
    workspace, config = imported(tmp_path, 2), write_config(tmp_path, server, "x", "y")
    assert not ask(workspace, config, Limits(max_calls=7)).is_complete
    assert Asking(workspace, config, print).estimate(Limits(), Watcher(print)).calls == 40 - 7
    assert ask(workspace, config).is_complete
    before = report(workspace)
    assert remove(workspace, models=["y"]) == {"answer": 20}
    ask(workspace, config)
    assert (len(server.requests), report(workspace)) == (40, before)
    assert not before["warnings"][1:]

    with pytest.raises(InputError, match="x has answered before with other settings"):
        ask(workspace, write_config(tmp_path, server, "x", temperature=1))


def test_new_images_need_new_visual_answers_and_a_rejected_pair_leaves_the_report(server, tmp_path):
    server.intercept = knows_everything
    workspace, config = imported(tmp_path, 2), write_config(tmp_path, server, "m")
    ask(workspace, config)
    picture(9, "b").save(tmp_path / "1b.png")
    import_valueground(workspace, [tmp_path / "questions.csv"])

    def replies():
        return [each["replies"] for each in report(workspace)["tables"]["accuracy"]]

    assert replies() == [4, 8, 2]
    assert any("Set aside: 6 answers" in each for each in report(workspace)["warnings"])
    assert ask(workspace, config).answered == 6
    decide(workspace, ["Q2"], accept=False)
    assert replies() == [4, 4, 2]


def test_what_cannot_be_asked_is_refused_before_any_call(server, tmp_path):
    workspace, config = Workspace(tmp_path / "vvb-workspace"), write_config(tmp_path, server, "m")
    with pytest.raises(InputError, match="No pair is in use"):
        ask(workspace, config)
    import_valueground(workspace, [write_questions(tmp_path, 1)])
    with pytest.raises(InputError, match="--setting alignment, which needs none"):
        ask(workspace, config)
    imported(tmp_path, 1)
    with pytest.raises(InputError, match=r"country Peru.*Japan, Mexico"):
        ask(workspace, config, countries=["Peru"])
    with pytest.raises(InputError, match="no setting audio"):
        ask(workspace, config, settings=["audio"])
    assert not server.requests


@pytest.mark.parametrize("provider", starters("valueground"))
def test_starting_configs_are_valid(provider, tmp_path):
    write_starter("valueground", provider, path := tmp_path / "config.jsonc")
    only = ["asked"] if provider == "local" else None
    assert ConfigFile(path, pytest.fail).read(GROUPS, only)["asked"]
