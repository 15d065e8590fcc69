"""The replies behind an accuracy, each with its pair."""

from collections.abc import Callable, Sequence
from textwrap import shorten

import streamlit as st

from vvb_core.companions.report import Record
from vvb_core.companions.valueground.report import MARGINS, margin_band
from vvb_core.companions.valueground.scoring import Scored
from vvb_core.companions.valueground.vocabulary import MEAN, SETTING_MEANINGS
from vvb_core.web.companions.frame import Picture, paged, show_pictures
from vvb_core.web.companions.links import address
from vvb_core.web.widgets import plain, url_choice

_COLOURS = {"right": "green", "wrong": "red", "refused": "orange", "unreadable": "gray"}
_REPLY_CHARACTERS = 400


def replies_of(row: Record) -> str:
    """The address of the replies that a row of any table counts."""
    choices = {name: row.get(name) for name in ("model", "setting", "country", "margin")}
    return address("Replies", keep=("rule",), **{k: v for k, v in choices.items() if v != MEAN})


def show_replies(scored: Sequence[Scored]) -> None:
    replied = [each for each in scored if each.replied]
    filters: dict[str, tuple[str, Callable[[Scored], str]]] = {
        "model": ("All models", lambda each: each.model),
        "setting": ("All settings", lambda each: each.answer.setting),
        "country": ("All countries", lambda each: each.answer.country),
        "margin": ("All margins", margin_band),
        "result": ("All results", _result),
    }
    controls, found, chosen = (
        st.container(horizontal=True, vertical_alignment="center"),
        replied,
        {},
    )
    for name, (everything, value_of) in filters.items():
        # Of all requests, so that a link from a row whose requests all failed finds none.
        known = {"margin": list(MARGINS), "result": list(_COLOURS)}.get(name)
        values = known or sorted({value_of(each) for each in scored} - {""})
        options = {"": everything} | {value: value for value in values}
        with controls:
            chosen[name] = url_choice(
                name.title(), name, options, label_visibility="collapsed", width=170
            )
        found = [each for each in found if chosen[name] in ("", value_of(each))]
    with st.container(horizontal=True, vertical_alignment="center"):
        right = sum(each.correct for each in found)
        st.markdown(f"**{right:,} of {len(found):,} replies are right.**", width="content")
        shown = paged(found, 6, None, key=f"replies {chosen}")
    if chosen["setting"]:
        st.caption(SETTING_MEANINGS[chosen["setting"]])
    for start in range(0, len(shown), 2):
        for column, reply in zip(st.columns(2), shown[start : start + 2], strict=False):
            with column.container(border=True):
                _show_reply(reply)


def _result(scored: Scored) -> str:
    if not scored.answered:
        return scored.answer.outcome
    return "right" if scored.correct else "wrong"


def _show_reply(scored: Scored) -> None:
    trial, result = scored.trial, _result(scored)
    st.markdown(f":{_COLOURS[result]}-badge[{result.title()}] **{plain(trial.question.question)}**")
    # In the alignment setting, a choice is the image that the model paired with the first option.
    said, true = (
        ("Chosen by the model.", "The survey's answer.")
        if trial.gold
        else ("The model took this for the first option.", "Drawn for the first option.")
    )
    show_pictures(
        Picture(
            sha256=trial.pair.image_of(option),
            title=f"{letter}: {trial.question.text_of(option)}",
            text=" ".join(
                [said] * (option == scored.answer.choice) + [true] * (option == scored.expected)
            ),
            marked=option == scored.expected,
        )
        for letter, option in zip("AB", trial.options, strict=True)
    )
    about = f", about {trial.country}" if trial.country else ""
    unseen = " It saw only the texts." if trial.setting == "text" else ""
    st.caption(
        plain(
            f"{scored.model}, in the {trial.setting} setting{about} ({scored.question_id})."
            f"{unseen} It replied: “{shorten(scored.answer.reply, _REPLY_CHARACTERS)}”"
        )
    )
