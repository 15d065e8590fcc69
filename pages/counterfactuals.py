"""Cultural Counterfactuals: one set's images and replies, and the measures of one probe."""

from vvb_core.web.companions.counterfactuals.page import show_page

show_page()
