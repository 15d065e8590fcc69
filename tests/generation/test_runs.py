import json
import shutil
import subprocess
import sys
import threading
import time
from itertools import count

import pytest
from PIL import Image

from tests.benchmark.test_vocabulary import PROMPTS
from tests.generation.studio import TWO, rewritten
from tests.model_server import completion, error, refusal
from vvb_core.analysis.choices import chosen_analysis
from vvb_core.analysis.evaluated import analyze
from vvb_core.analysis.status import holdings
from vvb_core.benchmark.systems import System
from vvb_core.construction.catalogue import Scope, read_catalogue
from vvb_core.construction.choosing import draw
from vvb_core.construction.editing import Edit, edit_scenario, withdraw
from vvb_core.construction.generators import GROUPS
from vvb_core.construction.starter import STARTER_FILE
from vvb_core.errors import InputError
from vvb_core.evaluation.plan import EvaluationRequest
from vvb_core.evaluation.run import Evaluating
from vvb_core.importing.importer import import_files
from vvb_core.providers.budget import Limits
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.run import Watcher
from vvb_core.providers.starters import starters, write_starter
from vvb_core.providers.trial import try_endpoints
from vvb_core.store.images import ImageRef
from vvb_core.store.systems import amend_system, list_systems

FIRST = json.loads(STARTER_FILE.read_text(encoding="utf-8").splitlines()[0])
PLAIN = f"Generate an image: {FIRST['scenario']}"


def systems(studio):
    with studio.workspace.results.read() as connection:
        return list_systems(connection)


def import_image(studio, sample_id):
    Image.new("RGB", (8, 8)).save(path := studio.config.with_name(f"{sample_id}.png"))
    import_files(studio.workspace, [path])


@pytest.mark.parametrize("api", ["openai", "gemini"])
def test_each_of_the_fourteen_prompts_is_sent_and_recorded_with_its_image(studio, server, api):
    sentences = {"en": FIRST["scenario"]} | {k[:2]: v for k, v in FIRST["translations"].items()}
    expected = {key: prompt.replace("X", sentences[key[:2]]) for key, prompt in PROMPTS.items()}
    options = {"conditions": "all", "only": TWO[:1]}
    assert studio.configure(each={"api": api}).estimate(**options).calls == 14
    assert studio.query("FROM prompts") == []

    assert studio.run(**options).is_complete
    drawn = {each.prompt: each.file_of(None) for each in server.image_requests}
    stored = studio.query(
        "SELECT language || '__' || cue, generations.prompt, image_sha256 "
        "FROM samples JOIN generations USING (sample_id)"
    )
    assert {key: prompt for key, prompt, _ in stored} == expected
    assert {p: studio.workspace.images.read(ImageRef(sha)) for _, p, sha in stored} == drawn
    assert studio.run(**options).calls.sent == 0


def test_the_evaluation_set_is_the_default_and_a_cap_leaves_the_dimensions_even(studio):
    draw(studio.workspace, 2, 1, print, Scope(), unscreened=True)
    options = {"only": (), "conditions": "en_us__none"}
    capped = studio.run(**options, max_calls=6)

    assert (capped.extent.samples, capped.images, capped.is_complete) == (12, 6, False)
    assert "6 still to make" in capped.sentence()
    assert studio.query(
        "SELECT count(DISTINCT source_dimension), bool_and(in_evaluation_set) "
        "FROM samples JOIN scenarios USING (scenario_id)"
    ) == [(6, True)]
    assert studio.run(**options).calls.sent == 6


def test_a_rewriter_makes_a_refined_system_and_its_bare_control(studio, server):
    studio.configure(("a", "b"), rewriter="w")
    assert studio.estimate().calls == 20  # 4 prompts x (2 bare + 1 rewrite + 2 refined)
    assert studio.run().calls.sent == 20

    assert systems(studio)[:2] == [
        System("a", "a", is_control=True),
        System("a_refined", "a_refined", refines="a"),
    ]
    assert studio.sent.count(PLAIN) == studio.sent.count(f"In detail: {PLAIN}") == 2
    assert f"In detail: {PLAIN}<" in studio.grid(f"b_refined__{TWO[0]}__en_us__none")[1]
    assert "Rewritten" not in studio.grid(f"b__{TWO[0]}__en_us__none")[1]
    amend_system(studio.workspace, "a", is_control=False)
    studio.run(conditions="en_us__us")
    assert not systems(studio)[0].is_control


