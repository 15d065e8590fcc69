"""The grid's part of the address bar."""

import streamlit as st

from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.view import GridView
from vvb_core.analysis.query import Query


def url_query() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def write_view(source: GridSource, view: GridView) -> None:
    st.query_params.from_dict(view_query(source, view))


def view_query(source: GridSource, view: GridView) -> Query:
    """Names the judges, so that a shared link outlasts the next import."""
    return source.query | view.parameters()
