"""The grid's page on screen, as a contact sheet to download."""

from dataclasses import replace
from functools import partial

from vvb_core.analysis.grid.page import GridPage
from vvb_core.reports.browser import has_browser
from vvb_core.reports.files import ReportFile
from vvb_core.reports.sheet import contact_sheet
from vvb_core.store.workspace import Workspace
from vvb_core.web.reports import offer_files

_TITLES = {".pdf": "PDF", ".png": "PNG", ".html": "web page"}


def offer_sheet(workspace: Workspace, page: GridPage) -> None:
    if page.notices or not page.shown:
        return
    number = page.layout.page if page.layout.pages > 1 else None
    view = replace(page.view, samples=(), page=number)

    def draw(suffix: str) -> bytes:
        return contact_sheet(workspace, page.source, view).file(suffix)

    offer_files(
        ReportFile(f"sheet{suffix}", f"Contact sheet as {_TITLES[suffix]}", partial(draw, suffix))
        for suffix in (_TITLES if has_browser() else [".html"])
    )
