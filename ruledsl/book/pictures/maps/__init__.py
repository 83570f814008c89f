"""Draws maps. `boards` and `tables` draw the ground in any view, at any scale; only `atlas` knows the book's page."""
