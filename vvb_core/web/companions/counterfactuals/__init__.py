"""The Cultural Counterfactuals page."""
