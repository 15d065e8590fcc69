"""What the companions' pages share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from vvb_core.companions.report import Companion, Report, Table
from vvb_core.demo.examples.adding import Example
from vvb_core.reports.tables import REPORT_STYLE, table_html
from vvb_core.reports.templating import joined, render
from vvb_core.web.companions.links import Link, LinkedTable, tab_parameter
from vvb_core.web.context import current
from vvb_core.web.reports import offer_files
from vvb_core.web.widgets import empty_state, plain, url_choice
from vvb_core.wording import counted

T = TypeVar("T")


class Picture(NamedTuple):
    sha256: str | None
    title: str
    text: str = ""
    marked: bool = False
    """Drawn with an outline. The title or the text must say why."""
    link: str = ""
    """Where a click leads, if not to the image at full size."""


def open_page(companion: Companion, example: Example) -> DeltaGenerator:
    """The title, purpose and credit. Returns the title's row, which has room for controls."""
    st.html(f"<style>{joined(REPORT_STYLE, 'companion.css')}</style>")
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.title(companion.title)
    st.caption(plain(f"{companion.question} {companion.credit}"))
    context = current()
    if context.is_demo and not example.is_in(context.workspace):
        with st.spinner("Drawing a simulated example, once ..."):
            example.add_to(context.workspace)
    return heading


def choice(
    label: str, parameter: str, names: Iterable[str] | Mapping[str, str], **widget: Any
) -> str:
    """A select box that stands in the URL, and whose options may depend on other choices."""
    options = dict(names) if isinstance(names, Mapping) else {name: name for name in names}
    # A value that another choice has just ruled out is no mistake in the URL.
    if f"choice_{parameter}" in st.session_state and st.query_params.get(parameter) not in options:
        st.query_params.pop(parameter, None)
    return url_choice(label, parameter, options, **{"width": 240, **widget})


def show_empty(companion: Companion, message: str, *commands: str) -> None:
    """What is missing, and the subcommands that supply it, such as `import pairs.csv`."""
    empty_state(message)
    if not current().read_only:
        st.code("\n".join(f"vvb {companion.name} {each}" for each in commands), "bash")
        st.caption(
            plain(
                f"Run them with --workspace {current().workspace.folder}. "
                f"vvb {companion.name} --help explains each; vvb demo has a simulated example."
            )
        )


def show_opening(report: Report, heading: DeltaGenerator) -> None:
    """The finding and its warnings; beside the title, the simulated label and the downloads."""
    with heading:
        if report.simulated:
            show_simulated()
        filled = [table for table in report.tables if table.rows]
        offer_files(replace(report, tables=filled).files())
    st.html(render("companion_opening.html", report=report))


def show_simulated() -> None:
    st.badge("Simulated", icon=":material/science:", color="orange")


def show_about(report: Report) -> None:
    st.html(render("companion_about.html", about=report.about))


def show_tabs(tabs: Mapping[str, Callable[[], object]]) -> None:
    """The open tab stands in the URL, and only it is computed."""
    titles = {tab_parameter(title): title for title in tabs}
    key = f"companion_tabs_{'_'.join(titles)}"
    wanted = titles.get(st.query_params.get("tab", ""), next(iter(tabs)))
    if st.session_state.get(key) != wanted:
        st.session_state[key] = wanted

    def write() -> None:
        st.query_params["tab"] = tab_parameter(st.session_state[key])

    for tab, show in zip(st.tabs(list(tabs), key=key, on_change=write), tabs.values(), strict=True):
        if tab.open:
            with tab:
                show()


def show_statistics(table: Table, source: str, link: Link | None = None, items: str = "") -> None:
    """With a `link`, each row leads to its `items`, such as `replies`."""
    shown = LinkedTable(table=table, link=link, words=items) if link else table
    st.html(table_html(shown, source))


def show_pictures(pictures: Iterable[Picture], *, columns: int | None = None) -> None:
    """Stored images side by side, wrapping after `columns`. A click opens one, or its link."""
    shown = list(pictures)
    st.html(render("companion_pictures.html", pictures=shown, columns=columns or len(shown)))


def paged(things: Sequence[T], size: int, noun: str | None, *, key: str) -> Sequence[T]:
    """Draws the page buttons, and with a `noun` the count. Returns the chosen page's things."""
    pages = -(-len(things) // size)
    page = st.pagination(pages, key=key, max_visible_pages=5) if pages > 1 else 1
    if noun:
        st.caption(counted(len(things), noun), width="content")
    return things[(page - 1) * size : page * size]