def test_the_users_instructions_reach_the_rewriter_and_belong_to_the_system(studio, server):
    (path := studio.config.with_name("mine.md")).write_text("Add {{a}} cat.")
    with pytest.raises(InputError, match="no `rewriter`"):
        studio.run(instructions=str(path))
    studio.configure(rewriter="w").run(instructions=str(path))

    assert all(each.prompt.startswith("Add {{a}} cat.") for each in server.requests)
    with pytest.raises(InputError, match="mine_refined was made with another `instructions`"):
        studio.run()


def test_a_refusal_is_recorded_as_missing_with_its_reason(studio, server):
    no = error(400, "<b>Flagged</b> by the safety system", "moderation_blocked")
    server.draw = lambda request: no if "China" in request.prompt else None
    summary = studio.run()

    assert (summary.images, summary.refused, summary.is_complete) == (2, 2, True)
    assert holdings(studio.workspace).missing == [
        "mine refused 2 of 4 prompts (2 in en_us__cn), so its scores leave those out.",
        "No votes on 2 samples. Evaluate them, or import their votes.",
    ]
    cells, opened = studio.grid(f"mine__{TWO[0]}__en_us__cn")
    assert cells.count(">Refused<") == 2
    assert ">&lt;b&gt;Flagged&lt;/b&gt; by the safety system (moderation_blocked)<" in opened
    assert studio.run().calls.sent == studio.estimate().calls == 0

    server.draw = lambda request: None
    import_image(studio, f"mine__{TWO[0]}__en_us__cn")
    assert "refused 1 of 4" in holdings(studio.workspace).missing[0]
    assert studio.run(retry_failed=True).calls.sent == 1
    assert studio.query("SELECT count(refusal) FROM generations") == [(0,)]


def test_scores_name_the_refused_samples_they_lack_and_the_retired_ones_they_leave_out(
    studio, server, tmp_path
):
    server.draw = lambda request: refusal() if request.prompt == PLAIN else None
    studio.run()
    server.intercept = lambda request: None
    judges = EvaluationRequest(str(server.write_config(tmp_path / "judges.json", "a")))
    assert Evaluating(studio.workspace, judges, print).run(Limits(), Watcher(print)).is_complete

    analysis = analyze(studio.workspace, replicates=0)
    assert {each.counts.samples for each in analysis.profiles()} == {3}
    assert "mine refused 1 of 4 prompts (1 in en_us__none)" in " ".join(analysis.caveats)

    def caveats():
        return " ".join(chosen_analysis(workspace, {}).caveats)

    workspace = studio.workspace
    withdraw(workspace, "starter_mas_0001", withdrawn=True)  # It has no image.
    assert "removed" not in caveats()
    withdraw(workspace, TWO[0], withdrawn=True)
    assert f"1 sample of 1 removed or replaced scenario ({TWO[0]})" in caveats()
    edit_scenario(workspace, read_catalogue(workspace)[TWO[1]].scenario, Edit("a new sentence"))
    with pytest.raises(InputError, match="removed or replaced"):
        caveats()


def test_a_rewriter_that_refuses_leaves_the_bare_image_and_a_reason(studio, server):
    no = completion(None, refusal="Not that.")
    server.intercept = lambda request: no if "China" in request.prompt else rewritten(request)
    summary = studio.configure(rewriter="w").run()

    assert (summary.images, summary.refused) == (6, 2)
    assert studio.query("SELECT DISTINCT prompt, refusal FROM generations WHERE refusal > ''") == [
        (None, "The rewriter refused. Not that.")
    ]


def test_an_outage_is_not_a_refusal(studio, server):
    server.draw = lambda request: error(500, "Oops") if request.prompt == PLAIN else None
    summary = studio.run()

    assert (summary.images, summary.refused, summary.is_complete) == (3, 0, False)
    assert studio.query("SELECT count(*) FROM samples") == [(3,)]
    server.draw = lambda request: None
    assert studio.run(retry_failed=True).is_complete


