"""What the reviewers' time can show, with a full and with a focused study."""

from vvb_core.web.context import current
from vvb_core.web.studies.planner import show_planner

show_planner(current().workspace)
