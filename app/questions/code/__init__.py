"""Code cards: their cases, the reference's results, and the verdict on an answer."""
