"""The app: an access gate, the navigation and the routes."""

import streamlit as st

from vvb_core.web.access import NEEDS_A_LINK, is_admitted
from vvb_core.web.assets import ASSETS
from vvb_core.web.context import current
from vvb_core.web.routes import MIDDLEWARE, ROUTES
from vvb_core.web.startup import lifespan
from vvb_core.web.widgets import shown_errors


def page(name: str, title: str, icon: str) -> st.Page:
    return st.Page(
        f"pages/{name}.py", title=title, icon=f":material/{icon}:", default=name == "home"
    )


def main() -> None:
    # An emoji, because Streamlit fetches a Material icon for the tab from Google.
    st.set_page_config(page_title="vvb", page_icon="👁️", layout="wide", initial_sidebar_state=200)
    # The gate checked when this connection opened; the link may have been replaced since.
    if not is_admitted(st.context.cookies):
        st.error(NEEDS_A_LINK)
        return
    st.html(ASSETS / "app.css")
    sections = {
        "": [page("home", "Home", "home"), page("present", "Present", "slideshow")],
        "Explore": [
            page("profiles", "Profiles", "radar"),
            page("shifts", "Shifts", "compare_arrows"),
            page("verifiers", "Verifiers", "how_to_vote"),
            page("grid", "Image grid", "grid_view"),
        ],
        "Validate": [page("agreement", "Agreement", "handshake")],
    }
    if not current().read_only:
        sections["Validate"] = [
            page("studies", "Studies", "groups"),
            page("review", "Review", "rate_review"),
            *sections["Validate"],
            page("planner", "Planner", "calculate"),
        ]
        sections["Workspace"] = [
            page("import", "Import", "upload"),
            page("scenarios", "Scenarios", "edit_note"),
            page("generate", "Generate", "add_photo_alternate"),
            page("evaluate", "Evaluate", "play_circle"),
            page("remove", "Remove", "delete"),
        ]
    sections["More benchmarks"] = [
        page("valueground", "ValueGround", "ballot"),
        page("cure", "CuRe", "museum"),
        page("counterfactuals", "Counterfactuals", "wallpaper"),
    ]
    with shown_errors():
        st.navigation(sections, expanded=True).run()


app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan)
