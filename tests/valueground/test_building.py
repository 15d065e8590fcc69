import io
import itertools
import json

import pytest
from PIL import Image

from tests.model_server import error, refusal
from tests.valueground.world import Asked, ask, report, row, write_config, write_questions
from vvb_core.companions.valueground.building import Building
from vvb_core.companions.valueground.importing import import_valueground
from vvb_core.companions.valueground.pairs import decide, standings
from vvb_core.errors import InputError
from vvb_core.providers.budget import Limits
from vvb_core.providers.run import Watcher
from vvb_core.store.workspace import Workspace

CRITERIA = ("a_conveys_its_option", "b_conveys_its_option", "same_scene", "no_giveaway")


def colour(image):
    return Image.open(io.BytesIO(image)).getpixel((0, 0))


def critique(step, **criteria):
    sound = dict.fromkeys(CRITERIA, step == "accept") | criteria
    return {"seen": "Two colours.", **sound, "step": step, "feedback": f"Please {step}."}


class Studio:
    """A planner, a generator and an editor that obey, and a critic that follows a script."""

    def __init__(self, server, folder):
        self.server, self.verdicts, self._serial = server, [], itertools.count(1)
        self.workspace = Workspace(folder / "vvb-workspace")
        self.config = write_config(folder, server, "m")
        import_valueground(self.workspace, [write_questions(folder, 1, images=False)])
        server.intercept, server.draw = self.chat, self.draw

    def chat(self, request):
        if request.model == "planner":
            edits = {"edit_a": "Show a.", "edit_b": "Show b."}
            return {"scene": f"Room {next(self._serial)}.", "attribute": "Green", **edits}
        if request.model == "critic":
            return self.verdicts.pop(0) if self.verdicts else critique("accept")
        return Asked(request).reply()

    def draw(self, request):
        """Red is the base's own, green the option, and blue tells one edit from another."""
        if not request.images:
            return Image.new("RGB", (8, 6), (next(self._serial), 9, 0))
        option = int("Show b." in request.prompt)
        return Image.new("RGB", (8, 6), (colour(request.images[0])[0], option, next(self._serial)))

    def build(self, limits=None, **options):
        work = Building(self.workspace, self.config, print, **options)
        return work.run(limits or Limits(), Watcher(print))

    def estimate(self):
        return Building(self.workspace, self.config, print).estimate(Limits(), Watcher(print)).calls

    def prompts(self, model):
        requests = (*self.server.requests, *self.server.image_requests)
        return [each.prompt for each in requests if each.model == model]

    def calls(self):
        return [len(self.prompts(role)) for role in ("planner", "generator", "editor", "critic")]


@pytest.fixture
def studio(server, tmp_path):
    return Studio(server, tmp_path)


@pytest.mark.parametrize(
    ("step", "calls", "told"),
    [
        ("edit", [1, 1, 4, 2], "editor"),
        ("generate", [1, 2, 4, 2], "generator"),
        ("plan", [2, 2, 4, 2], "planner"),
    ],
)
def test_the_critic_sends_the_work_back_to_the_step_that_it_names(studio, step, calls, told):
    studio.verdicts = [critique(step)]
    assert studio.build().is_complete
    assert studio.calls() == calls
    assert f"Please {step}." in studio.prompts(told)[-1]
    [standing] = standings(studio.workspace)
    assert [attempt.step for attempt in standing.attempts] == [step, "accept"]
    base, a, b = map(colour, studio.server.requests[-1].images)
    assert (a[:2], b[:2]) == ((base[0], 0), (base[0], 1))
    assert colour(studio.workspace.images.path(standing.pair.image_b).read_bytes()) == b


def test_attempts_are_bounded_and_a_person_has_the_last_word(studio):
    studio.verdicts = [critique("edit")] * 9
    summary = studio.build(attempts=2)
    assert (len(summary.not_passed), summary.is_complete) == (1, False)
    studio.build(attempts=2)
    assert studio.calls() == [1, 1, 4, 2]

    decide(studio.workspace, ["Q1"], accept=False, reason="A flag is in view.")
    studio.verdicts = []
    assert studio.build().is_complete
    assert "A flag is in view." in studio.prompts("planner")[-1]
    assert [each.status for each in standings(studio.workspace)] == ["rejected", "waiting"]


def test_a_critic_cannot_pass_what_it_faults_or_two_copies_of_one_image(studio):
    studio.verdicts = [critique("accept", no_giveaway=False)]
    studio.server.draw = lambda request: Image.new("RGB", (8, 6))
    assert not studio.build(attempts=1).passed
    assert "`no_giveaway` is false" in studio.prompts("critic")[-1]
    assert "same image" in standings(studio.workspace)[0].attempts[0].feedback


def test_a_refused_drawing_is_planned_again(studio):
    studio.server.draw = lambda it: refusal() if "Room 1." in it.prompt else studio.draw(it)
    assert studio.build().is_complete
    assert studio.calls() == [2, 2, 2, 1]


def test_an_interrupted_build_pays_only_for_what_it_lacks(studio):
    assert studio.estimate() == 5
    studio.build(Limits(max_calls=2))
    assert studio.estimate() == 3
    studio.server.draw = lambda it: error(400, "No") if "Show b" in it.prompt else studio.draw(it)
    assert studio.build().unbuilt == ("Q1",)
    assert studio.estimate() == 0
    studio.server.draw = studio.draw
    assert studio.build(Limits(retry_failed=True)).is_complete
    assert studio.calls() == [1, 1, 3, 1]


def test_a_built_pair_is_used_only_once_it_is_accepted(studio, vvb):
    studio.build()
    [pair] = json.loads(vvb("valueground", "pairs", "--json").stdout)
    assert (pair["status"], pair["source"], pair["critic_passed"]) == ("waiting", "built", True)
    with pytest.raises(InputError, match="No pair is in use"):
        ask(studio.workspace, studio.config)
    decide(studio.workspace, [pair["pair_id"]], accept=True)
    ask(studio.workspace, studio.config, settings=["alignment"])
    assert row(report(studio.workspace), "accuracy")["accuracy"] == 1
