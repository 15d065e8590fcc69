"""HTML from the templates beside this file. Every value is escaped, so text stays text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from vvb_core.reports.marking import excerpt, marked
from vvb_core.wording import counted

TEMPLATES = Path(__file__).with_name("templates")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"counted": counted, "marked": marked, "excerpt": excerpt}
    return environment


def render(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(values))


@cache
def joined(*names: str) -> str:
    """Style sheets or scripts from the same folder, as one text."""
    return "\n".join((TEMPLATES / name).read_text(encoding="utf-8") for name in names)
