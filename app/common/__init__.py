"""Plumbing that every layer may use: errors, wording, files and parallel work."""
