from vvb_core.web.companions.valueground.page import show_valueground

show_valueground()
