"""Reports and pages as rendered lines, for both fronts."""
