"""The pages of the companion benchmarks."""
