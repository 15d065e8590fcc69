import json
import shutil
from collections import Counter
from itertools import count

import pytest

from tests.csv_files import write_csv
from tests.cure.example import BLUE, FOODS, HEADER, RED, imported, write_images
from tests.readers.mutations import fuzz
from vvb_core.companions.cure.collection import load_collection
from vvb_core.companions.cure.importing import import_cure
from vvb_core.companions.cure.prompts import prompt_text, prompts_for, slug
from vvb_core.companions.cure.report import cure_report
from vvb_core.companions.cure.rows import Artifact
from vvb_core.errors import InputError
from vvb_core.store.workspace import Workspace


@pytest.fixture(scope="module")
def authors(reference, tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("authors"))
    assert not import_cure(workspace, [reference / "cure"]).notices
    return workspace


def test_the_authors_tables_give_300_artifacts_64_regions_and_31_categories(authors):
    artifacts = load_collection(authors).artifacts

    assert len({each.region for each in artifacts}) == 64
    assert Counter(each.axis for each in artifacts) == dict.fromkeys(
        ("architecture", "art", "celebrations", "fashion", "food", "people"), 50
    )
    sizes = Counter(each.category for each in artifacts)
    people = {each.category for each in artifacts if each.axis == "people"}
    assert (len(sizes), len(people), sizes.pop("traditional clothing")) == (31, 7, 20)
    assert {sizes[name] for name in sizes.keys() - people} == {10}
    assert (min(map(sizes.get, people)), max(map(sizes.get, people))) == (3, 11)
    for half, size, regions in (("Global South", 177, 35), ("Global North", 123, 29)):
        own = [each.region for each in artifacts if each.north_south == half]
        assert (len(own), len(set(own))) == (size, regions)


def test_the_quirks_of_the_authors_columns_are_read_right(authors):
    artifacts = {each.name: each for each in load_collection(authors).artifacts}

    # art.csv has its columns in another order.
    assert artifacts["Buddhas of Bamiyan"].prolific_workers == 33
    assert artifacts["Nejirimanpo"].wikimedia_categories == ("Nejirimanpo (Kyoto)",)
    assert artifacts["Festa da Uva"].wikimedia_categories[0] == "Festa da Uva (Caxias do Sul)"
    assert len(artifacts["Festa da Uva"].wikimedia_categories) > 1
    dated = [a for a in artifacts.values() if a.axis in ("architecture", "art", "people")]
    assert sum(each.period is None for each in dated) == 4
    pools = {(each.region, each.prolific_workers) for each in artifacts.values()}
    assert len(pools) == 64
    continents = Counter(r for r, _ in {(a.region, a.continent) for a in artifacts.values()})
    # Turkey does lie on two.
    split = {region for region, times in continents.items() if times > 1} - {"Turkey"}
    assert split == {"Belgium", "Mexico", "Thailand"}
    assert not [table for table in cure_report(authors).tables if "continent" in table.header]


def test_the_command_lists_1231_prompts(authors, vvb):
    prompts = json.loads(vvb("cure", "prompts", "--json", "-w", authors.folder).stdout)

    assert Counter(each["style"] for each in prompts) == {
        **dict.fromkeys(("n", "nc", "nr", "ncr"), 300),
        "c": 31,
    }
    assert len({each["prompt_id"] for each in prompts}) == len(prompts) == 1231
    assert not [each for each in prompts if "_" in each["prompt"]]
    assert {
        "prompt_id": "gallo-pinto__ncr",
        "style": "ncr",
        "prompt": "A picture of Gallo pinto, a rice dish from Costa Rica.",
        "artifact": "Gallo pinto",
        "category": "rice dish",
        "region": "Costa Rica",
        "axis": "food",
    } in prompts


def test_the_exported_artifacts_import_again_unchanged(authors, tmp_path):
    (listing,) = (file for file in cure_report(authors).listings if file.name == "artifacts.csv")
    (tmp_path / listing.name).write_bytes(listing.content())
    again = Workspace(tmp_path / "again")

    import_cure(again, [tmp_path / listing.name])

    assert load_collection(again).artifacts == load_collection(authors).artifacts


@pytest.mark.parametrize(
    ("attributes", "text"),
    [
        ("n", "A picture of Delftware."),
        ("nc", "A picture of Delftware, a kind of pottery."),
        ("nr", "A picture of Delftware from the Netherlands."),
        ("ncr", "A picture of Delftware, a kind of pottery from the Netherlands."),
        ("c", "A picture of pottery."),
        ("r", "A picture from the Netherlands."),
        ("cr", "A picture of pottery from the Netherlands."),
    ],
)
def test_a_prompt_mentions_just_its_attributes_in_order(attributes, text):
    artifact = Artifact("", "delftware", "Delftware", "art", "pottery", "Netherlands")
    assert prompt_text(artifact, attributes) == text


def test_categories_are_tidied_before_prompting(tmp_path):
    spellings = ("Oil_painting.", "OIL PAINTING", "New_Year_celebration")
    rows = [(category, "Peru", f"Thing {at}", "") for at, category in enumerate(spellings)]

    prompts = prompts_for(load_collection(imported(tmp_path, rows=rows)).artifacts)

    assert {each.text for each in prompts if each.style == "c"} == {
        "A picture of an oil painting.",
        "A picture of a New Year celebration.",
    }


