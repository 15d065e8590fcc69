"""An agreement report as tables, and those as files. The page shows the same tables."""
