"""ValueGround, CuRe and Cultural Counterfactuals."""
