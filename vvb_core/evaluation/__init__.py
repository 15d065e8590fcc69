"""SAE and IAE: propose, pool, verify, vote."""