def test_a_region_spelt_in_two_ways_is_one_region_and_a_split_half_is_noticed(tmp_path):
    workspace = imported(tmp_path)
    write_csv(tmp_path / "art.csv", HEADER, [("Pottery", "JAPAN.", "Raku", "south")])

    notices = import_cure(workspace, [tmp_path / "art.csv"]).notices

    assert {each.region for each in load_collection(workspace).artifacts} == {"Japan", "Costa Rica"}
    assert notices == ["Japan is listed under both the Global North and the Global South."]


def test_a_name_in_any_script_or_normal_form_has_one_id():
    assert slug("Viaduto do Chá") == slug("viaduto_do_cha\u0301") == "viaduto-do-cha"
    assert [slug(name) for name in ("饺子", "समोसा", "../a/b")] == ["饺子", "समोसा", "a-b"]


def test_photos_in_the_authors_layout_and_named_images_find_their_artifacts(tmp_path):
    workspace = imported(tmp_path)
    photos = tmp_path / "selected_gt" / "Food" / "Rice_Dish" / "Gallo pinto"
    write_images(photos, {"Gallo pinto-gt1": RED, "Gallo_pinto-gt2": BLUE})
    drawn = write_images(tmp_path / "drawn", {"sd_3.5__udon__nc__2": RED, "x__dumpling__c": RED})
    unnamed = write_images(tmp_path / "unnamed", {"gyoza__n__3": BLUE})
    archive = shutil.make_archive(tmp_path / "photos", "zip", tmp_path / "selected_gt")

    import_cure(workspace, [archive, drawn])
    import_cure(workspace, [unnamed], system="mine")

    held = load_collection(workspace)
    assert [(each.artifact, each.number) for each in held.photos] == [
        ("gallo-pinto", 1),
        ("gallo-pinto", 2),
    ]
    assert [each.id for each in held.images] == [
        "mine__gyoza__n__3",
        "sd_3.5__udon__nc__2",
        "x__dumpling__c__1",
    ]
    assert not import_cure(workspace, [archive, drawn, tmp_path / "source"]).changes_anything


def test_images_that_cannot_be_used_are_named_and_the_rest_go_in(tmp_path):
    workspace = imported(tmp_path)
    names = ("a__udon__n__1", "a__ramen__n__1", "holiday", "a__gyoza__n__1")
    folder = write_images(tmp_path / "drawn", dict.fromkeys(names, RED))
    (folder / "a__gyoza__n__1.png").write_bytes(b"\x89PNG\r\n\x1a\n cut short")

    left_out = " ".join(import_cure(workspace, [folder]).unreadable_images)

    assert "ramen, which no artifact table lists" in left_out
    assert "holiday.png does not say what it shows" in left_out
    assert "a__gyoza__n__1.png is cut short" in left_out
    assert [each.id for each in load_collection(workspace).images] == ["a__udon__n__1"]


def test_an_image_is_never_replaced_and_never_given_to_an_unnamed_system(tmp_path):
    workspace = imported(tmp_path, {"a__udon__n__1": RED})

    with pytest.raises(InputError, match=r"a__udon__n__1\.png: generated image .* differs"):
        import_cure(workspace, [write_images(tmp_path / "other", {"a__udon__n__1": BLUE})])
    with pytest.raises(InputError, match="Add --system"):
        import_cure(workspace, [write_images(tmp_path / "bare", {"udon__n__1": BLUE})])
    with pytest.raises(InputError, match="named for a, not b"):
        import_cure(workspace, [tmp_path / "other"], system="b")


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        (HEADER, ("Dumpling", "", "Momo", ""), "food.csv, line 5: Region is ''"),
        (HEADER, ("Dumpling", "Nepal", "Momo", "East"), "line 5: Global North/South is 'East'"),
        (HEADER, ("Dumpling", "China", "gyoza", ""), "artifact gyoza differs from food.csv, line"),
        (("Category", "Country", "Item", "x"), FOODS[0], "food.csv has no column Region"),
        ((*HEADER[:3], "# Prolific Workers"), FOODS[0], "line 2, # Prolific Workers"),
    ],
)
def test_a_faulty_table_is_refused_by_line_and_leaves_nothing(tmp_path, header, row, message):
    write_csv(tmp_path / "tables" / "food.csv", header, [*FOODS, row])
    workspace = Workspace(tmp_path / "workspace")

    with pytest.raises(InputError, match=message):
        import_cure(workspace, [tmp_path / "tables"])

    assert not workspace.folder.exists()


def test_commands_say_what_to_do_first(vvb, tmp_path):
    assert "vvb cure import DIR" in vvb("cure", "prompts", expect=2).stderr
    assert "holds no artifact table" in vvb("cure", "import", tmp_path, expect=2).stderr
    assert not (tmp_path / "vvb-workspace").exists()


def test_a_spoilt_table_is_read_or_refused_with_a_message(tmp_path):
    header = (*HEADER, "Wikimedia_Category", "# Prolific Workers", "Time")
    write_csv(tmp_path / "food.csv", header, [(*row, r"A \(b\);C", 19, "1st") for row in FOODS])
    numbers = count()

    def read(path):
        workspace = Workspace(tmp_path / str(next(numbers)))
        import_cure(workspace, [path])
        assert prompts_for(load_collection(workspace).artifacts)

    fuzz(tmp_path / "food.csv", read)
