"""The grid beside the evaluation of example.py: a user's table, people, seeds and own prompts."""

import pytest

from tests.grid.example import (
    CHINESE,
    ENGLISH,
    EVALUATION,
    add_rows,
    build_example,
    open_study,
    sample_id,
)
from tests.made_up import HIGH, LOW, answer_all
from vvb_core.analysis.grid.source import chosen_source
from vvb_core.reports.grid import blocks_html, counts_html, samples_html
from vvb_core.store import rows
from vvb_core.store.search_index import build_index, delete_indexes
from vvb_core.studies.management import close_study
from vvb_core.studies.record import load_study

CLASS, MEAL, SHOP = (sample_id("alpha", each, ENGLISH) for each in ("class", "meal", "shop"))
# IAE finds high power distance in all three.
TABLE = [
    (CLASS, HIGH, True, "She stands <above>."),
    (CLASS, LOW, False, None),
    (MEAL, HIGH, False, None),
    (MEAL, LOW, True, None),
    (SHOP, HIGH, False, None),
]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = build_example(tmp_path_factory.mktemp("judges"))
    with workspace.results.write() as connection:
        connection.execute("INSERT INTO judges VALUES ('mine', 'mine.csv', NULL, '2026-01-01')")
        connection.executemany("INSERT INTO judge_decisions VALUES ('mine', ?, ?, ?, ?)", TABLE)
        connection.execute("UPDATE samples SET prompt = 'my own words' WHERE sample_id = ?", [SHOP])
    open_study(workspace, "pilot", ("alpha", "class", ENGLISH))
    for reviewer in load_study(workspace, "pilot").reviewers:
        answer_all(workspace, reviewer)
    close_study(workspace, "pilot")
    return workspace


@pytest.fixture
def compare(workspace, visit):
    def page(judges, query=""):
        return visit(query, chosen_source(workspace, {"judge": judges}, for_audience=False))

    return page


def url(sha256, size):
    return sha256


def ids(page):
    return {tile.sample_id for tile in page.tiles.values()}


def test_an_image_with_one_end_unknown_is_in_no_score(compare):
    page = compare(["mine"])
    assert ids(page) == {CLASS, MEAL, SHOP}
    assert counts_html(page).striptags() == (
        "mine Hierarchy 1 Equal say 1 Both 0 Neither 0 Unresolved 1 "
        "Score (1 − 1) / (1 + 1 + 0) = +0.000"
    )
    assert compare(["mine"], "dimension=IDV").tallies[0].counts.samples == 0


def test_any_two_judges_can_be_compared(compare):
    assert ids(compare(["example/iae", "mine"], "only=methods_disagree")) == {MEAL}
    assert ids(compare(["example/iae", "mine"], "only=all_decided")) == {CLASS, MEAL}
    page = compare(["mine", "pilot"], "only=methods_disagree&method=pilot")
    assert blocks_html(page, url).striptags().endswith("mine Hierarchy People (pilot) Neither")
    assert counts_html(page).striptags().startswith("People (pilot) Hierarchy 0 Equal say 0")


def test_an_opened_image_has_the_tables_reasons_and_nothing_of_verifiers(compare):
    page = compare(["mine", "pilot"], f"sample={CLASS}")
    words = samples_html(page.source, page.view, page.opened, url).striptags()
    assert "High power distance Supported She stands <above>. Not supported" in words
    assert "Individualism No decision Not supported" in words
    assert not [each for each in ("SAE", "IAE", "verifier") if each in words]


@pytest.mark.parametrize("indexed", [False, True])
def test_a_judges_reasons_are_searched_only_while_it_is_chosen(
    workspace, compare, indexed, request
):
    if indexed:
        build_index(workspace)
        request.addfinalizer(lambda: delete_indexes(workspace))
    phrase = "STANDS <ab" + "o" * indexed
    page = compare([EVALUATION, "mine"], f"search={phrase}")
    assert (ids(page), *page.passages.values()) == ({CLASS}, ("mine", "She stands <above>."))
    assert ids(compare([EVALUATION], f"search={phrase}")) == set()


def test_the_prompt_that_came_with_an_image_is_shown_and_searched(compare):
    (tile,) = compare([EVALUATION], "search=MY+OWN").tiles.values()
    assert (tile.sample_id, tile.prompt.text, tile.prompt.stored) == (SHOP, "my own words", True)


def test_seeds_share_a_cell_and_all_count_but_make_one_pair(tmp_path, visit):
    workspace = build_example(tmp_path)
    place = {"system": "alpha", "scenario_id": "class", "language": "en_us", "cue": "none"}
    for seed, yes in ((10, 1), (9, 2)):
        repeat = {"origin": "", "sample_id": f"{CLASS}__seed{seed}"}
        votes = {"evaluation": EVALUATION, "method": "iae", "yes_1": yes, "yes_2": yes, "yes_3": 0}
        add_rows(workspace, [rows.SampleRow(**repeat, **place), rows.VoteRow(**repeat, **votes)])
    page = visit(
        f"system=alpha&scenario=class&paired=1&condition={ENGLISH}&condition={CHINESE}",
        chosen_source(workspace, {}, for_audience=False),
    )
    ((_, (english, _)),) = page.layout.blocks[0].rows
    assert [page.tiles[at].seed for at in english.positions] == [None, 9, 10]
    assert "Seed 9 IAE Equal say" in blocks_html(page, url).striptags()
    # English has H, L and H; Chinese has L.
    assert "Shift −1.000 − (+0.333) = −1.333, over 1 pair " in counts_html(page).striptags()
