"""Rung's use cases and the fronts that call them."""

VERSION = "0.3.0"
