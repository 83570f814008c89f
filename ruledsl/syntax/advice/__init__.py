"""Hints for the mistakes that authors often make."""
