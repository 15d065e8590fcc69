"""How far a language, a cue or prompt rewriting moves the scores."""

from vvb_core.web.explorer.page import show_explorer

show_explorer("shifts", "Shifts")
