"""The drawn, simulated example workspace."""
