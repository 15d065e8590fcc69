"""Every pair, for a person to accept or reject."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from vvb_core.companions.valueground.pairs import MAX_REASON_CHARACTERS, Standing, Status, decide
from vvb_core.web.companions.frame import Picture, paged, show_pictures
from vvb_core.web.context import current
from vvb_core.web.widgets import plain, shown_errors

_STATUSES: tuple[Status, ...] = ("waiting", "in use", "rejected", "replaced")
_CRITERIA = (
    "Accept a pair if each image conveys its option; the people, setting and framing are the "
    "same; and nothing gives the answer away, such as lettering, flags or tick marks."
)
_STEPS = {
    "accept": "passed it",
    "edit": "sent it back to be edited",
    "generate": "sent it back to be drawn again",
    "plan": "sent it back to be planned again",
}


def show_pairs(pairs: Sequence[Standing]) -> None:
    counts = Counter(each.status for each in pairs)
    with st.container(horizontal=True, vertical_alignment="center"):
        status = st.segmented_control(
            "Show",
            _STATUSES,
            default=next(status for status in _STATUSES if counts[status]),
            key="valueground_status",
            required=True,
            format_func=str.capitalize,
            label_visibility="collapsed",
        )
        chosen = [each for each in pairs if each.status == status]
        shown = paged(chosen, 5, "pair", key=f"pairs {status}")
    if not current().read_only:
        st.caption(_CRITERIA)
    for standing in shown:
        with st.container(border=True, key=f"pair-{standing.pair.pair_id}"):
            _show_pair(standing)


def _show_pair(standing: Standing) -> None:
    question, pair, attempts = standing.question, standing.pair, standing.attempts
    pictures, about = st.columns([3, 2])
    with pictures:
        show_pictures(
            [Picture(pair.image_a, question.option_a), Picture(pair.image_b, question.option_b)]
        )
    with about:
        st.markdown(f"**{plain(question.question)}**")
        source = ("built" if attempts else "imported") + (", simulated" if pair.simulated else "")
        st.caption(plain(f"{pair.pair_id}, {source}"))
        if attempts:
            last = attempts[-1]
            say = st.write if pair.critic_passed else st.warning
            say(plain(f"The critic, a model, {_STEPS[last.step]}: {last.feedback}"))
        if standing.reason:
            st.write(plain(f"The reason for the last decision: {standing.reason}"))
        if not current().read_only:
            _ask_for_decision(standing)
    if attempts:
        with st.expander("How it was built"):
            for number, each in enumerate(attempts, start=1):
                st.write(plain(f"Attempt {number}. {each.scene} What varies: {each.attribute}"))
                images = {"Base": each.base, "A": each.image_a, "B": each.image_b}
                show_pictures((Picture(image, name) for name, image in images.items()), columns=4)
                st.caption(plain(f"The critic {_STEPS[each.step]}: {each.feedback}"))


def _ask_for_decision(standing: Standing) -> None:
    pair_id = standing.pair.pair_id

    def record(accept: bool) -> None:
        with shown_errors():
            reason = st.session_state[f"reason {pair_id}"]
            decide(current().workspace, [pair_id], accept=accept, reason=reason)
            st.toast(plain(f"{'Accepted' if accept else 'Rejected'} {pair_id}."))

    # A form, so that the reason and the button's press arrive together.
    with st.form(f"decision {pair_id}", border=False, enter_to_submit=False, clear_on_submit=True):
        st.text_input(
            "Reason",
            key=f"reason {pair_id}",
            placeholder="Reason (optional). The planner is told it.",
            max_chars=MAX_REASON_CHARACTERS,
            label_visibility="collapsed",
        )
        with st.container(horizontal=True):
            if standing.status != "in use":
                st.form_submit_button("Accept", on_click=record, args=(True,), type="primary")
            if standing.status != "rejected":
                st.form_submit_button("Reject", on_click=record, args=(False,))
