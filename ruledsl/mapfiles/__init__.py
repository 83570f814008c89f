"""Reads the files that designers keep maps in, from their bytes. It knows grids, but no attribute of a game."""
