"""Turns cards into questions and answers into verdicts."""
