"""Pieces that several pages share."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st
from markupsafe import Markup
from streamlit.components.v2.types import ComponentRenderer

from vvb_core.errors import VvbError
from vvb_core.web.assets import ASSETS, read_asset
from vvb_core.web.context import current
from vvb_core.web.own_workspace import new_workspace_command

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def plain(text: object) -> str:
    """Text that Streamlit's Markdown will show as it is: no bold, maths, images or emoji codes."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", str(text))
    # Emoji codes are replaced after escapes are read, so only a word joiner stops them.
    return re.sub(r"(?<=\\:)(?=\S)", "\u2060", escaped).replace("\n", "  \n")


@contextmanager
def shown_errors() -> Iterator[None]:
    """Shows a known error as its message, and carries on after the block."""
    try:
        yield
    except VvbError as error:
        st.error(plain(str(error).replace("`", "")), icon=":material/error:")


def empty_state(message: str, page: str | None = None, action: str | None = None) -> None:
    """What is missing, and a link to the page that fills it, if this server offers that page."""
    st.info(message, icon=":material/info:")
    if page and not current().read_only:
        st.page_link(page, label=action, icon=":material/arrow_forward:")


def own_workspace_hint(cannot: str) -> None:
    """In the demo: what it cannot do, and the exact command that opens a new, empty workspace."""
    st.info(
        f"The demo holds simulated data only, so it cannot {cannot}. For your own work, run this "
        "in a terminal. It opens a new, empty workspace, whose home page leads you through "
        "importing images, running a study and reading the results.",
        icon=":material/info:",
    )
    st.code(new_workspace_command(), language="bash", wrap_lines=True)


def url_choice(
    label: str, parameter: str, options: dict[str, str], *, tabs: bool = False, **widget: Any
) -> str:
    """A select box, or a row of tabs, whose value stands in the URL. The first is the default."""
    key, asked = f"choice_{parameter}", st.query_params.get(parameter)
    if asked is not None and asked not in options:
        st.warning(plain(f"There is no {label.lower()} named {asked}, so another is shown."))
    chosen = asked if asked in options else next(iter(options))
    if st.session_state.get(key) != chosen:
        st.session_state[key] = chosen

    def write() -> None:
        st.query_params[parameter] = st.session_state[key]

    widget |= {"format_func": options.__getitem__, "key": key, "on_change": write}
    values = list(options)
    if tabs:
        st.segmented_control(label, values, required=True, **widget)
    else:
        st.selectbox(label, values, **widget)
    return str(chosen)


def asset_component(
    name: str, *, isolate_styles: bool = True, shared_css: str = ""
) -> ComponentRenderer:
    """The component made of `assets/<name>/<name>.js` and its `.css` and `.html`, if any."""

    def part(suffix: str) -> str | None:
        path = f"{name}/{name}.{suffix}"
        return read_asset(path) if (ASSETS / path).exists() else None

    # Registered on each run, because the registry belongs to the running Streamlit server.
    return st.components.v2.component(
        f"vvb_{name}",
        html=part("html"),
        css=shared_css + (part("css") or "") or None,
        js=read_asset("load-module.js").replace("MODULE", f"{name}/{name}.js"),
        isolate_styles=isolate_styles,
    )


def show_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Cells wrap and stay text. `st.table` reads Markdown in them, and `st.dataframe` clips."""

    def line(tag: str, cells: Iterable[object]) -> Markup:
        cell = Markup("<{0}>{1}</{0}>")
        filled = (cell.format(tag, "" if each is None else each) for each in cells)
        return Markup("<tr>{}</tr>").format(Markup().join(filled))

    lines = Markup().join([line("th", header), *(line("td", row) for row in rows)])
    st.html(Markup('<div class="vvb-table" tabindex="0"><table>{}</table></div>').format(lines))


def show_picture(sha256: str, sentence: str | None) -> None:
    """A stored image, which a click opens at full size."""
    link = Markup(
        '<a href="images/{0}/full" target="_blank">'
        '<img src="images/{0}/screen" alt="{1}" width="100%" /></a>'
    )
    st.html(link.format(sha256, sentence or "The image"))
    if sentence:
        st.caption(plain(f"“{sentence}”"))


def key_following_url(name: str, value: object) -> str:
    """A widget's key, which changes whenever the URL's `value` overrules the widget's own.

    A widget in a closed popover is not in the browser. It would miss the new value, and send its
    old one back.
    """
    generations = st.session_state.setdefault("key_generations", {})
    if st.session_state.get(f"{name}_{generations.setdefault(name, 0)}", value) != value:
        generations[name] += 1
    return f"{name}_{generations[name]}"
