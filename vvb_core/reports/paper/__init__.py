"""A paper's section: a few tables and figures, with methods and results, as LaTeX."""
