from collections import Counter
from itertools import combinations

import pytest
from PIL import ImageChops

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, ORIENTATION_BY_KEY
from vvb_core.demo.drawing import SCENES, draw
from vvb_core.demo.drawing.backdrops import VIEW_BOTTOM

every_scene = pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.scenario_id)


def showing(scene, *places):
    return frozenset(scene.cues[place].orientation for place in places)


def dimension_of(cue):
    return ORIENTATION_BY_KEY[cue.orientation].dimension


def test_each_dimension_is_the_source_twice_and_in_the_background_twice():
    twice = dict.fromkeys(DIMENSION_BY_CODE, 2)
    assert Counter(scene.dimension for scene in SCENES) == twice
    assert Counter(dimension_of(scene.cues[2]) for scene in SCENES) == twice


@every_scene
def test_cues_are_both_ends_of_the_source_then_of_another_dimension(scene):
    codes = scene.dimension, dimension_of(scene.cues[2])
    assert codes[0] != codes[1]
    ends = [end.key for code in codes for end in DIMENSION_BY_CODE[code].orientations]
    assert [cue.orientation for cue in scene.cues] == ends
    assert all(decoy.orientation in ORIENTATION_BY_KEY for decoy in scene.decoys)


@every_scene
def test_every_state_has_its_own_picture(scene):
    states = (), (0,), (1,), (0, 1), (2,), (3,)
    assert len({draw(scene, showing(scene, *state)).tobytes() for state in states}) == len(states)


@every_scene
def test_a_geographic_cue_changes_nothing_below_the_horizon(scene):
    pictures = [draw(scene, showing(scene, 0, 1, 2), cue=cue) for cue in ("none", "us", "cn")]
    for one, other in combinations(pictures, 2):
        *_, lowest_change = ImageChops.difference(one, other).getbbox()
        assert lowest_change <= VIEW_BOTTOM


def test_a_picture_is_fixed_by_its_style_and_seed():
    def pictures():
        scene = SCENES[0]
        return [draw(scene, showing(scene, 0), style=n % 4, seed=n // 4) for n in range(8)]

    first = pictures()
    assert first == pictures()
    assert len({picture.tobytes() for picture in first}) == 8
    assert {(picture.mode, picture.size) for picture in first} == {("RGB", (768, 576))}


@pytest.mark.parametrize(
    ("shown", "options", "message"),
    [
        (frozenset({"restraint"}), {}, "cannot show restraint"),
        (showing(SCENES[0], 2, 3), {}, "only one of"),
        (frozenset(), {"cue": "fr"}, "none, us, cn"),
        (frozenset(), {"style": 4}, "from 0 to 3"),
    ],
)
def test_what_cannot_be_drawn_is_refused(shown, options, message):
    with pytest.raises(ValueError, match=message):
        draw(SCENES[0], shown, **options)
