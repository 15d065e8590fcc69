"""The paper's bootstrap settings, apart from the code that needs NumPy."""

REPLICATES = 5000
SEED = 20260925
