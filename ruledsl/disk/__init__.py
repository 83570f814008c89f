"""Finds and reads users' files, for the command line and for the Python interface. No lower layer does."""
