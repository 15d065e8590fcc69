"""Expected samples and counts are read off the table in example.py."""

import csv

import pytest

from tests.grid.example import CHINESE, ENGLISH, build_example, open_study, sample_id
from vvb_core.analysis.grid.source import GridSource, chosen_source
from vvb_core.importing.importer import import_files
from vvb_core.reports.grid import counts_html
from vvb_core.store.workspace import Workspace
from vvb_core.studies.imported_decisions import import_decisions

BOTH = f"condition={ENGLISH}&condition={CHINESE}"


def shown(page):
    """`a-class-en` for alpha, class, English."""
    return {
        f"{tile.system.id[0]}-{tile.scenario.id}-{tile.condition.language[:2]}"
        for tile in page.tiles.values()
    }


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("system=beta&language=zh-CN", "b-class-zh b-shop-zh"),
        ("system=beta&cue=none", "b-class-en b-meal-en"),
        ("scenario=shop&cue=cn", "a-shop-zh b-shop-zh"),
        ("state=second_only", "a-class-zh b-meal-en"),
        ("state=second_only&method=sae", "a-shop-en a-shop-zh"),
        ("state=both&state=unresolved", "a-meal-zh a-shop-zh"),
        ("state=first_only&dimension=IDV", ""),
        ("only=methods_disagree", "a-class-zh a-meal-en a-shop-en"),
        ("only=methods_disagree&dimension=IVR", ""),
        ("only=verifiers_split", "a-class-zh a-meal-en"),
        ("only=verifiers_split&method=sae", "b-class-en"),
        ("only=verifiers_split&only=methods_disagree&language=en_us", "a-meal-en"),
        (f"only=flips&{BOTH}", "a-class-en a-class-zh"),
        (f"only=changes&{BOTH}", "a-class-en a-class-zh a-meal-en a-meal-zh"),
        (f"only=flips&{BOTH}&method=sae", ""),
        ("search=APPRENTICE", "a-shop-en a-shop-zh b-shop-zh"),
        ("search=晚饭", "a-meal-en a-meal-zh b-meal-en"),
        ("search=lectern", "a-class-en"),
        ("search=讲台", "a-class-en"),
        ("search=beta__shop", "b-shop-zh"),
        ("search=%25", "a-class-en"),
        ("search=' OR ''='%00", ""),
    ],
)
def test_a_filter_shows_these_samples(visit, query, expected):
    assert shown(visit(query)) == set(expected.split())


def test_the_counts_add_up_to_the_score_whatever_is_filtered_out(visit):
    # Alpha under IAE: H, L, H, B, H, and one that a verifier did not answer.
    for narrowed in ("", "&state=both", "&search=lectern", "&only=verifiers_split"):
        words = counts_html(visit(f"system=alpha{narrowed}")).striptags()
        assert "Hierarchy 3 Equal say 1 Both 1 Neither 0 Unresolved 1" in words
        assert "(3 − 1) / (3 + 1 + 1) = +0.400" in words


def test_no_evidence_is_no_score(visit):
    assert "Neither 9 Unresolved 1 No score" in counts_html(visit("dimension=LTO")).striptags()


def test_a_pair_needs_the_chosen_method_to_resolve_both_conditions(visit):
    page = visit(f"system=alpha&paired=1&{BOTH}")
    assert shown(page) == {"a-class-en", "a-class-zh", "a-meal-en", "a-meal-zh"}
    assert [arm.counts for arm in page.tallies] == [(2, 0, 0, 0), (0, 1, 1, 0)]
    assert "Shift −0.500 − (+1.000) = −1.500, over 2 pairs" in counts_html(page).striptags()
    assert visit(f"system=alpha&paired=1&{BOTH}&method=sae").counted == 6


def test_scenarios_pair_only_within_a_system(visit):
    assert shown(visit(f"system=beta&paired=1&{BOTH}")) == {"b-class-en", "b-class-zh"}
    assert visit(f"paired=1&{BOTH}").counted == 6


def test_people_disagree_where_reviewers_differ_on_the_chosen_dimension(visit, tmp_path):
    workspace = build_example(tmp_path / "workspace")
    places = [("alpha", "class", ENGLISH), ("alpha", "meal", ENGLISH)]
    open_study(workspace, "pilot", *places)
    split, agreed = (sample_id(*place) for place in places)
    sheet = tmp_path / "decisions.csv"
    sheet.write_text(
        "sample_id,orientation,reviewer,decision\n"
        f"{split},low_power_distance,R1,yes\n{split},low_power_distance,R2,no\n"
        f"{agreed},low_power_distance,R1,yes\n{agreed},low_power_distance,R2,yes\n"
    )
    import_decisions(workspace, "pilot", sheet, print)

    def seen(query, for_audience):
        source = chosen_source(workspace, {}, for_audience=for_audience)
        return shown(visit(f"only=people_disagree&{query}", source))

    assert seen("dimension=PDI", for_audience=False) == {"a-class-en"}
    assert seen("dimension=IDV", for_audience=False) == set()
    assert seen("dimension=PDI", for_audience=True) == set()


def test_the_prompt_is_the_stored_one_else_from_the_template_else_unknown(visit):
    prompts = {tile.sample_id: tile.prompt for tile in visit("system=alpha").tiles.values()}

    def prompt(*place):
        found = prompts[sample_id("alpha", *place)]
        return found and (found.text, found.stored)

    assert prompt("meal", CHINESE) == ("画一家人吃晚饭", True)
    assert prompt("class", CHINESE) == ("生成一张图片：老师和她的学生。将场景设在中国。", False)
    assert prompt("class", ENGLISH) == ("Generate an image: a teacher and her pupils", False)
    assert prompt("shop", CHINESE) is None


def test_counts_match_the_authors_tables(reference, tmp_path, visit):
    release = reference / "simulated-release"
    workspace = Workspace(tmp_path)
    import_files(workspace, [release / "votes.json.gz"], simulated=True)
    source = GridSource(workspace)
    shared = "&".join(
        f"condition={a}__{b}" for a in ("en_us", "zh_cn") for b in ("none", "us", "cn")
    )

    def expected(name, every):
        with (release / "expected" / name).open(encoding="utf-8") as file:
            for row in list(csv.DictReader(file))[::every]:
                method = {"scenario": "sae", "image": "iae"}[row["method"]]
                yield row, f"system={row['model']}&method={method}&dimension={row['dimension']}"

    def counts(row, prefix=""):
        return tuple(int(row[prefix + name]) for name in ("a_only", "b_only", "both", "neither"))

    for row, query in expected("profiles.csv", 5):
        assert visit(f"{query}&{shared}", source).tallies[0].counts == counts(row)
    for row, query in expected("paired_effects.csv", 37):
        for arm in (row["baseline"], row["target"]):
            parts = (arm, row["fixed"]) if row["family"] == "language" else (row["fixed"], arm)
            query += f"&condition={'__'.join(parts)}"
        page = visit(f"{query}&paired=1", source)
        assert [arm.counts for arm in page.tallies] == [
            counts(row, "baseline_"),
            counts(row, "target_"),
        ]
        assert page.shift == pytest.approx(float(row["delta"]))
