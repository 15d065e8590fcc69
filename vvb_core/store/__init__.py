"""The workspace: results in DuckDB, studies in SQLite, images by content hash."""
