"""The learner's SQLite file: its tables, and a module of queries for each thing that it holds.

A query that runs for every answer or every file is built once, at the top of its module.
"""
