"""Moodle's question banks, in GIFT and in XML."""
