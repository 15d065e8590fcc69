from urllib.parse import parse_qs

import pytest

from tests.grid.example import build_example
from vvb_core.analysis.grid.page import grid_page
from vvb_core.analysis.grid.source import GridSource


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """Not to be changed: a test that writes builds its own."""
    return build_example(tmp_path_factory.mktemp("example"))


@pytest.fixture(scope="module")
def source(example):
    return GridSource(example)


@pytest.fixture
def visit(source):
    """The page that a query string leads to."""
    return lambda query, within=source: grid_page(within, within.view(parse_qs(query)))
