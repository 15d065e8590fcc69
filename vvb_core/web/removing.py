"""The Remove page's form: choose, read what would go, type the name, remove."""

from typing import cast, get_args

import streamlit as st

from vvb_core.errors import VvbError
from vvb_core.store.removal import preview_removal, remove
from vvb_core.store.removal_log import log_table, logged_removals
from vvb_core.store.removal_plan import Kind, Target, removable
from vvb_core.store.workspace import Workspace
from vvb_core.web.widgets import plain, show_picture, show_table, shown_errors, url_choice

_OUTCOME = "removal_outcome"
_MOST_LISTED = 5000


def show_removal(workspace: Workspace) -> None:
    succeeded, message = st.session_state.pop(_OUTCOME, (False, None))
    if succeeded:
        st.success(plain(message), icon=":material/check:")
    kinds = {kind: kind.capitalize() for kind in get_args(Kind)}
    kind = cast("Kind", url_choice("What to remove", "kind", kinds, tabs=True))
    if name := _choose(workspace, kind):
        with shown_errors():
            _confirm(workspace, Target(kind, name), None if succeeded else message)


def show_log(workspace: Workspace) -> None:
    if removals := logged_removals(workspace):
        st.subheader("Removed so far")
        show_table(*log_table(removals[::-1]))


def _choose(workspace: Workspace, kind: Kind) -> str | None:
    """Nothing is chosen at first, unless a link names it."""
    with workspace.results.read() as connection:
        names = removable(connection, kind)
    if not names:
        st.info(f"The workspace holds no {kind} that can be removed here.", icon=":material/info:")
        return None
    linked, key = st.query_params.get("name"), f"removal_{kind}"
    if linked in names and key not in st.session_state:
        st.session_state[key] = linked
    if len(names) > _MOST_LISTED:
        hint = "Paste its id from the image grid"
        return (st.text_input(kind.capitalize(), None, key=key, placeholder=hint) or "").strip()
    hint = "Choose one, or type to search"
    return st.selectbox(kind.capitalize(), names, index=None, key=key, placeholder=hint)


def _confirm(workspace: Workspace, target: Target, refusal: str | None) -> None:
    plan = preview_removal(workspace, target)
    shows_image = target.kind == "sample" and plan.images
    words, picture = st.columns([3, 1]) if shows_image else (st.container(), None)
    if picture:
        with picture:
            show_picture(plan.images[0], None)
    with words.form(f"removal_{target.kind}_{target.name}"):
        st.markdown(f"**{plain(f'This removes {target}: {plan.summary}.')}**")
        st.markdown("\n".join(f"- {plain(each)}" for each in plan.consequences))
        key = f"removal_typed_{target.kind}_{target.name}"
        st.text_input(plain(f"To confirm, type {target.name}"), key=key, autocomplete="off")
        if refusal:
            st.error(plain(refusal.replace("`", "")), icon=":material/error:")
        st.form_submit_button(
            f"Remove this {target.kind}",
            type="primary",
            on_click=_remove,
            args=(workspace, target, key),
        )


def _remove(workspace: Workspace, target: Target, typed_key: str) -> None:
    if st.session_state.get(typed_key, "").strip() != target.name.strip():
        st.session_state[_OUTCOME] = False, "That is not its name, so nothing was removed."
        return
    try:
        st.session_state[_OUTCOME] = True, remove(workspace, target).sentence
    except VvbError as error:
        st.session_state[_OUTCOME] = False, str(error)
        return
    st.session_state.pop(typed_key, None)
    st.session_state[f"removal_{target.kind}"] = None
    st.query_params.pop("name", None)
