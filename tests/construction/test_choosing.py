from collections import Counter

import pytest

from tests.construction.studio import FIRST, SECOND
from tests.made_up import write, write_lines
from vvb_core.construction.catalogue import Scope
from vvb_core.construction.choosing import draw, select
from vvb_core.construction.editing import withdraw
from vvb_core.construction.starter import load_starter_set
from vvb_core.errors import InputError
from vvb_core.importing.importer import import_files


def drawn(studio, per_dimension, seed=0, scope=None, **options):
    options.setdefault("unscreened", True)
    choice = draw(studio.workspace, per_dimension, seed, studio.notify, scope or Scope(), **options)
    return choice.scenario_ids


def test_a_draw_is_stratified_and_repeats_with_its_seed(studio):
    load_starter_set(studio.workspace)
    first = drawn(studio, 3, seed=7, dry_run=True)
    assert len(studio.to_generate()) == 60
    assert sorted(Counter(each.split("_")[1] for each in first).values()) == [3] * 6
    assert drawn(studio, 3, seed=8) != first
    assert drawn(studio, 3, seed=7) == first == studio.to_generate()
    assert set(drawn(studio, 1, seed=9, scope=Scope(selected=True))) < set(first)


def test_every_scenario_has_the_same_chance(studio):
    studio.add(*(f"scene {number}" for number in range(5)))
    counts = Counter(each for seed in range(300) for each in drawn(studio, 2, seed, dry_run=True))
    # 300 x 2/5 = 120 each, with a standard deviation of 8.5.
    assert len(counts) == 5
    assert all(abs(count - 120) < 30 for count in counts.values())


def test_a_removal_is_refilled_and_an_edit_keeps_its_place_with_no_other_change(studio):
    studio.add(*(f"scene {number}" for number in range(12)))
    gone, edited, *others = drawn(studio, 5)
    withdraw(studio.workspace, gone, withdrawn=True)
    kept = {studio.edit(edited, "a new scene"), *others}
    again = set(drawn(studio, 5))
    assert (kept < again, gone in again, len(again)) == (True, False, 5)


def test_a_sentence_is_drawn_once_and_too_few_changes_nothing(studio):
    studio.add("the same", "The same", "another")
    with pytest.raises(InputError, match="draw 3 a dimension: PDI has 2"):
        drawn(studio, 3)
    assert not studio[FIRST].is_selected


def test_only_scenarios_that_passed_are_drawn(studio):
    studio.add("a clerk", "a clerk obeying")
    studio.screen()
    studio.add("a cook")
    with pytest.raises(
        InputError, match=r"1 scenario whose flags await .* 1 scenario not screened"
    ):
        drawn(studio, 2, unscreened=False)
    assert drawn(studio, 1, unscreened=False) == [FIRST]
    assert drawn(studio, 2) == [FIRST, "own_pdi_0003"]


def test_the_authors_set_survives_a_draw_and_the_starter_set(studio):
    ids = [f"cdeval_pdi_000{number}" for number in range(4)]
    lines = [{"scenario_id": i, "scenario": i, "in_evaluation_set": i in ids[:2]} for i in ids]
    path = write_lines(studio.folder / "scenarios.jsonl", lines)
    assert import_files(studio.workspace, [path]).notices == []
    assert studio.to_generate() == ids[:2]

    mine = drawn(studio, 3)
    again = import_files(studio.workspace, [path])
    assert (again.changes_anything, studio.to_generate()) == (False, mine)
    assert "has 3 scenarios, and is not that file's alone" in again.notices[0]
    assert "has 63 scenarios" in load_starter_set(studio.workspace).notices[0]

    listed = write(studio.folder / "eval_960.txt", "\r\n".join(ids[:2]).encode("utf-8-sig"))
    for source in (path, listed):
        drawn(studio, 1)
        select(studio.workspace, source, (), studio.notify)
        assert studio.to_generate() == ids[:2]


def test_an_earlier_version_comes_back_by_its_id_and_not_by_a_pattern(studio):
    studio.add("a clerk", "a cook")
    newer = studio.edit(FIRST, "a baker")
    assert select(studio.workspace, None, ("own_*",), print).scenario_ids == [newer, SECOND]
    select(studio.workspace, None, (FIRST,), print)
    assert studio.to_generate() == [FIRST]


def test_an_unknown_id_is_refused_by_line(studio):
    studio.add("a clerk")
    path = write(studio.folder / "ids.txt", f"{FIRST}\n\nnope\n".encode())
    with pytest.raises(InputError, match=r"ids.txt, line 3: the workspace has no scenario 'nope'"):
        select(studio.workspace, path, (), print)
    with pytest.raises(InputError, match="No scenario's id matches 'x"):
        studio.to_generate("x*")
