"""The selector, with a preview, for an uploaded text file that is not UTF-8."""

import streamlit as st

from vvb_core.formats.text import COMMON_ENCODINGS, is_utf8_or_packed, telling_lines
from vvb_core.web.widgets import plain

ENCODING_LABEL = "Encoding"


def encoding_selector(data: bytes, name: str, key: str, chosen: str | None = None) -> str | None:
    """The encoding that the user chose, for `decoding_as`. Draws nothing if none is needed."""
    if is_utf8_or_packed(data):
        return None
    names = [each for each in COMMON_ENCODINGS if each != "utf-8"]
    encoding = st.selectbox(
        ENCODING_LABEL,
        names,
        index=names.index(chosen) if chosen in names else None,
        format_func=lambda each: f"{COMMON_ENCODINGS[each]} ({each})",
        placeholder="Choose the language that the file is written in",
        key=key,
    )
    st.caption(plain(f"{name} is not UTF-8. Choose the encoding in which these lines read right."))
    st.code("\n".join(telling_lines(data, encoding or "utf-8")), language=None)
    return encoding
