"""ValueGround: accuracy as text and as pictures, the reversals, and the pairs."""

from vvb_core.web.companions.valueground.page import show_page

show_page()
