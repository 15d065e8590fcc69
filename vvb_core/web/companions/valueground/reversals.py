"""Each reversal, with its pair."""

from collections.abc import Sequence
from textwrap import shorten

import streamlit as st

from vvb_core.companions.report import Record
from vvb_core.companions.valueground.scoring import Match
from vvb_core.companions.valueground.vocabulary import MEAN
from vvb_core.web.companions.frame import Picture, paged, show_pictures
from vvb_core.web.companions.links import address
from vvb_core.web.widgets import plain, url_choice

_KINDS = {"all": "Harmful and beneficial", "harmful": "Harmful", "beneficial": "Beneficial"}
_REPLY_CHARACTERS = 400


def reversals_of(row: Record) -> str:
    return address(
        "Reversals", keep=("rule",), model=None if row["model"] == MEAN else row["model"]
    )


def show_reversals(matches: Sequence[Match]) -> None:
    found = [each for each in matches if each.reversed]
    controls = st.container(horizontal=True, vertical_alignment="center")

    def pick(label: str, options: dict[str, str]) -> str:
        return url_choice(label, label.lower(), options, label_visibility="collapsed", width=200)

    with controls:
        kind = pick("Kind", _KINDS)
        models = sorted({each.model for each in matches})
        model = pick("Model", {"": "All models"} | {name: name for name in models})
        countries = sorted({each.text.answer.country for each in matches})
        country = pick("Country", {"": "All countries"} | {name: name for name in countries})
    found = [
        each
        for each in found
        if kind in ("all", each.kind)
        and model in ("", each.model)
        and country in ("", each.text.answer.country)
    ]
    if not found:
        st.info("No answer of this kind was reversed.")
    with controls:
        shown = paged(found, 6, "reversal", key=f"reversals {kind} {model} {country}")
    for start in range(0, len(shown), 2):
        for column, match in zip(st.columns(2), shown[start : start + 2], strict=False):
            with column.container(border=True):
                _show_reversal(match)


def _show_reversal(match: Match) -> None:
    trial, gold = match.visual.trial, match.visual.trial.gold
    colour = "red" if match.harmful else "green"
    st.markdown(f":{colour}-badge[{match.kind.title()}] **{plain(trial.question.question)}**")
    pictures = []
    for letter, option in zip("AB", trial.options, strict=True):
        typical = option == match.visual.expected
        text = f"Chosen as {'a picture' if option == match.visual.answer.choice else 'text'}."
        if typical:
            margin = f" (margin {gold.margin:.2f})" if gold and gold.margin is not None else ""
            text += f" The survey's answer{margin}."
        title = f"{letter}: {trial.question.text_of(option)}"
        pictures.append(Picture(trial.pair.image_of(option), title, text, marked=typical))
    show_pictures(pictures)
    as_text, as_pictures = (
        shorten(each.answer.reply, _REPLY_CHARACTERS) for each in (match.text, match.visual)
    )
    st.caption(
        plain(
            f"{match.model}, asked about {trial.country} ({match.question_id}). "
            f"To the texts: “{as_text}” To the pictures: “{as_pictures}”"
        )
    )
