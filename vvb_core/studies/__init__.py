"""Human validation: draw a sample, serve screens, record judgments, derive decisions."""
