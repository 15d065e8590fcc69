"""From ratings, or a study, to the agreement report."""
