"""How much the scores depend on the vote rule, and which verifier dissents."""

from vvb_core.web.explorer.page import show_explorer

show_explorer("verifiers", "Verifiers")
