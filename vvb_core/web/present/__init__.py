"""The presentation on a page, and saving and editing its steps."""
