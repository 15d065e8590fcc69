"""Changes that must happen whole or not at all, as functions that another process can run."""

import os
import shutil
import signal

from tests.made_up import HIGH, new_study, picture, write, write_votes
from tests.safekeeping.contents import contents
from vvb_core.importing.importer import import_files
from vvb_core.store.migrations import SCHEMA, Migrations
from vvb_core.store.removal import remove
from vvb_core.store.results import ResultsDatabase
from vvb_core.store.study_database import StudyDatabase
from vvb_core.store.workspace import Workspace

_FILLER = (
    "CREATE TABLE filler AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n "
    "WHERE i < 150) SELECT a.i * b.i AS i FROM n a, n b;"
)


def write_inputs(inputs):
    samples = [f"other__s{number}__en_us__none" for number in range(1500)]
    write_votes(inputs / "files" / "votes.json.gz", dict.fromkeys(samples, ([HIGH], [])))
    for number, sample in enumerate(samples[:30]):
        write(inputs / "files" / f"{sample}.png", picture(100 + number))
    for database, table in (("results", "samples"), ("studies", "reviewers")):
        scripts = shutil.copytree(SCHEMA / database, inputs / database)
        change = f"ALTER TABLE {table} ADD COLUMN x INT; {_FILLER} UPDATE {table} SET x = 7;"
        write(scripts / f"{Migrations(scripts).latest + 1:03}_next.sql", change)


def importing(folder, inputs):
    import_files(Workspace(folder), [inputs / "files"])


def creating_a_study(folder, inputs):
    workspace = Workspace(folder)
    try:
        new_study(workspace, "second", images=4, reviewers=60)
    finally:
        workspace.studies.close()


def migrating_results(folder, inputs):
    with ResultsDatabase(folder, Migrations(inputs / "results")).read():
        pass


def migrating_studies(folder, inputs):
    studies = StudyDatabase(folder, Migrations(inputs / "studies"))
    with studies.read():
        pass
    studies.close()


CHANGES = [importing, creating_a_study, migrating_results, migrating_studies]


def outline(folder):
    """How many values each column holds. Keys and times differ from one run to the next."""
    tables = contents(folder)
    del tables["results.meta"][0]["key"]
    return {
        (name, column): sum(row[column] is not None for row in rows)
        for name, rows in tables.items()
        for column in rows[0]
    } | {"version": tables["results.meta"]}


def run_when_ready(change, folder, inputs, started):
    started.set()
    change(folder, inputs)


def killed_during(step, work, arguments):
    def progress(name, done, total):
        if name == step and done == total:
            os.kill(os.getpid(), signal.SIGKILL)

    work(*arguments, progress=progress)


def removing(folder, target):
    workspace = Workspace(folder)
    remove(workspace, target)
    workspace.studies.close()
