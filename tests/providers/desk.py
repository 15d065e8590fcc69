"""The least work that makes given calls, around a mock server."""

import json

from PIL import Image

from tests.image_requests import png
from vvb_core.providers.budget import Limits
from vvb_core.providers.config import ConfigFile, Group
from vvb_core.providers.pictures import stored_picture
from vvb_core.providers.run import Watcher
from vvb_core.providers.walks import ask_all
from vvb_core.providers.work import Work
from vvb_core.store.images import ImageRef
from vvb_core.store.workspace import Workspace

GROUPS = {"talkers": Group(0, None), "painter": Group(0, draws=True)}


class Asking(Work):
    needs_every_model = False

    def __init__(self, workspace, config, calls):
        super().__init__(workspace, config, "the test's calls")
        self.calls, self.outcomes = calls, {}

    def items(self):
        return range(len(self.calls))

    def walks(self, item):
        def walk():
            return item, (yield from ask_all([self.calls[item]]))

        return [walk()]

    def rows_of(self, result):
        item, (self.outcomes[item],) = result
        return []


class Desk:
    def __init__(self, server, folder):
        self.server, self.folder, self.notices = server, folder, []
        self.workspace = Workspace(folder / "workspace")

    def configure(self, **document):
        (path := self.folder / "c.json").write_text(json.dumps(document, indent=1))
        self.config = ConfigFile(path, self.notices.append).read(GROUPS)
        return self.config.roles

    def talker(self, **settings):
        return self.configure(talkers="t", models={"t": self.server.role("m") | settings})[0]

    def painter(self, **settings):
        return self.configure(painter="p", models={"p": self.server.role("m") | settings})[0]

    def picture(self, colour):
        """A stored picture, and its file."""
        data = png(Image.new("RGB", (32, 32), colour))
        images = self.workspace.images
        return stored_picture(images, ImageRef(images.add(data))), data

    def ask(self, *calls, **limits):
        """The answer or the failure of each; None if it was not made."""
        work = Asking(self.workspace, self.config, calls)
        self.summary = work.run(Limits(**limits), Watcher(self.notices.append))
        return [work.outcomes.get(item) for item in work.items()]

    def estimate(self, *calls, **limits):
        work = Asking(self.workspace, self.config, calls)
        return work.estimate(Limits(**limits), Watcher(self.notices.append))

    def file(self, drawn):
        return self.workspace.images.read(ImageRef(drawn.sha256))
