"""Answers from documents as they are amended."""
