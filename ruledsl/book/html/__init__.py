"""Writes the book as one self-contained web page."""
