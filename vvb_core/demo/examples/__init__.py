"""The companions' simulated examples. Each joins the demo on the first visit to its page."""