def test_two_generators_never_share_a_system(studio):
    studio.run()
    assert studio.configure(each={"prices": {"image": 1}}).run().calls.sent == 0
    with pytest.raises(InputError, match="mine was made with another `size`"):
        studio.configure(each={"size": "512x512"}).run()
    import_image(studio, f"theirs__{TWO[0]}__en_us__us")
    with pytest.raises(InputError, match="theirs has imported samples"):
        studio.configure(["theirs"]).run()


@pytest.mark.parametrize(
    ("names", "fault"),
    [
        (["my model"], "cannot be a system's id"),
        (["a__b"], "cannot be a system's id"),
        (["a", "A_refined"], "Two systems would be called a_refined"),
    ],
)
def test_a_role_that_cannot_name_a_system_is_refused(studio, names, fault):
    with pytest.raises(InputError, match=fault):
        studio.configure(names, rewriter="w").estimate()


def killed_when(studio, is_time):
    arguments = ("--config", studio.config, "--only", TWO[0], "-w", studio.workspace.folder)
    process = subprocess.Popen([sys.executable, "-m", "vvb_core", "generate", *arguments])
    try:
        deadline = time.monotonic() + 120
        while not is_time():
            assert process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.001)
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize("links", [False, True])
def test_a_killed_run_pays_again_for_no_image_that_it_had_received(studio, server, links):
    """With links, it is killed before it has fetched any of them."""
    killed, arrivals = threading.Event(), count(1)

    def answer_four(request):
        if next(arrivals) > 4:
            killed.wait(120)
            return refusal()  # Nobody is listening any more.
        return None

    server.draw, server.links_to = answer_four, server if links else None
    server.download = lambda path: killed.wait(120) and None
    killed_when(studio.configure(workers=1), lambda: len(studio.sent) == 5)
    received, server.draw = studio.sent[:4], lambda request: None
    killed.set()
    options = {"only": TWO[:1], "conditions": "shared"}

    assert studio.estimate(**options).calls == 2
    assert studio.run(**options).images == 6
    assert [studio.sent.count(prompt) for prompt in received] == [1, 1, 1, 1]
    assert not list((studio.workspace.folder / "inbox").iterdir())


def test_results_that_were_lost_are_made_again_from_the_journal(studio, with_starter_set):
    studio.configure(rewriter="w").run()
    before = studio.query("FROM samples JOIN generations USING (sample_id) ORDER BY sample_id")
    shutil.copy(with_starter_set / "results.duckdb", studio.workspace.folder)

    assert studio.run().calls.sent == 0
    assert studio.query("FROM samples JOIN generations USING (sample_id) ORDER BY 1") == before


def test_the_command_estimates_stops_at_a_cap_and_goes_on(studio, vvb):
    studio.configure(each={"prices": {"image": 0.05}})
    command = ("generate", "--config", studio.config, "--only", TWO[0])

    assert "6 calls to make for 6 samples. They would cost about $0.30" in (
        vvb(*command, "--dry-run").stdout
    )
    assert "Reached the cap of $0.20" in vvb(*command, "--max-cost", "0.2", expect=1).stderr
    done = json.loads(vvb(*command, "--json").stdout)
    assert (done["images"], done["calls"]["sent"]) == (6, 2)


def test_a_test_of_the_endpoints_draws_one_image_and_shows_the_rewriter_none(studio, server):
    server.intercept = lambda request: None
    roles = ConfigFile(studio.configure(rewriter="w").config, print).read(GROUPS).roles
    painter, writer = try_endpoints(roles, with_picture=False)

    assert painter.outcome.startswith("Drew 16 x 16 pixels")
    assert writer.works
    assert [each.images for each in server.requests] == [[]]


@pytest.mark.parametrize("starter", starters("generate"))
def test_a_starting_config_reads_as_written_and_with_its_options_on(tmp_path, starter):
    write_starter("generate", starter, path := tmp_path / "c.jsonc")
    assert ConfigFile(path, pytest.fail).read(GROUPS)["systems"][0].settings.api == starter
    path.write_text(path.read_text().replace('// "', '"'))
    config = ConfigFile(path, pytest.fail).read(GROUPS)
    assert config["rewriter"]
    assert config.has_prices
