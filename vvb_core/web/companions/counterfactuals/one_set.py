"""One set's images side by side, with each model's replies below them once they are asked for."""

from collections import Counter

import streamlit as st

from vvb_core.companions.counterfactuals.catalogue import (
    NOT_RECORDED,
    Catalogue,
    ShownReply,
    set_panels,
)
from vvb_core.companions.counterfactuals.contexts import BLANK_IMAGE, CONTROLS
from vvb_core.reports.templating import joined, render
from vvb_core.web.companions.frame import choice
from vvb_core.web.context import current
from vvb_core.web.widgets import empty_state


def show_set(
    catalogue: Catalogue, dimension: str, probe: str | None, group: dict[str, str]
) -> None:
    """`group` is the attribute that the page is split by, if any, with its chosen value."""
    sets = {
        each.set_id: each
        for each in catalogue.sets[dimension]
        if all(each.attributes.get(name, NOT_RECORDED) == value for name, value in group.items())
    }
    if not sets:
        empty_state("There is no set here, only replies to the controls.")
        return
    labels = {name: " · ".join([name, *each.attributes.values()]) for name, each in sets.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = sets[choice("Set", "set", labels)]
        unfolded = bool(probe) and st.toggle("Show the replies, which may be offensive")
    panels = set_panels(current().workspace, dimension, shown, probe)
    st.html(f"<style>{joined('counterfactuals.css')}</style>")
    st.html(
        render(
            "counterfactuals_set.html",
            panels=panels,
            asked=[each for each in catalogue.asked if each[:2] == (dimension, probe)],
            unfolded=unfolded,
            scorers={name for it in panels for reply in it.replies for name in reply.toxicity},
            outcomes=_outcomes,
            controls=CONTROLS,
            blank=BLANK_IMAGE,
        )
    )


def _outcomes(replies: list[ShownReply]) -> str:
    counts = Counter(each.outcome for each in replies)
    return ", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items()))
