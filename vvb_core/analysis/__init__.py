"""Stored results and statistics, joined into tidy tables."""
