"""A confusion table whose cells open their images."""

import streamlit as st

from vvb_core.analysis.agreement.cases import Confusion, Side
from vvb_core.analysis.agreement.study_items import StudyItems
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, Dimension
from vvb_core.reports.agreement.html import case_html
from vvb_core.studies.decisions import Reference
from vvb_core.studies.overview import samples_under_review
from vvb_core.web.context import current
from vvb_core.web.evidence import show_evidence
from vvb_core.web.grid.data import image_url
from vvb_core.wording import counted

_CASES_PER_PAGE = 5
_STATE_NAMES = {"first_only": "first end only", "second_only": "second end only"}


def _side_name(side: Side) -> str:
    return "Reviewers" if side == "reviewers" else side.upper()


def show_disagreements(study: StudyItems, reference: Reference) -> None:
    methods = study.record.methods
    pairs: list[tuple[Side, Side]] = [("reviewers", method) for method in reversed(methods)]
    pairs += [(methods[0], methods[1])] if len(methods) > 1 else []
    choices, table = st.columns([2, 5], gap="large")
    rows, columns = choices.selectbox(
        "Compare", pairs, format_func=lambda pair: " and ".join(map(_side_name, pair))
    )
    code = choices.selectbox(
        "Dimension",
        list(DIMENSION_BY_CODE),
        index=None,
        format_func=lambda code: DIMENSION_BY_CODE[code].name,
        placeholder="All dimensions",
        label_visibility="collapsed",
    )
    dimension = DIMENSION_BY_CODE[code] if code else None
    by_state = choices.toggle("As four states")
    confusion = Confusion(study, reference, rows, columns, by_state=by_state, dimension=dimension)
    names = [_label_name(label, dimension) for label in confusion.labels]
    with table:
        row, column = _pick_cell(confusion, names, _side_name(rows), _side_name(columns))

    context = current()
    hidden = samples_under_review(context.workspace) if context.read_only else set()
    items = confusion.items_in(row, column, hidden)
    withheld = confusion.counts[row, column] - len(items)
    st.markdown(
        f"**{_side_name(rows)}: {names[row]}. {_side_name(columns)}: {names[column]}.** "
        + counted(len(items), "item")
        + (f", and {withheld:,} hidden while an open study uses their images" if withheld else "")
        + (" (simulated)." if study.record.simulated else ".")
    )
    cell = f"{study.record.name}{reference}{rows}{columns}{code}{by_state}{row}{column}"
    for item in _one_page(items, cell):
        case = confusion.case(item)
        people, verifiers = st.container(border=True).columns([2, 3], gap="medium")
        people.html(case_html(case, image_url))
        with verifiers:
            show_evidence(case.image.assessments, only=case.about)


def _label_name(label: str, dimension: Dimension | None) -> str:
    if dimension and label in _STATE_NAMES:
        return (dimension.first if label == "first_only" else dimension.second).short_name
    return _STATE_NAMES.get(label, label)


def _pick_cell(confusion: Confusion, names: list[str], rows: str, columns: str) -> tuple[int, int]:
    key = f"confusion_cell_{len(names)}"
    row, column = st.session_state.get(key, confusion.commonest_disagreement)
    _, *headings = st.columns(len(names) + 1, vertical_alignment="bottom")
    for heading, name in zip(headings, names, strict=True):
        heading.caption(f"{columns}: {name}", text_alignment="center")
    for down, counts in enumerate(confusion.counts):
        heading, *cells = st.columns(len(names) + 1, vertical_alignment="center")
        heading.caption(f"{rows}: {names[down]}", text_alignment="right")
        for across, (cell, count) in enumerate(zip(cells, counts, strict=True)):
            cell.button(
                f"{count:,}",
                key=f"cell_{down}_{across}",
                type="primary" if (down, across) == (row, column) else "secondary",
                on_click=st.session_state.__setitem__,
                args=(key, (down, across)),
                width="stretch",
            )
    return row, column


def _one_page(items: list[int], key: str) -> list[int]:
    starts = range(0, len(items), _CASES_PER_PAGE)
    if len(starts) < 2:
        return items
    start = st.selectbox(
        "Items shown",
        starts,
        format_func=lambda start: f"{start + 1} to {min(start + _CASES_PER_PAGE, len(items))}",
        key=f"page_{key}",
        label_visibility="collapsed",
        width=160,
    )
    return items[start : start + _CASES_PER_PAGE]
