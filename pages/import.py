"""Bring images, a judge's decisions, scenarios, votes and runs into the workspace."""

import streamlit as st

from vvb_core.web.context import current
from vvb_core.web.imports.page import show_import
from vvb_core.web.widgets import own_workspace_hint

context = current()

st.title("Import")
if context.is_demo:
    own_workspace_hint("import your files")
else:
    show_import(context.workspace)
