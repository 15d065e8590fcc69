"""Recognise a user's files and bring them into a workspace, whole or not at all."""
