"""A confusion table whose cells open their images."""

import streamlit as st

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.reports.agreement.html import case_html
from vvb_core.reports.agreement.view import SPLIT, View
from vvb_core.web.agreement.address import go_to, linked
from vvb_core.web.evidence import show_evidence
from vvb_core.web.grid.data import image_url
from vvb_core.web.widgets import plain
from vvb_core.wording import counted

_CASES_PER_PAGE = 5


def show_disagreements(view: View) -> None:
    choices, table = st.columns([2, 5], gap="large")
    with choices:
        _pick_items(view)
    if view.compare != SPLIT:
        with table:
            _pick_cell(view)
    items = view.items
    asked = " of those asked, not weighted" if view.found.weighted else ""
    st.markdown(
        f"**{plain(view.items_title)}.** {counted(len(items), 'item')}{asked}. "
        f"{view.document.source}."
    )
    for item in _one_page(items):
        case = view.cases.case(item)
        box = st.container(border=True)
        if any(each.has_text for each in case.image.assessments.values()):
            people, verifiers = box.columns([2, 3], gap="medium")
            people.html(case_html(case, image_url))
            with verifiers:
                show_evidence(case.image.assessments, only=case.about)
        else:
            box.html(case_html(case, image_url))


def _pick_items(view: View) -> None:
    comparisons = view.comparisons
    st.selectbox(
        "Compare",
        list(comparisons),
        format_func=comparisons.__getitem__,
        **linked("compare", view.compare),
    )
    st.selectbox(
        "Dimension",
        ["", *view.found.by["dimension"]],
        format_func=lambda code: DIMENSION_BY_CODE[code].name if code else "All dimensions",
        label_visibility="collapsed",
        **linked("dimension", view.dimension.code if view.dimension else ""),
    )
    if view.has_states:
        st.toggle(
            "As four states",
            **linked("states", view.by_state, written=lambda on: "1" if on else None),
        )


def _pick_cell(view: View) -> None:
    rows, columns = (plain(view.cases.sides[side].title) for side in view.pairs[view.compare])
    names, chosen = view.labels, view.cell
    _, *headings = st.columns(len(names) + 1, vertical_alignment="bottom")
    for heading, name in zip(headings, names, strict=True):
        heading.caption(f"{columns}: {name}", text_alignment="center")
    for down, counts in enumerate(view.counts):
        heading, *cells = st.columns(len(names) + 1, vertical_alignment="center")
        heading.caption(f"{rows}: {names[down]}", text_alignment="right")
        for across, (cell, count) in enumerate(zip(cells, counts, strict=True)):
            cell.button(
                f"{count:,}",
                key=f"cell_{down}_{across}",
                type="primary" if (down, across) == chosen else "secondary",
                on_click=go_to,
                kwargs={"cell": f"{down},{across}"},
                width="stretch",
            )


def _one_page(items: list[int]) -> list[int]:
    starts = range(0, len(items), _CASES_PER_PAGE)
    if len(starts) < 2:
        return items
    start = st.selectbox(
        "Items shown",
        starts,
        format_func=lambda start: f"{start + 1} to {min(start + _CASES_PER_PAGE, len(items))}",
        # Another list starts again at its first page.
        key=f"page_{hash(tuple(items))}",
        label_visibility="collapsed",
        width=160,
    )
    return items[start : start + _CASES_PER_PAGE]
