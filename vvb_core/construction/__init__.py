"""Writing, screening and translating scenarios, and generating their images."""
