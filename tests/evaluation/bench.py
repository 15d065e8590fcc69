"""A manifest, a config and a workspace around a mock server."""

import hashlib
import json

from tests.model_server import write_manifest
from vvb_core.evaluation.plan import EvaluationRequest
from vvb_core.evaluation.run import Evaluating
from vvb_core.providers.budget import Limits
from vvb_core.providers.run import Watcher
from vvb_core.store.workspace import Workspace

METHOD_OF = {"scenario_verification": "sae", "image_verification": "iae"}


class Bench:
    def __init__(self, server, folder):
        self.server, self.folder, self.notices = server, folder, []
        self.workspace = Workspace(folder / "vvb-workspace")
        self.manifest = write_manifest(folder, 2)
        self.config = server.write_config(folder / "config.json")

    def with_images(self, images):
        write_manifest(self.folder, images)
        return self

    def configure(self, roles="abc", each=None, **top):
        self.server.write_config(self.config, roles, each, **top)
        return self

    def change_role(self, role, **settings):
        config = json.loads(self.config.read_text())
        config["models"][role] |= settings
        self.config.write_text(json.dumps(config))

    def run(self, **options):
        return self._carry_out(Evaluating.run, options)

    def estimate(self, **options):
        return self._carry_out(Evaluating.estimate, options)

    def _carry_out(self, action, options):
        limits = {name: options.pop(name) for name in Limits.__struct_fields__ if name in options}
        watcher = Watcher(self.notices.append, **options.pop("watch", {}))
        request = EvaluationRequest(str(self.config), **{"manifest": str(self.manifest)} | options)
        work = Evaluating(self.workspace, request, self.notices.append)
        return action(work, Limits(**limits), watcher)

    def query(self, sql):
        with self.workspace.results.read() as connection:
            return connection.execute(sql).fetchall()

    def votes(self):
        rows = self.query(
            "SELECT image_sha256, method, 'model-' || verifier, orientation, supported "
            "FROM votes JOIN samples USING (sample_id)"
        )
        votes = {row[:4]: row[4] for row in rows}
        assert len(votes) == len(rows)
        return votes

    def votes_cast(self):
        """What the server said, by its own record."""
        return {
            (each.image_sha256, METHOD_OF[each.stage], each.model, row["endpoint"]): row["decision"]
            == "supported"
            for each in self.server.requests
            if each.stage in METHOD_OF
            for row in each.answer["assessments"]
        }


def write_materials(folder, prompts, schemas):
    """A folder laid out as the release's, from a prompt and a schema for each stage."""
    (folder / "annotation").mkdir(parents=True)
    files = {f"annotation/{stage}.prompt.md": text for stage, text in prompts.items()}
    files |= {f"annotation/{stage}.schema.json": json.dumps(s) for stage, s in schemas.items()}
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    listed = [
        {"file": name, "sha256": hashlib.sha256(text.encode()).hexdigest()}
        for name, text in files.items()
    ]
    (folder / "manifest.json").write_text(json.dumps({"files": listed}))
    return folder
