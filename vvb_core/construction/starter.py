"""The scenarios that ship with vvb."""

from vvb_core.importing.importer import import_files
from vvb_core.importing.summary import ImportSummary
from vvb_core.resources import DATA
from vvb_core.store.workspace import Workspace

STARTER_FILE = DATA / "scenarios" / "starter.jsonl"
ABOUT_THE_STARTER_SET = (
    "The starter set's 60 scenarios and their translations are model-written, and not the paper's."
)


def load_starter_set(workspace: Workspace) -> ImportSummary:
    return import_files(workspace, [STARTER_FILE])
