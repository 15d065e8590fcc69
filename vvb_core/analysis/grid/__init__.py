"""The image grid: which samples a view shows, where each goes, and what they add up to."""
