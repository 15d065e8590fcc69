"""The benchmark's vocabulary: dimensions, methods, conditions, sample ids and prompts."""
