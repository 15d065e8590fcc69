"""The presentation: its steps, and the one deck that shows them in the app and as a site."""
