"""Putting text into DuckDB statements."""


def literal(text: str) -> str:
    """Text as a SQL string. Binding a parameter would do, but makes DuckDB import pandas."""
    return "('" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "')"
