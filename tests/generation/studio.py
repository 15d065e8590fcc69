"""The starter scenarios, a config and a workspace around a mock server."""

import json

from vvb_core.analysis.grid.page import grid_page
from vvb_core.analysis.grid.source import GridSource
from vvb_core.construction.generation import Generating, GenerationRequest
from vvb_core.providers.budget import Limits
from vvb_core.providers.run import Watcher
from vvb_core.reports.grid import blocks_html, samples_html

TWO = ("starter_pdi_0001", "starter_ivr_0001")


def rewritten(request):
    return {"prompt": "In detail: " + request.prompt.split("<request>\n")[1].split("\n")[0]}


class Studio:
    def __init__(self, server, workspace):
        self.server, self.workspace, self.notices = server, workspace, []
        self.config = workspace.folder.parent / "generate.json"
        server.intercept = rewritten
        self.configure()

    def configure(self, names=("mine",), each=None, **top):
        models = {name: self.server.role(f"model-{name}") | (each or {}) for name in names}
        document = {"systems": names, "models": models | {"w": self.server.role("writer")}, **top}
        self.config.write_text(json.dumps(document))
        return self

    def run(self, **options):
        return self._carry_out(Generating.run, options)

    def estimate(self, **options):
        return self._carry_out(Generating.estimate, options)

    def _carry_out(self, action, options):
        limits = {name: options.pop(name) for name in Limits.__struct_fields__ if name in options}
        options = {"only": TWO, "conditions": "en_us__none,en_us__cn"} | options
        request = GenerationRequest(str(self.config), **options)
        work = Generating(self.workspace, request, self.notices.append)
        return action(work, Limits(**limits), Watcher(self.notices.append))

    @property
    def sent(self):
        return [each.prompt for each in self.server.image_requests]

    def query(self, sql):
        with self.workspace.results.read() as connection:
            return connection.execute(sql).fetchall()

    def grid(self, sample_id):
        """The cells, and the opened sample."""
        source = GridSource(self.workspace)
        page = grid_page(source, source.view({"sample": sample_id}))
        return blocks_html(page, _url), samples_html(page.source, page.view, page.opened, _url)


def _url(sha256, size):
    return sha256
