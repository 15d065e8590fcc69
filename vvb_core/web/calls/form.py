"""The parts of a form that asks for model calls."""

from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from vvb_core.errors import InputError
from vvb_core.jobs.calls import CallsJob
from vvb_core.providers.budget import Limits
from vvb_core.providers.starters import default_config, starters, write_starter
from vvb_core.web.widgets import plain, shown_errors

Request = TypeVar("Request")

_PROVIDERS = {
    "openai": "OpenAI",
    "gemini": "Gemini",
    "openrouter": "OpenRouter",
    "local": "A local server",
    "diffusers": "A local diffusers pipeline",
}


def return_to_form(job: CallsJob[Any, Any, Any]) -> None:
    if job.exists():
        order = job.read().request
        st.session_state[f"last_{job.kind}"] = order.request, order.limits
    job.discard()


def last_asked(kind: type[CallsJob[Request, Any, Any]], blank: Request) -> tuple[Request, Limits]:
    """What the form held before its job was started."""
    last: tuple[Request, Limits] = st.session_state.get(f"last_{kind.kind}", (blank, Limits()))
    return last


def ask_limits(last: Limits) -> Limits:
    # Through the session, because a field that is given a value can no longer be emptied.
    st.session_state.setdefault("cap_on_calls", last.max_calls)
    st.session_state.setdefault("cap_in_dollars", last.max_cost)
    calls, cost = st.columns(2)
    return Limits(
        max_calls=calls.number_input(
            "Cap on calls", min_value=0, value=None, placeholder="No cap", key="cap_on_calls"
        ),
        max_cost=cost.number_input(
            "Cap in dollars", min_value=0.0, value=None, placeholder="No cap", key="cap_in_dollars"
        ),
    )


def typed_path(typed: str) -> str:
    return typed.strip().strip('"')  # Windows' "Copy as path" adds quotes.


def config_path(typed: str) -> str:
    if not (path := typed_path(typed)):
        raise InputError("Give the path of a config file, or write a starting one below.")
    return path


def offer_starter(command: str) -> None:
    with st.expander("Write a starting config"), st.form("starter", border=False):
        provider, place = st.columns(2, gap="large")
        starter = provider.selectbox("For", starters(command), format_func=_PROVIDERS.__getitem__)
        typed = place.text_input("New file", str(default_config(command)))
        if st.form_submit_button("Write it"):
            with shown_errors():
                _write_starter(command, starter, path := Path(typed_path(typed)).expanduser())
                st.success(plain(f"Wrote {path.resolve()}. Edit it, then give its path above."))


def _write_starter(command: str, starter: str, path: Path) -> None:
    try:
        write_starter(command, starter, path)
    except InputError as error:
        if "--force" not in str(error):
            raise
        raise InputError(f"{path} exists already. Name another file for the config.") from error
