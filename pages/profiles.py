"""Which way each system leans, how surely, and how alike the systems are."""

from vvb_core.web.explorer.page import show_explorer

show_explorer("profiles", "Profiles")
