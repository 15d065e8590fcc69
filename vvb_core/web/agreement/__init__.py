"""The widgets of the Agreement and Planner pages."""
