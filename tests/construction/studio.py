"""A workspace and a config around a mock server."""

from tests import scenario_models
from tests.csv_files import write_csv
from tests.made_up import picture, write
from vvb_core.construction.building import Building
from vvb_core.construction.catalogue import Scope, read_catalogue, scenarios_to_generate
from vvb_core.construction.editing import Edit, edit_scenario
from vvb_core.construction.exporting import export_scenarios
from vvb_core.construction.pending import add_scenarios
from vvb_core.construction.screening import Screening
from vvb_core.construction.translating import Translating
from vvb_core.importing.importer import import_files
from vvb_core.providers.budget import Limits
from vvb_core.providers.run import Watcher
from vvb_core.store.exports import Destination
from vvb_core.store.workspace import Workspace

FIRST, SECOND = "own_pdi_0001", "own_pdi_0002"


class Studio:
    def __init__(self, server, folder):
        self.server, self.folder, self.notices = server, folder, []
        self.notify = self.notices.append
        self.workspace = Workspace(folder / "vvb-workspace")
        self.config = scenario_models.write_config(server, folder / "scenarios.json")
        server.intercept = scenario_models.answer

    def __getitem__(self, scenario_id):
        return read_catalogue(self.workspace)[scenario_id]

    def sentences(self):
        return {key: each.scenario.sentence for key, each in read_catalogue(self.workspace).items()}

    def to_generate(self, *only):
        return [each.id for each in scenarios_to_generate(self.workspace, self.notify, only)]

    def add(self, *sentences, dimensions=("PDI",)):
        rows = [(code, each.format(code)) for code in dimensions for each in sentences]
        write_csv(table := self.folder / "table.csv", ("dimension", "scenario"), rows)
        return add_scenarios(self.workspace, [table], "own", self.notify)

    def add_image(self, scenario_id, language):
        path = write(self.folder / f"mine__{scenario_id}__{language}__none.png", picture(1))
        import_files(self.workspace, [path])

    def edit(self, scenario_id, sentence=None, **translations):
        seen = self[scenario_id].scenario
        return edit_scenario(self.workspace, seen, Edit(sentence, translations=translations))

    def export(self, everything=False, removed_out=None):
        out = self.folder / "out" / "scenarios.jsonl"
        export_scenarios(
            self.workspace,
            Destination(out),
            Scope(),
            everything=everything,
            removed_out=removed_out and Destination(removed_out),
        )
        return out

    def build(self, *paths, materials=None, **options):
        work = Building(self.workspace, self.config, paths, "own", materials, self.notify)
        return self._carry_out(work, **options)

    def screen(self, materials=None, **options):
        work = Screening(self.workspace, self.config, Scope(), materials, self.notify)
        return self._carry_out(work, **options)

    def translate(self, *languages, materials=None, **options):
        work = Translating(self.workspace, self.config, Scope(), languages, materials, self.notify)
        return self._carry_out(work, **options)

    def _carry_out(self, work, dry_run=False, **limits):
        return (work.estimate if dry_run else work.run)(Limits(**limits), Watcher(self.notify))
