"""The book as one web page that needs nothing else."""
