"""Prints the intermediate form as Python, and lays it out as one module with the runtime."""
