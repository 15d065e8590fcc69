"""A page never picks one of several sources by itself, and the next page keeps the choice."""

import pytest
from streamlit.testing.v1 import AppTest

from tests.made_up import LOW, evaluated_workspace, write_votes
from vvb_core import import_files


def a_page():
    import streamlit as st

    from vvb_core.web.sources import page_source

    st.text(page_source(published=True))


@pytest.fixture
def page(tmp_path, monkeypatch):
    folder = evaluated_workspace(tmp_path / "workspace").folder
    votes = write_votes(tmp_path / "v.gz", {"painter__s000__en_us__none": ([LOW], [LOW])})
    import_files(folder, votes, evaluation="tiny")
    monkeypatch.setenv("VVB_WORKSPACE", str(folder))
    return AppTest.from_function(a_page, default_timeout=60).run()


def test_the_page_asks_once_and_the_choice_outlasts_the_address(page):
    assert (list(page.text), [each.label for each in page.button]) == ([], ["tiny", "trial"])
    page.button[1].click().run()
    page.query_params.clear()  # As the navigation does.
    assert page.run().text[0].value == "{'evaluation': ['trial']}"
