"""Compares what an answer returned with what the reference did."""
