"""Text to syntax nodes, which keep the author's words and order."""
