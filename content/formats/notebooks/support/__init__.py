"""Modules that an import copies into the lib/ of a course. Rung itself never imports them."""
