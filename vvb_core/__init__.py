"""A workbench for VisionValueBench."""
