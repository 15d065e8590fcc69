"""Tidy tables drawn as Plotly figures, in one theme."""
