"""CuRe: scores, people's ratings, and the images behind them."""

from vvb_core.web.companions.cure.page import show_page

show_page()
