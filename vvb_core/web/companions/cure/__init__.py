"""The CuRe page."""
