"""Each pass takes functions of the intermediate form and returns new ones."""
