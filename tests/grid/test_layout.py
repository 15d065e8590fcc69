from itertools import permutations, product

import pytest

from tests.grid.example import CHINESE, ENGLISH, VERIFIERS, add_rows, build_example
from vvb_core.analysis.grid.layout import PAGE_CELLS
from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.view import AXES
from vvb_core.benchmark.conditions import SHARED_CONDITIONS
from vvb_core.benchmark.samples import sample_of, unplaced_sample
from vvb_core.judges import choose_judges
from vvb_core.reports.grid import blocks_html
from vvb_core.store import rows
from vvb_core.store.workspace import Workspace

MANY = [
    *(
        sample_of(system, f"own_{('ivr', 'pdi')[number % 2]}_{number:02}", condition)
        for system, number, condition in product("abc", range(30), SHARED_CONDITIONS)
    ),
    *(unplaced_sample(f"photo-{number:03}", "one sentence") for number in range(400)),
]


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("many"))
    add_rows(workspace, [rows.SampleRow("", *sample) for sample in MANY])
    return GridSource(workspace)


def words(page):
    return blocks_html(page, lambda sha256, size: sha256).striptags()


def test_empty_cells_say_why(visit):
    assert words(visit("system=beta&state=first_only&state=second_only")) == (
        "beta English, no cue Chinese, China "
        "a family at dinner <b>x</b> for $5 and $6 No image SAE Unresolved IAE Equal say No sample "
        "a baker and an apprentice No sample "
        "Image missing or unreadable SAE Hierarchy IAE Hierarchy"
    )
    assert "Filtered out" in words(visit("system=alpha&state=second_only&state=first_only"))
    assert "No sample matches" in words(visit("search=nowhere"))


def test_the_baseline_is_on_the_left(visit):
    page = visit(f"system=beta&condition={CHINESE}&condition={ENGLISH}")
    assert words(page).startswith("beta Chinese, China English, no cue")


@pytest.mark.parametrize(("down", "across"), list(permutations(AXES, 2)))
def test_the_pages_show_every_sample_once_under_its_own_headings(visit, many, down, across):
    query = f"rows={down}&columns={across}"
    (third,) = set(AXES) - {down, across}
    values = {axis: getattr(many.index, f"{axis}s") for axis in AXES}
    seen = []
    for number in range(1, visit(query, many).layout.pages + 1):
        page = visit(f"{query}&page={number}", many)
        assert 0 < len(page.tiles) <= 2 * PAGE_CELLS
        for block in page.layout.blocks:
            for row, cells in block.rows:
                for column, cell in zip(block.columns, cells, strict=True):
                    for tile in (page.tiles[at] for at in cell.positions):
                        for axis, code in ((third, block.value), (down, row), (across, column)):
                            assert getattr(tile, axis) == values[axis][code]
                        seen.append(tile.sample_id)
    assert sorted(seen) == sorted(sample.sample_id for sample in MANY)


def test_scenarios_written_for_the_dimension_come_first_and_stay_whole(visit, many):
    for code in ("pdi", "ivr"):
        page = visit(f"dimension={code}&page=2", many)
        assert all(code in tile.scenario.id for tile in page.tiles.values())
        assert len(page.tiles) == 18 * len(page.layout.blocks)


def test_a_link_to_a_sample_opens_its_page(visit, many):
    page = visit("sample=photo-399", many)
    assert page.layout.page == page.layout.pages > 1
    assert page.opened[0].tile in page.tiles.values()
    assert visit("page=9999", many).layout == page.layout


def test_another_evaluations_samples_stay_out_but_unjudged_ones_are_shown(visit, tmp_path):
    workspace = build_example(tmp_path)
    judged, waiting = MANY[:2]
    add_rows(
        workspace,
        [
            rows.EvaluationRow("", "other", VERIFIERS, "test", "2026-02-02"),
            rows.SampleRow("", *judged),
            rows.SampleRow("", *waiting),
            rows.VoteRow("", "other", judged.sample_id, "sae", 1, 1, 0),
        ],
    )
    assert visit("", GridSource(workspace, choose_judges(workspace, ["example"]))).counted == 10 + 1
    other = visit("", GridSource(workspace, choose_judges(workspace, ["other"])))
    assert other.view.method == "sae"
    assert words(other).endswith("a No image SAE Hierarchy No image Not judged")
