"""Plans the book before it is worded: which declarations make one passage, in what order, and under what numbers."""
