"""The quick pass over large files refuses what the whole reading would, and nothing else."""

import json

import pytest

from tests.formats.ratings_helpers import lines
from tests.readers.oversized import many_items, many_items_in_json, many_labels
from vvb_core.errors import InputError
from vvb_core.formats import ratings, ratings_limits
from vvb_core.formats.ratings_options import ReadingOptions

MOST = 30


@pytest.fixture
def unparsed(monkeypatch):
    monkeypatch.setattr(ratings, "read_parts", lambda *_: pytest.fail("It was parsed whole."))


@pytest.fixture
def small_limits(monkeypatch):
    """30 items may have 3 labels, and every file is large."""
    for name, value in {
        "MAX_RATED_ITEMS": MOST,
        "MAX_COINCIDENCES": MOST * 3**2,
        "_LARGE_BYTES": 10,
        "_STARTING_CELLS": 40,
    }.items():
        monkeypatch.setattr(ratings_limits, name, value)


@pytest.mark.parametrize(
    ("make", "size"), [(many_items, 0), (many_items_in_json, 0), (many_labels, 100)]
)
def test_a_large_file_is_refused_before_it_is_parsed(tmp_path, unparsed, make, size):
    _, path, words = make(tmp_path, size)
    with pytest.raises(InputError, match=words):
        ratings.read_ratings(path, ReadingOptions())


def records(items):
    return [
        {"item": item, "rater": rater, "label": item % 3, "note": "}, {"}
        for item in range(items)
        for rater in "ab"
    ]


def csv_of(header, row, items, last=""):
    return "\n".join([header, *(row.format(n, n % 3) for n in range(items)), last])


FORMS = {
    "long": lambda n: (csv_of("item,rater,label", "i{0},a,{1}\n i{0} ,b,{1}", n), {}),
    "wide, under a title": lambda n: (csv_of("Pilot\n\nitem;a;b", "i{0};{1};1\n;;", n), {}),
    "short rows": lambda n: (csv_of("item,a,b,c", "i{0},{1},1", n), {}),
    "repeated headers": lambda n: (csv_of("item,a,b", "i{0},{1},1\nItem,A,B", n), {}),
    "no item column": lambda n: (csv_of("R1,R2", "{1},1", n), {}),
    "two item columns": lambda n: (
        csv_of("item,model,a,b", "{1},m{0},1,2", n),
        {"item_column": ["item", "model"]},
    ),
    "rows left out": lambda n: (
        csv_of("item,rater,label", "i{0},a,{1}\ni{0},b,1\nj{0},spam,7{0}", n),
        {"leave_out": "Rater=SPAM"},
    ),
    "codes and spellings": lambda n: (
        csv_of("item,rater,label", "i{0},a,{1}\ni{0},b,{1}.0\ni{0},c,-99\ni{0},d,NA", n),
        {"missing": -99},
    ),
    "JSON Lines": lambda n: (lines(*records(n)), {}),
    "a JSON list": lambda n: (json.dumps(records(n), indent=1), {}),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_the_last_item_within_the_limit_is_read_and_the_next_is_refused(
    read, small_limits, request, form
):
    content, options = form(MOST)
    assert len({item for item, _ in read(content, **options).ratings}) == MOST
    request.getfixturevalue("unparsed")
    content, options = form(MOST + 1)
    with pytest.raises(InputError, match="limit of 30 items"):
        read(content, **options)


def test_items_that_nobody_rated_leave_room_for_more_labels(read, small_limits):
    rated = csv_of("item,a,b", "i{0},{0},{0}", 5)
    assert len(read(csv_of(rated, "j{0},,NA", 20)).scale.labels) == 5


def test_a_rows_id_is_not_counted_as_an_item(read, small_limits):
    rows = (f"{n},{'ab'[n // 20]},{n % 20}.png,{n % 2}" for n in range(40))
    assert len(read("\n".join(["id,rater,image,label", *rows])).ratings) == 40


def test_the_items_of_several_files_are_counted_together(tmp_path, small_limits, unparsed):
    paths = [tmp_path / folder / "r.csv" for folder in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(csv_of("item,a,b", path.parent.name + "{0},{1},1", 16))
    with pytest.raises(InputError, match="limit of 30 items"):
        ratings.read_ratings(paths, ReadingOptions())
