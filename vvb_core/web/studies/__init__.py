"""The organiser's side of a study: creating it, its links, the monitor, adjudication."""
