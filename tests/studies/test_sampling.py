from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vvb_core.benchmark.samples import Sample
from vvb_core.store.images import ImageRef
from vvb_core.store.samples import Drawable
from vvb_core.studies.assignment import assign
from vvb_core.studies.design import Design
from vvb_core.studies.sampling import draw


def population(sizes, systems=1):
    """Scenario n has sizes[n] images, dealt in turn to the systems."""
    return [
        Drawable(
            sample=Sample(f"{scenario}-{n}", f"g{n % systems}", f"s{scenario}", "en_us", "none"),
            image=ImageRef(""),
        )
        for scenario, size in enumerate(sizes)
        for n in range(size)
    ]


@given(st.lists(st.integers(1, 9), min_size=1, max_size=12), st.integers(0, 999), st.data())
def test_a_draw_has_its_size_and_as_many_scenarios_as_it_can(sizes, seed, data):
    images = data.draw(st.integers(1, sum(sizes)))
    drawn = [
        each.member.sample for each in draw(population(sizes), Design(seed=seed, images=images))
    ]
    assert len(set(drawn)) == len(drawn) == images
    assert len({sample.scenario_id for sample in drawn}) == min(images, len(sizes))


def test_every_image_has_the_same_chance_where_scenarios_allow():
    drawn = draw(population([2, 3, 4, 5, 6]), Design(seed=1, images=3))
    assert [each.inclusion_probability for each in drawn] == pytest.approx([3 / 20] * 3)


def test_distinct_scenarios_give_a_small_ones_image_a_greater_chance():
    drawn = draw(population([1, 9]), Design(seed=1, images=2))
    assert [each.inclusion_probability for each in drawn] == pytest.approx([1, 1 / 9])


@pytest.mark.parametrize("strata", [{}, {"sampling": "stratified", "stratify_by": ("system",)}])
def test_recorded_chances_are_the_frequencies_over_many_draws(strata):
    everyone, draws = population([1, 2, 7, 3, 1], systems=3), 600
    seen, chances = Counter(), {}
    for seed in range(draws):
        for each in draw(everyone, Design(seed=seed, images=4, **strata)):
            seen[each.member] += 1
            chances[each.member] = each.inclusion_probability
    assert sum(chances.values()) == pytest.approx(4)
    for image in everyone:  # 0.07 is 3.4 standard errors at worst.
        assert seen[image] / draws == pytest.approx(chances[image], abs=0.07)


def test_strata_are_balanced_and_avoid_each_others_scenarios():
    design = Design(seed=3, images=12, sampling="stratified", stratify_by=("system",))
    drawn = draw(population([8] * 12, systems=4), design)
    assert Counter(each.stratum for each in drawn) == dict.fromkeys(["g0", "g1", "g2", "g3"], 3)
    assert len({each.member.sample.scenario_id for each in drawn}) == 12


def test_the_seed_decides_the_draw():
    everyone = population([5] * 20)
    first, again, other = (draw(everyone, Design(seed=seed, images=5)) for seed in (1, 1, 2))
    assert first == again != other


@given(st.integers(1, 30), st.integers(1, 8), st.data())
def test_each_image_gets_its_reviewers_and_loads_are_level(images, reviewers, data):
    per_image = data.draw(st.integers(1, reviewers))
    loads = assign(images, reviewers, per_image, seed=1)
    assert Counter(i for load in loads for i in set(load)) == dict.fromkeys(
        range(images), per_image
    )
    assert max(map(len, loads)) - min(map(len, loads)) <= 1


def test_every_pair_of_reviewers_shares_some_images():
    loads = assign(images=30, reviewers=6, per_image=3, seed=1)
    assert all(set(first) & set(second) for first, second in combinations(loads, 2))
