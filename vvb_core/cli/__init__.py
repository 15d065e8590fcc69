"""Thin commands. Each imports what it needs when it runs, so that `vvb --help` stays quick."""
