"""Questions: a module for each way of answering, and the one flow that every front follows."""
