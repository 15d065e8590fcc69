"""Calls to model endpoints: limits, retries, stored replies, spend and progress."""
