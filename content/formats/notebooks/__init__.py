"""Jupyter notebooks as cards and lessons. Nothing here runs their code."""
