import pytest

from vvb_core.store.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "vvb-workspace")


@pytest.fixture
def dump():
    """Every stored fact, but for the time of the import."""

    def read(workspace):
        with workspace.results.read() as connection:
            tables = connection.sql("SELECT table_name FROM duckdb_tables()").fetchall()
            facts = "SELECT COLUMNS(lambda c: c <> 'added_at') FROM {} ORDER BY ALL"
            return {name: connection.sql(facts.format(name)).fetchall() for (name,) in tables}

    return read
